#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>

namespace lab {

struct Cancelled : std::exception {};

/// Lets runs that go on side by side share one machine's memory. The first to grow large may grow to the stated limit.
/// The others share a smaller allowance, and wait their turn when it is used up.
class Headroom {
    friend class SupervisedRun;

    std::mutex mutex_;
    std::condition_variable freed_;
    bool hasLeader_ = false;
    std::size_t heldByOthers_ = 0;
};

/// Stands over one piece of long work, from any thread: stops it, and knows how far it has got.
class Supervisor {
public:
    explicit Supervisor(std::shared_ptr<Headroom> headroom = std::make_shared<Headroom>())
        : headroom_(std::move(headroom)) {}

    void cancel() { cancelled_ = true; }
    bool isCancelled() const { return cancelled_; }
    /// From 0 to 1.
    double progress() const;

    // For the work itself.
    /// The tasks that follow cover this part of the whole, from 0 to 1.
    void beginStage(double from, double until);
    void beginTasks(std::size_t count);
    void finishTask() { done_ += wholeTask; }
    /// While one task has failed, the others need not go on.
    void setFailed(bool failed) { failed_ = failed; }
    bool shouldStop() const { return cancelled_ || failed_; }

private:
    friend class SupervisedRun;
    static constexpr std::int64_t wholeTask = 10'000;

    std::shared_ptr<Headroom> headroom_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<bool> failed_ = false;
    std::atomic<std::int64_t> tasks_ = 1;
    std::atomic<std::int64_t> done_ = 0;
    std::atomic<double> stageFrom_ = 0;
    std::atomic<double> stageUntil_ = 1;
};

inline void beginStage(Supervisor* supervisor, double from, double until) {
    if (supervisor)
        supervisor->beginStage(from, until);
}

inline void throwIfCancelled(const Supervisor* supervisor) {
    if (supervisor && supervisor->shouldStop())
        throw Cancelled();
}

/// One run's dealings with its supervisor, which may be null.
class SupervisedRun {
public:
    explicit SupervisedRun(Supervisor* supervisor) : supervisor_(supervisor) {}
    SupervisedRun(const SupervisedRun&) = delete;
    SupervisedRun& operator=(const SupervisedRun&) = delete;
    ~SupervisedRun();

    /// Throws if the work is cancelled, and waits if there is no room yet to hold this many attempts.
    void report(double progress, std::size_t held);

private:
    void waitForRoom(std::size_t held);

    Supervisor* supervisor_;
    std::int64_t done_ = 0;
    std::size_t held_ = 0;
    bool leads_ = false;
};

} // namespace lab
