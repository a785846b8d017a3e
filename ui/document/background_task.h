#pragma once

#include "core/engine/simulate.h"

#include <QObject>
#include <QThread>
#include <QTimer>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace lab {

/// Runs one piece of work at a time off the window's thread. The newest wins, and nothing ever waits for it.
class BackgroundTask : public QObject {
    Q_OBJECT

public:
    enum class Urgency : std::uint8_t {
        Frame,   ///< Work may finish although newer work waits, so that a fast drag still shows something.
        Awaited, ///< Newer work cancels it. The user waits for it, so other programs must not starve it.
        Spare    ///< The same, but it uses only the processor time that nothing else wants.
    };

    class Context {
    public:
        Supervisor* supervisor() const { return supervisor_.get(); }
        /// Runs on the window's thread, unless the work has been cancelled by then.
        void post(std::function<void()> deliver) const;

    private:
        friend class BackgroundTask;
        BackgroundTask* task_ = nullptr;
        std::shared_ptr<Supervisor> supervisor_;
    };
    using Work = std::function<void(const Context&)>;

    explicit BackgroundTask(Urgency urgency);
    ~BackgroundTask() override;

    void start(Work work);
    void cancel();
    bool isBusy() const { return running_ != nullptr; }

    /// Busy with work that has not been cancelled.
    bool isWanted() const { return waiting_ || (running_ && !running_->isCancelled()); }
    double progress() const { return running_ ? running_->progress() : 0; }

signals:
    void busyChanged(bool busy);
    void failed(const QString& message);
    void mailArrived();

private:
    using Job = std::function<void()>;

    void launchWaiting();
    void cancelRunning();
    void finish();
    void handOver(Job job);
    void serve();
    void send(Job letter);
    void readMail();

    Urgency urgency_;
    Work waiting_;
    std::shared_ptr<Supervisor> running_;
    QTimer patience_;
    bool lastWasCancelled_ = false;
    std::unique_ptr<QThread> thread_;

    // All that crosses between the threads goes through a standard mutex, which the thread sanitizer can see.
    std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Job> job_;
    std::deque<Job> mail_;
    bool announced_ = false;
};

} // namespace lab
