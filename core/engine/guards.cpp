#include "core/engine/simulation.h"

// A guarded call passes its defences from the outside in: fallback, cache, retry, breaker, bulkhead, attempt.

namespace lab::engine {

LAB_RARE void Simulation::startGuard(const Caller& caller, const RouteStep& step, Key parentKey, Call** inFlight) {
    Guard& guard = guards_.take();
    guard.caller = caller;
    guard.link = step.link;
    guard.plan = step.link->plan;
    guard.sequence = countStep(Sleeper::Kind::Guard, *caller.request);
    guard.outcome = Outcome::Timeout;
    guard.parentKey = parentKey;
    guard.salt = step.salt;
    const auto* parent = caller.depth == 0 ? nullptr : static_cast<const Attempt*>(caller.parent);
    guard.parentSpan = parent && parent->span ? parent->span->id : untraced;
    guard.holds = 1;
    guard.retry = 0;
    guard.state = Guard::State::Waiting;
    guard.deferred = guard.policy().deferred;
    guard.sentAny = guard.lastTimedOut = guard.calleeSucceeded = false;
    ++caller.request->holds;
    Recorder::guardStarted(guard);
    if (guard.deferred) {
        guard.caller = {.request = caller.request, .depth = caller.depth};
        if (caller.depth == 0)
            answerUser(*caller.request, Outcome::Served);
    } else if (inFlight) {
        guard.join(*inFlight);
    }
    if (!guard.policy().hasCache() || !answerFromCache(guard))
        tryRound(guard);
}

/// Sends the first attempt or a retry.
void Simulation::tryRound(Guard& guard) {
    if (!admit(guard)) {
        conclude(guard, guard.outcome);
        return;
    }
    if (guard.policy().hedgeAfter != never)
        armHedge(guard);
    sendCopy(guard, false);
}

/// Whether an attempt may be sent now. A refusal becomes the call's outcome; a lack of time keeps the last one.
bool Simulation::admit(Guard& guard) {
    LinkState& link = *guard.link;
    const CallPolicy& current = link.plan->policy;
    const auto refuse = [&](CallEvent why, Outcome outcome) {
        recorder_.note(guard, why, now_, now_);
        guard.outcome = outcome;
        return false;
    };
    if (guard.caller.limit <= now_)
        return refuse(CallEvent::NoTimeLeft, guard.outcome);
    if (current.hasBreaker() && !link.breaker.admit(current, now_))
        return refuse(CallEvent::BreakerRefusal, Outcome::Rejected);
    if (link.bulkhead.hasRoom(current))
        return true;
    link.breaker.abandon(link.breaker.ticket());
    return refuse(CallEvent::BulkheadRefusal, Outcome::Rejected);
}

LAB_STAGE void Simulation::sendCopy(Guard& guard, bool hedge) {
    Caller caller = guard.caller;
    caller.parent = &guard;
    Attempt& attempt = newAttempt(caller, *guard.link, *guard.plan, guard.key(hedge));
    attempt.guard = &guard;
    guard.copies.at(hedge ? 1 : 0) = &attempt;
    guard.breakerTickets.at(hedge ? 1 : 0) = guard.link->breaker.ticket();
    guard.sentAny = true;
    ++guard.holds;
    guard.link->bulkhead.enter();
    Recorder::guardSends(guard, hedge);
    send(attempt);
}

LAB_RARE void Simulation::attemptEnded(Guard& guard, const Attempt& attempt) {
    LinkState& link = *guard.link;
    const std::size_t copy = guard.copies[0] == &attempt ? 0 : 1;
    guard.copies.at(copy) = nullptr;
    link.bulkhead.leave();
    if (const CallPolicy& current = link.plan->policy; current.hasBreaker()) {
        const Breaker::Turn turn =
            link.breaker.record(guard.breakerTickets.at(copy), !succeeded(attempt.outcome), current, now_);
        if (turn != Breaker::Turn::None)
            recorder_.breakerTurned(link, turn, now_);
    }
    if (succeeded(attempt.outcome)) {
        link.retryBudget.recordSuccess(guard.policy(), link.plan->policy.retryTokens);
        abandonCopies(guard);
        conclude(guard, attempt.outcome);
    } else if (!guard.copies.at(1 - copy)) {
        guard.outcome = attempt.outcome;
        guard.lastTimedOut = attempt.outcome == Outcome::Timeout;
        if (!retryLater(guard))
            conclude(guard, attempt.outcome);
    }
}

/// The attempts are over, with this result.
void Simulation::conclude(Guard& guard, Outcome outcome) {
    // A call that was never sent says nothing about the callee.
    if (guard.policy().hasCache() && guard.sentAny)
        guard.link->cache.store(cacheKeyOf(guard), outcome, guard.policy(), now_);
    guard.outcome = outcome;
    if (succeeded(outcome))
        answer(guard, outcome);
    else
        fail(guard);
}

void Simulation::answer(Guard& guard, Outcome outcome) {
    queue_.cancel(guard);
    guard.state = Guard::State::Answered;
    guard.outcome = outcome;
    lineUp(guard);
}

/// Waits out a backoff or a fallback, unless a limit that is enforced on it comes first.
void Simulation::sleep(Guard& guard, Guard::State state, Time until) {
    // A service's fallback may use its reserve; the request's own deadline is what ends it.
    const bool backoff = state == Guard::State::BackingOff;
    const bool bounded = backoff ? guard.caller.budget == Budget::Enforce : guard.isClient();
    const Time alarm = bounded ? std::min(guard.caller.limit, until) : until;
    guard.state = state;
    guard.wakeAt = until;
    recorder_.note(guard, backoff ? CallEvent::Backoff : CallEvent::Fallback, now_, alarm);
    queue_.set(guard, alarm);
}

LAB_RARE void Simulation::wake(Guard& guard) {
    queue_.cancel(guard);
    if (guard.state == Guard::State::Waiting) {
        sendHedge(guard);
    } else if (guard.state == Guard::State::Reconciling) {
        reconcile(guard);
    } else if (guard.state == Guard::State::FallingBack) {
        answer(guard, now_ < guard.wakeAt ? Outcome::Timeout : Outcome::Degraded);
    } else if (now_ < guard.wakeAt) {
        conclude(guard, Outcome::Timeout);
    } else {
        guard.state = Guard::State::Waiting;
        tryRound(guard);
    }
}

/// Its answer has been delivered.
LAB_RARE void Simulation::closeGuard(Guard& guard) {
    if (guard.deferred && !succeeded(guard.outcome))
        recorder_.note(guard, CallEvent::DeferredFailed, now_, now_);
    guard.state = Guard::State::Over;
    if (guard.pending)
        awaitReconciliation(guard);
    else
        release(guard);
}

void Simulation::abandonGuard(Guard& guard) {
    if (guard.state == Guard::State::Answered)
        return;
    abandonCopies(guard);
    queue_.cancel(guard);
    guard.state = Guard::State::Over;
    release(guard);
}

void Simulation::abandonCopies(Guard& guard) {
    for (std::size_t copy = 0; copy < guard.copies.size(); ++copy)
        if (Attempt* attempt = std::exchange(guard.copies.at(copy), nullptr)) {
            guard.link->bulkhead.leave();
            guard.link->breaker.abandon(guard.breakerTickets.at(copy));
            abandon(*attempt);
        }
}

LAB_RARE void Simulation::release(Guard& guard) {
    if (--guard.holds > 0)
        return;
    release(*guard.caller.request);
    guards_.give(guard);
}

} // namespace lab::engine
