#include "core/engine/simulation.h"

// The callee's side of an attempt: its own work, its calls, and its reply.

namespace lab::engine {

void Simulation::startWork(Attempt& attempt) {
    ServiceState& service = *attempt.service;
    const ServicePlan& current = *service.plan;
    Pool& pool = *attempt.pool;
    Time work = current.work.draw(attempt.key, Purpose::Main);
    if (current.hasUnevenWork)
        work = unevenWork(attempt, work);
    if (++pool.busy >= current.settings.threads)
        noteFullness(service, pool);
    attempt.stage = Attempt::Stage::Working;
    attempt.started = now_;
    attempt.step = service.routes[attempt.caller.request->traffic];
    prepareToCall(*attempt.step);
    if (work == 0) {
        endInstantWork(attempt);
    } else {
        attempt.stepAt = work == never ? never : now_ + work;
        rest(attempt);
    }
}

/// The one place where the engine calls itself: once for each level of the call graph.
LAB_STAGE void Simulation::endInstantWork(Attempt& attempt) {
    endWork(attempt);
}

void Simulation::endWork(Attempt& attempt) {
    Recorder::mark(attempt, &Span::workEnded, now_);
    attempt.stage = Attempt::Stage::Calling;
    if (attempt.wasHitBy(IncidentKind::Errors)) [[unlikely]]
        finishEarly(attempt, Outcome::Failed, Finish::Error);
    else
        proceed(attempt);
}

/// Starts the route's next step, or succeeds if there is none. A deferred call leaves nothing to wait for.
void Simulation::proceed(Attempt& attempt) {
    for (const RouteStep* step = attempt.step; step->link; ++step) {
        Caller caller{&attempt, attempt.caller.request, never, attempt.caller.depth + 1};
        if (const Service& settings = attempt.servicePlan->settings;
            attempt.deadline != never && settings.budget != Budget::Ignore) {
            caller.limit = attempt.deadline - settings.reserve;
            caller.budget = settings.budget;
        }
        prepareToCall(step[1]);
        makeCall(caller, *step, attempt.key, &attempt.calls);
        if (!step->nextIsParallel && attempt.calls) {
            attempt.step = step + 1;
            rest(attempt);
            return;
        }
    }
    if (attempt.servicePlan->settings.writes || attempt.guard || attempt.incidents != 0)
        succeedWithConsequences(attempt);
    else
        finish(attempt, attempt.success(), Finish::Done);
}

void Simulation::callEnded(Attempt& attempt, Call& call) {
    call.leaveSiblings();
    prepareWayUp(attempt);
    if (call.outcome != Outcome::Served) [[unlikely]] {
        if (!succeeded(call.outcome)) {
            finishEarly(attempt, call.outcome, Finish::CallFailed);
            return;
        }
        attempt.degraded = true;
    }
    if (!attempt.calls)
        proceed(attempt);
}

/// Success that commits a write, that a guard may ask about later, or whose reply an incident has spoilt.
LAB_STAGE void Simulation::succeedWithConsequences(Attempt& attempt) {
    if (attempt.guard)
        attempt.guard->calleeSucceeded = true;
    if (attempt.servicePlan->settings.writes) {
        const auto result =
            attempt.caller.request->commits.commit(attempt.service->index, attempt.policy().idempotencyKey);
        if (result != Commits::Result::Skipped)
            recorder_.committed(attempt, result == Commits::Result::Duplicate, now_);
    }
    if (!attempt.wasHitBy(IncidentKind::Trickle)) {
        finish(attempt, attempt.success(), Finish::Done);
        return;
    }
    attempt.stage = Attempt::Stage::Trickling;
    attempt.stepAt = now_ + attempt.trickleTime;
    if (attempt.callerWaits() && !attempt.wasHitBy(IncidentKind::LostReply)) {
        // The first byte leaves at once. If the next comes in time, so do all the rest.
        restartReadTimer(attempt);
        if (attempt.timerAt - now_ >= std::min(attempt.trickleGap, attempt.trickleTime))
            setTimer(attempt, never, Ending::ReadTimeout);
    }
    rest(attempt);
}

/// Ends a request from any stage, abandoning the calls that it has in flight.
LAB_STAGE void Simulation::finishEarly(Attempt& attempt, Outcome outcome, Finish why) {
    while (Call* call = attempt.calls) {
        call->leaveSiblings();
        abandon(*call);
    }
    attempt.stepAt = never;
    finish(attempt, outcome, why);
}

/// Ends the callee's side, and replies if the caller still waits.
void Simulation::finish(Attempt& attempt, Outcome outcome, Finish why) {
    recorder_.requestFinished(attempt, outcome, why, now_);
    attempt.expiryAt = never;
    if (attempt.callerWaits() && !(attempt.wasHitBy(IncidentKind::LostReply) && succeeded(outcome)))
        stopWaiting(attempt, Ending::Reply, outcome);
    if (attempt.holdsSlot() && (!attempt.wasHitBy(IncidentKind::Leak) || why == Finish::Restart)) [[likely]] {
        freeSlot(attempt);
    } else if (attempt.holdsSlot()) {
        leak(attempt);
    } else {
        if (attempt.stage == Attempt::Stage::Queued)
            dequeue(attempt);
        attempt.stage = Attempt::Stage::Over;
        rest(attempt);
    }
}

} // namespace lab::engine
