#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// Tries again after a backoff. With a budget, successes pay for retries, so that they stop when nothing succeeds.
class Retry : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.retries > 0; }

    /// A refusal by the call's own breaker or bulkhead is not retried.
    void answered(Call& call, Answer answer) override {
        if (succeeded(answer.outcome))
            refill(call.policy());
        if (succeeded(answer.outcome) || !answer.attempt || call.retry >= call.policy().retries ||
            call.caller.limit <= sim.now || !spendToken(call)) {
            passOut(call, answer);
            return;
        }
        ++call.retry;
        pause(call, CallEvent::Backoff, backoffOf(call),
              call.caller.budget == Budget::Enforce ? call.caller.limit : never);
    }

    void wake(Call& call) override {
        if (pauseWasCutShort(call))
            passOut(call, {call.lastResult = Outcome::Timeout});
        else
            passIn(call);
    }

    double tokensSpent() const { return static_cast<double>(spent_) / token; }

private:
    static Time backoffOf(const Call& call) {
        const CallPolicy& policy = call.policy();
        Luck luck(call.keyOfAttempt(false), Purpose::Jitter);
        const auto base = static_cast<double>(policy.backoff);
        const Time doubled = std::min(policy.backoffCap, toTime(std::ldexp(base, call.retry - 1)));
        switch (policy.jitter) {
        case Jitter::Full:
            return luck.between(0, doubled);
        case Jitter::Equal:
            return luck.between(doubled / 2, doubled);
        case Jitter::Decorrelated:
            return std::min(
                policy.backoffCap,
                luck.between(policy.backoff, toTime(3 * std::max(base, static_cast<double>(call.lastPause)))));
        case Jitter::None:
            break;
        }
        return doubled;
    }

    bool spendToken(const Call& call) {
        const std::int64_t tokens = call.policy().retryTokens;
        if (tokens == unlimited)
            return true;
        if (tokens * token - spent_ < token) {
            note(call, CallEvent::NoRetryToken);
            return false;
        }
        spent_ += token;
        return true;
    }

    /// A budget that has since been made smaller is empty at worst.
    void refill(const CallPolicy& policy) {
        if (spent_ == 0)
            return;
        const std::int64_t owed = std::min(spent_, times(token, link.plan->policy.retryTokens));
        spent_ = std::max<std::int64_t>(0, owed - std::llround(policy.retryRefill * token));
    }

    /// Counting in millionths makes ten refills of 0.1 exactly one token.
    static constexpr std::int64_t token = 1'000'000;
    std::int64_t spent_ = 0;
};

} // namespace lab::engine
