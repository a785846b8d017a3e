#pragma once

#include "core/scenario/system.h"

#include <deque>

namespace lab {

/// Stops calling a dependency that keeps failing, and later sends probes to see whether it is back.
class Breaker {
public:
    enum class Turn : std::uint8_t { None, Opened, Closed };

    /// Names the present state. An attempt keeps it, since a result counts only in the state that admitted it.
    std::uint32_t ticket() const { return ticket_; }

    bool admit(const CallPolicy& policy, Time now) {
        if (state_ == State::Open && now >= probeFrom_)
            enter(State::Probing);
        // If fewer probes are wanted than have already ended, it takes one more to bring a verdict.
        if (state_ == State::Probing && (probesSent_ < policy.breakerProbes || probesSent_ == std::ssize(results_))) {
            ++probesSent_;
            return true;
        }
        return state_ == State::Closed;
    }

    /// An attempt that was admitted will give no result.
    void abandon(std::uint32_t ticket) {
        if (ticket == ticket_ && state_ == State::Probing)
            --probesSent_;
    }

    Turn record(std::uint32_t ticket, bool failed, const CallPolicy& policy, Time now) {
        if (ticket != ticket_)
            return Turn::None;
        const auto needed =
            static_cast<std::size_t>(state_ == State::Probing ? policy.breakerProbes : policy.breakerWindow);
        results_.push_back(failed);
        failures_ += failed ? 1 : 0;
        while (results_.size() > needed) {
            failures_ -= results_.front() ? 1 : 0;
            results_.pop_front();
        }
        if (results_.size() < needed)
            return Turn::None;
        if (failures_ / static_cast<double>(needed) >= policy.breakerThreshold) {
            enter(State::Open);
            probeFrom_ = now + policy.breakerOpenFor;
            return Turn::Opened;
        }
        if (state_ == State::Closed)
            return Turn::None;
        enter(State::Closed);
        return Turn::Closed;
    }

    void reset() { enter(State::Closed); }

private:
    enum class State : std::uint8_t { Closed, Open, Probing };

    void enter(State state) {
        state_ = state;
        ++ticket_;
        results_.clear();
        failures_ = 0;
        probesSent_ = 0;
    }

    State state_ = State::Closed;
    std::uint32_t ticket_ = 0;
    std::deque<bool> results_;
    int failures_ = 0;
    std::int64_t probesSent_ = 0;
    Time probeFrom_ = 0;
};

} // namespace lab
