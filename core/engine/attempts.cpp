#include "core/engine/simulation.h"

// The caller's side of an attempt: the handshake and the timers.

namespace lab::engine {

Attempt& Simulation::newAttempt(const Caller& caller, LinkState& link, const CallPlan& plan, Key key) {
    const std::uint64_t sequence = countStep(Sleeper::Kind::Attempt, *caller.request);
    Attempt& attempt = attempts_.take();
    attempt.stage = Attempt::Stage::Connecting;
    attempt.wait = Attempt::Wait::Waiting;
    attempt.touched = attempt.degraded = false;
    attempt.incidents = 0;
    // Field by field, since a copy of the whole goes through the stack and stalls.
    attempt.caller.parent = caller.parent;
    attempt.caller.request = caller.request;
    attempt.caller.limit = caller.limit;
    attempt.caller.depth = caller.depth;
    attempt.caller.budget = caller.budget;
    attempt.link = &link;
    attempt.plan = &plan;
    attempt.sequence = sequence;
    attempt.service = link.callee;
    attempt.key = key;
    attempt.sent = now_;
    attempt.deadline = caller.limit;
    if (plan.policy.totalTimeout != never)
        attempt.deadline = std::min(caller.limit, now_ + plan.policy.totalTimeout);
    ++caller.request->holds;
    rememberWayUp(attempt);
    return attempt;
}

void Simulation::send(Attempt& attempt) {
    const ServiceState& service = *attempt.service;
    attempt.pool = service.firstPool;
    recorder_.attemptSent(attempt);
    if (service.plan->hasGates)
        sendThroughGates(attempt);
    else
        enterPool(arrive(attempt));
}

LAB_STAGE void Simulation::sendThroughGates(Attempt& attempt) {
    ServiceState& service = *attempt.service;
    if (service.plan->settings.replicas > 1) {
        const auto loadOf = [&](std::size_t replica) { return service.pools[replica].load(); };
        attempt.pool =
            &service.pools[service.balancer.pick(service.plan->settings, {attempt.key, Purpose::Replica}, loadOf)];
    }
    sendHandshake(attempt);
}

LAB_RARE void Simulation::sendHandshake(Attempt& attempt) {
    const Time waited = now_ - attempt.sent;
    const bool dropped = struckBy(IncidentKind::Unreachable, attempt);
    const Time handshake = attempt.service->plan->handshake.draw(attempt.key, Purpose::Handshake);
    attempt.stage = dropped ? Attempt::Stage::Unreachable : Attempt::Stage::Connecting;
    if (!dropped && handshake == 0) {
        connected(attempt);
        return;
    }
    const Time connectTimeout = attempt.policy().connectTimeout;
    if (dropped && systemTimeout < connectTimeout)
        setTimer(attempt, systemTimeout - waited, Ending::SystemTimeout);
    else
        setTimer(attempt, connectTimeout == never ? never : connectTimeout - waited, Ending::ConnectTimeout);
    const Time resend = 2 * waited + second;
    attempt.stepAt = !dropped ? now_ + handshake : resend < systemTimeout ? attempt.sent + resend : never;
    rest(attempt);
}

LAB_STAGE void Simulation::connected(Attempt& attempt) {
    if (struckBy(IncidentKind::Refused, attempt)) {
        Recorder::neverArrived(attempt);
        finishEarly(attempt, Outcome::Failed, Finish::Refused);
        return;
    }
    const Service& settings = arrive(attempt).servicePlan->settings;
    if (settings.budget == Budget::Enforce && attempt.deadline < now_)
        finishEarly(attempt, Outcome::Timeout, Finish::Deadline);
    else if (settings.rateLimit != noNumber && !attempt.service->rateLimit.admit(settings.rateLimit, now_))
        finishEarly(attempt, Outcome::Rejected, Finish::RateLimited);
    else
        enterPool(attempt);
}

Attempt& Simulation::arrive(Attempt& attempt) const {
    attempt.servicePlan = attempt.service->plan;
    attempt.arrived = now_;
    restartReadTimer(attempt);
    if (attempt.deadline != never && attempt.servicePlan->settings.budget == Budget::Enforce)
        attempt.expiryAt = attempt.deadline;
    return attempt;
}

/// Sets the caller's timer to this one, or to a limit on the whole attempt if that comes sooner.
void Simulation::setTimer(Attempt& attempt, Time after, Ending timer) const {
    attempt.timerAt = after == never ? never : now_ + after;
    attempt.timer = timer;
    if (attempt.deadline >= attempt.timerAt)
        return;
    if (const Time total = plus(attempt.sent, attempt.policy().totalTimeout); total < attempt.timerAt) {
        attempt.timerAt = total;
        attempt.timer = Ending::TotalTimeout;
    }
    if (const Caller& caller = attempt.caller; caller.budget == Budget::Enforce && caller.limit < attempt.timerAt) {
        attempt.timerAt = caller.limit;
        attempt.timer = caller.depth == 0 ? Ending::ClientDeadline : Ending::EnforcedLimit;
    }
}

/// `clip_read` fixes the read timeout before the handshake, which is why it can still overshoot.
void Simulation::restartReadTimer(Attempt& attempt) const {
    const Caller& caller = attempt.caller;
    const Time read = attempt.policy().readTimeout;
    if (caller.budget == Budget::ClipRead && caller.limit - attempt.sent < read)
        setTimer(attempt, caller.limit - attempt.sent, Ending::ClippedRead);
    else
        setTimer(attempt, read, Ending::ReadTimeout);
}

/// Ends the caller's side. The callee works on, unless the request had not reached it yet.
void Simulation::stopWaiting(Attempt& attempt, Ending ending, Outcome outcome) {
    attempt.outcome = outcome;
    attempt.wait = Attempt::Wait::Answered;
    attempt.timerAt = never;
    if (attempt.adopted) [[unlikely]] {
        attempt.adopted = false;
        attempt.link->bulkhead.leave();
    }
    recorder_.callerLeft(attempt, ending, now_);
    if (ending != Ending::Abandoned)
        lineUp(attempt);
    if (ending == Ending::Reply)
        return;
    attempt.left = now_;
    if (attempt.stage < Attempt::Stage::Queued) {
        Recorder::neverArrived(attempt);
        attempt.stage = Attempt::Stage::Over;
        attempt.stepAt = attempt.expiryAt = never;
    }
}

void Simulation::wake(Attempt& attempt) {
    queue_.cancel(attempt);
    if (attempt.stepAt == now_ && attempt.stage == Attempt::Stage::Working) [[likely]] {
        attempt.stepAt = never;
        endWork(attempt);
    } else {
        wakeOtherwise(attempt);
    }
}

LAB_RARE void Simulation::wakeOtherwise(Attempt& attempt) {
    if (attempt.stepAt == now_) {
        attempt.stepAt = never;
        if (attempt.stage == Attempt::Stage::Connecting)
            connected(attempt);
        else if (attempt.stage == Attempt::Stage::Unreachable)
            sendHandshake(attempt);
        else if (attempt.stage == Attempt::Stage::Knocking)
            enterPool(attempt);
        else if (attempt.stage == Attempt::Stage::Trickling)
            finishEarly(attempt, attempt.success(), Finish::Done);
        else
            reclaim(attempt);
        return;
    }
    lastTimeout_ = now_;
    if (attempt.timerAt == now_) {
        stopWaiting(attempt, attempt.timer, Outcome::Timeout);
        rest(attempt);
    } else {
        const bool atDeadline = attempt.servicePlan->settings.budget == Budget::Enforce && attempt.deadline == now_;
        finishEarly(attempt, Outcome::Timeout, atDeadline ? Finish::Deadline : Finish::QueueTimeout);
    }
}

/// Puts an attempt to sleep until its earliest alarm, or recycles it once both sides are done with it.
void Simulation::rest(Attempt& attempt) {
    const Time alarm = std::min({attempt.stepAt, attempt.timerAt, attempt.expiryAt});
    if (alarm != never) {
        queue_.set(attempt, alarm);
        return;
    }
    queue_.cancel(attempt);
    if (attempt.stage == Attempt::Stage::Over && attempt.wait == Attempt::Wait::Gone)
        recycle(attempt);
}

/// A free attempt has no alarm and no guard, so a new one need not clear them.
void Simulation::recycle(Attempt& attempt) {
    recorder_.attemptOver(attempt);
    if (attempt.guard) [[unlikely]]
        release(*std::exchange(attempt.guard, nullptr));
    release(*attempt.caller.request);
    attempts_.give(attempt);
}

} // namespace lab::engine
