#include "ui/document/background_task.h"

#include <utility>

namespace lab {

void BackgroundTask::Context::post(std::function<void()> deliver) const {
    QMetaObject::invokeMethod(
        task_,
        [flag = flag_, deliver = std::move(deliver)] {
            if (!*flag)
                deliver();
        },
        Qt::QueuedConnection);
}

BackgroundTask::BackgroundTask(Urgency urgency) : urgency_(urgency) {
    thread_.setMaxThreadCount(1);
    if (urgency == Urgency::Spare)
        thread_.setThreadPriority(QThread::IdlePriority);
    patience_.setSingleShot(true);
    patience_.setInterval(60);
    connect(&patience_, &QTimer::timeout, this, &BackgroundTask::cancelRunning);
}

BackgroundTask::~BackgroundTask() {
    cancel();
    thread_.waitForDone();
}

void BackgroundTask::start(Work work) {
    waiting_ = std::move(work);
    if (!running_) {
        launchWaiting();
        emit busyChanged(true);
    } else if (urgency_ == Urgency::Spare) {
        cancelRunning();
    } else if (!patience_.isActive()) {
        patience_.start();
    }
}

void BackgroundTask::cancel() {
    waiting_ = nullptr;
    cancelRunning();
}

void BackgroundTask::cancelRunning() {
    if (running_)
        *running_ = true;
}

void BackgroundTask::launchWaiting() {
    Context context;
    context.task_ = this;
    context.flag_ = running_ = std::make_shared<CancelFlag>(false);
    thread_.start([this, context, work = std::exchange(waiting_, nullptr)] {
        try {
            work(context);
        } catch (const std::exception& error) {
            // A cancelled task's message is dropped with everything else that it posts.
            context.post([this, message = QString::fromUtf8(error.what())] { emit failed(message); });
        }
        const auto finished = [this] {
            patience_.stop();
            running_ = nullptr;
            if (waiting_)
                launchWaiting();
            else
                emit busyChanged(false);
        };
        QMetaObject::invokeMethod(this, finished, Qt::QueuedConnection);
    });
}

} // namespace lab
