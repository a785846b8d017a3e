#include "core/engine/rules.h"

// The callee's end of an attempt: its own work, its calls, and its reply.

namespace lab::engine {

void startWork(Simulation& sim, Attempt& request) {
    const ServiceState& service = *request.link->callee;
    Time work = service.plan->work.draw(request.key, Purpose::Main);
    if (!service.incidents.empty() || service.plan->settings.contention > 0)
        work = workUnderTrouble(sim, request, work);
    request.stage = Attempt::Stage::Working;
    request.started = sim.now;
    request.nextCall = service.routes[request.caller.user->traffic];
    if (const Time limit = request.callee->settings.workTimeout; limit < request.expiryAt - sim.now) {
        request.expiryAt = sim.now + limit;
        request.sequenceOnThread = ++sim.sequence;
    }
    if (work == 0) {
        nested<endWork>(sim, request);
    } else {
        request.stepAt = plus(sim.now, work);
        setAlarm(sim, request);
    }
}

void endWork(Simulation& sim, Attempt& request) {
    Recorder::mark(request, &Span::workEnded, sim.now);
    request.stage = Attempt::Stage::Calling;
    const double errorRate = request.callee->settings.errorRate;
    if (request.wasHitBy(IncidentKind::Errors) ||
        (errorRate > 0 && Luck(request.key, Purpose::Error).uniform() < errorRate))
        cutShort(sim, request, Outcome::Failed, Finish::Error);
    else if (makeNextCalls(sim, request))
        setAlarm(sim, request);
}

/// Starts the route's next step and returns true, or succeeds if there is none. A skipped or deferred call leaves
/// nothing to wait for.
bool makeNextCalls(Simulation& sim, Attempt& request) {
    const Service& settings = request.callee->settings;
    for (const RouteStep* step = request.nextCall; step->link; ++step) {
        const bool limited = settings.budget != Budget::Ignore && request.deadline != never;
        const Caller caller{&request,
                            request.caller.user,
                            limited ? request.deadline - settings.reserve : never,
                            request.caller.depth + 1,
                            request.pool->replica,
                            limited ? settings.budget : Budget::Ignore};
        makeCall(sim, caller, *step, request.key);
        if (!step->nextIsParallel && !request.calls.empty()) {
            request.nextCall = step + 1;
            return true;
        }
    }
    succeed(sim, request);
    return false;
}

/// The first failure ends the request, and keeps its cause.
void callAnswered(Simulation& sim, Attempt& request, Outcome outcome) {
    if (!succeeded(outcome)) {
        cutShort(sim, request, outcome, Finish::CallFailed);
        return;
    }
    if (outcome == Outcome::Degraded)
        request.degraded = true;
    if (request.calls.empty())
        makeNextCalls(sim, request);
}

void succeed(Simulation& sim, Attempt& request) {
    if (request.call)
        request.call->calleeSucceeded = true;
    if (request.callee->settings.writes)
        commit(sim, request);
    if (request.trickle)
        trickleReply(sim, request);
    else
        finish(sim, request, request.success(), Finish::Done);
}

/// The first byte leaves at once. If the next comes before the read timeout, so do all the rest.
void trickleReply(Simulation& sim, Attempt& request) {
    const Time sending = request.trickle->latency.draw(request.key, Purpose::Trickle);
    request.stage = Attempt::Stage::Trickling;
    request.stepAt = sim.now + sending;
    if (request.callerWaits() && !request.wasHitBy(IncidentKind::LostReply)) {
        startReadTimer(request, sim.now);
        if (request.timerAt - sim.now >= std::min(request.trickle->settings.gap, sending))
            setTimer(request, never, Ending::ReadTimeout);
    }
    setAlarm(sim, request);
}

/// Ends the callee's end, and replies if the caller still waits.
void finish(Simulation& sim, Attempt& request, Outcome outcome, Finish why) {
    request.finished = sim.now;
    request.expiryAt = never;
    sim.recorder.requestFinished(request, outcome, why);
    if (request.callerWaits() && !(request.wasHitBy(IncidentKind::LostReply) && succeeded(outcome)))
        stopWaiting(sim, request, Ending::Reply, outcome);
    leavePool(sim, request, why);
}

/// One of the callee's own limits has come.
void expire(Simulation& sim, Attempt& request) {
    const bool atDeadline = request.callee->settings.budget == Budget::Enforce && request.deadline == sim.now;
    cutShort(sim, request, Outcome::Timeout,
             atDeadline              ? Finish::Deadline
             : request.holdsThread() ? Finish::WorkTimeout
                                     : Finish::QueueTimeout);
}

/// Its caller has stopped waiting. The next in the queue may be about to be cancelled too, so that waits for the
/// answers.
void cancel(Simulation& sim, Attempt& request) {
    ThreadPool& pool = *request.pool;
    const bool wasDraining = std::exchange(pool.draining, true);
    cutShort(sim, request, Outcome::Failed, Finish::Cancelled);
    pool.draining = wasDraining;
    sim.followUps.emplace_back([&sim, &pool] { serveQueue(sim, pool); });
}

/// Ends a request from any stage.
void cutShort(Simulation& sim, Attempt& request, Outcome outcome, Finish why) {
    abandonInFlight(sim, request);
    request.stepAt = never;
    if (request.connectionPool && closesConnection(why))
        request.connectionPool->giveBack(request, false);
    finish(sim, request, outcome, why);
}

} // namespace lab::engine
