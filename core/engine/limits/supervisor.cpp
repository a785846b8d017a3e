#include "core/engine/limits/supervisor.h"

#include "core/scenario/stated_limits.h"

#include <algorithm>
#include <utility>

namespace lab {

double Supervisor::progress() const {
    const double ofStage = std::clamp(static_cast<double>(done_) / static_cast<double>(tasks_ * wholeTask), 0.0, 1.0);
    return stageFrom_ + ofStage * (stageUntil_ - stageFrom_);
}

void Supervisor::beginStage(double from, double until) {
    done_ = 0;
    stageFrom_ = from;
    stageUntil_ = until;
}

void Supervisor::beginTasks(std::size_t count) {
    done_ = 0;
    tasks_ = std::max<std::int64_t>(1, static_cast<std::int64_t>(count));
}

SupervisedRun::~SupervisedRun() {
    if (!supervisor_)
        return;
    supervisor_->done_ -= done_;
    if (!leads_ && held_ == 0)
        return;
    Headroom& headroom = *supervisor_->headroom_;
    const std::scoped_lock lock(headroom.mutex_);
    headroom.heldByOthers_ -= held_;
    headroom.hasLeader_ = headroom.hasLeader_ && !leads_;
    headroom.freed_.notify_all();
}

void SupervisedRun::report(double progress, std::size_t held) {
    constexpr std::size_t tooFewToMatter = 20'000;
    if (!supervisor_)
        return;
    throwIfCancelled(supervisor_);
    const auto done = static_cast<std::int64_t>(progress * Supervisor::wholeTask);
    supervisor_->done_ += done - std::exchange(done_, done);
    if (!leads_ && held > std::max(held_, tooFewToMatter))
        waitForRoom(held);
}

void SupervisedRun::waitForRoom(std::size_t held) {
    constexpr std::size_t allowance = limits::inFlight / 4;
    Headroom& headroom = *supervisor_->headroom_;
    std::unique_lock lock(headroom.mutex_);
    while (headroom.heldByOthers_ - held_ + held > allowance) {
        if (!headroom.hasLeader_) {
            headroom.hasLeader_ = leads_ = true;
            headroom.heldByOthers_ -= std::exchange(held_, 0);
            headroom.freed_.notify_all();
            return;
        }
        headroom.freed_.wait_for(lock, std::chrono::milliseconds(20));
        throwIfCancelled(supervisor_);
    }
    headroom.heldByOthers_ += held - std::exchange(held_, held);
}

} // namespace lab
