#include "ui/document/background_task.h"

#include <utility>

namespace lab {

void BackgroundTask::Context::post(std::function<void()> deliver) const {
    task_->send([supervisor = supervisor_, deliver = std::move(deliver)] {
        if (!supervisor->isCancelled())
            deliver();
    });
}

BackgroundTask::BackgroundTask(Urgency urgency) : urgency_(urgency) {
    patience_.setSingleShot(true);

    connect(&patience_, &QTimer::timeout, this, &BackgroundTask::cancelRunning);
    connect(this, &BackgroundTask::mailArrived, this, &BackgroundTask::readMail, Qt::QueuedConnection);
}

BackgroundTask::~BackgroundTask() {
    cancel();
    if (!thread_)
        return;
    handOver(nullptr);
    thread_->wait();
    // Whatever the thread did before it left is now in order with the destruction of these members.
    const std::scoped_lock lock(mutex_);
}

void BackgroundTask::start(Work work) {
    waiting_ = std::move(work);
    if (!running_) {
        launchWaiting();
        emit busyChanged(true);
    } else if (urgency_ != Urgency::Frame) {
        cancelRunning();
    } else {
        // Stale work goes on while the hand moves, and gives way once it rests. A slow hand must not starve the
        // picture.
        patience_.start(lastWasCancelled_ ? 400 : 25);
    }
}

void BackgroundTask::cancel() {
    waiting_ = nullptr;
    cancelRunning();
}

void BackgroundTask::cancelRunning() {
    if (running_)
        running_->cancel();
}

void BackgroundTask::launchWaiting() {
    Context context;
    context.task_ = this;
    static const auto headroom = std::make_shared<Headroom>();
    context.supervisor_ = running_ = std::make_shared<Supervisor>(headroom);
    handOver([this, context, work = std::exchange(waiting_, nullptr)] {
        try {
            work(context);
        } catch (const std::exception& error) {
            // A cancelled task's message is dropped with everything else that it posts.
            context.post([this, message = std::string(error.what())] { emit failed(QString::fromStdString(message)); });
        }
        send([this] { finish(); });
    });
    if (!thread_) {
        thread_.reset(QThread::create([this] { serve(); }));
        thread_->start(urgency_ == Urgency::Spare ? QThread::IdlePriority : QThread::InheritPriority);
    }
}

void BackgroundTask::finish() {
    patience_.stop();
    lastWasCancelled_ = running_->isCancelled();
    running_ = nullptr;
    if (waiting_)
        launchWaiting();
    else
        emit busyChanged(false);
}

/// An empty job ends the thread.
void BackgroundTask::handOver(Job job) {
    const std::scoped_lock lock(mutex_);
    job_ = std::move(job);
    wake_.notify_one();
}

void BackgroundTask::serve() {
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [this] { return job_.has_value(); });
        const Job job = std::exchange(job_, std::nullopt).value_or(nullptr);
        lock.unlock();
        if (!job)
            return;
        job();
    }
}

void BackgroundTask::send(Job letter) {
    std::unique_lock lock(mutex_);
    mail_.push_back(std::move(letter));
    const bool first = !std::exchange(announced_, true);
    lock.unlock();
    if (first)
        emit mailArrived();
}

/// A letter may open a dialog. The rest are announced again first, so that its event loop comes back here for them.
void BackgroundTask::readMail() {
    std::unique_lock lock(mutex_);
    announced_ = false;
    while (!mail_.empty()) {
        Job letter = std::move(mail_.front());
        mail_.pop_front();
        const bool announce = !mail_.empty() && !std::exchange(announced_, true);
        lock.unlock();
        if (announce)
            emit mailArrived();
        std::exchange(letter, nullptr)();
        lock.lock();
    }
}

} // namespace lab
