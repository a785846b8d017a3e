#include "core/engine/simulation.h"

namespace lab::engine {
namespace {

/// The wait before a retry, counted from 1. `lastWait` is the one before it, or 0.
Time backoffBefore(std::int64_t retry, Time lastWait, const CallPolicy& policy, Luck luck) {
    const auto base = static_cast<double>(policy.backoff);
    const Time doubled = std::min(policy.backoffCap, toTime(std::ldexp(base, static_cast<int>(retry) - 1)));
    switch (policy.jitter) {
    case Jitter::Full:
        return luck.between(0, doubled);
    case Jitter::Equal:
        return luck.between(doubled / 2, doubled);
    case Jitter::Decorrelated:
        return std::min(policy.backoffCap,
                        luck.between(policy.backoff, toTime(3 * std::max(base, static_cast<double>(lastWait)))));
    case Jitter::None:
        break;
    }
    return doubled;
}

} // namespace

/// Starts the backoff before another attempt, if there is to be one.
bool Simulation::retryLater(Guard& guard) {
    const CallPolicy& policy = guard.policy();
    if (guard.retry >= policy.retries || guard.caller.limit <= now_)
        return false;
    if (!guard.link->retryBudget.spendToken(policy)) {
        recorder_.note(guard, CallEvent::NoRetryToken, now_, now_);
        return false;
    }
    const Time lastWait = guard.retry == 0 ? 0 : guard.lastWait;
    ++guard.retry;
    guard.lastWait = backoffBefore(guard.retry, lastWait, policy, Luck(guard.key(false), Purpose::Jitter));
    sleep(guard, Guard::State::BackingOff, now_ + guard.lastWait);
    return true;
}

} // namespace lab::engine
