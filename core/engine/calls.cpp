#include "core/engine/rules.h"

namespace lab::engine {
namespace {

/// Joins the list of what its caller waits for. A user waits for only one thing, and keeps no list.
void track(Awaited& awaited) {
    Actor& waiter = *awaited.caller.waiter;
    ++awaited.caller.user->holds;
    if (waiter.kind == Actor::Kind::Attempt)
        static_cast<Attempt&>(waiter).calls.push_back(awaited);
    else if (waiter.kind == Actor::Kind::Call)
        static_cast<Call&>(waiter).inFlight.push_back(awaited);
}

Attempt& newAttempt(Simulation& sim, const Caller& caller, LinkState& link, const CallPlan& plan, Key key) {
    sim.watchdog.countAttempt(*caller.user);
    Attempt& attempt = sim.attempts.take(caller, link, plan, key, sim.now, ++sim.sequence);
    attempt.deadline = std::min(caller.limit, plus(sim.now, plan.policy.totalTimeout));
    ++link.attemptsInFlight;
    track(attempt);
    return attempt;
}

} // namespace

/// A call with nothing but timeouts is simply its one attempt.
void makeCall(Simulation& sim, const Caller& caller, const RouteStep& step, Key callerKey) {
    LinkState& link = *step.link;
    const CallPlan& plan = *link.plan;
    const Key key = keyOf(callerKey, step.salt);
    if (plan.policy.share < 1 && Luck(key, Purpose::Skip).uniform() >= plan.policy.share)
        return;
    if (plan.isDefended || caller.limit <= sim.now) {
        link.defences.start(newCall(sim, caller.fieldByField(), step, callerKey));
        return;
    }
    Attempt& attempt = newAttempt(sim, caller, link, plan, key);

    send(sim, attempt, pickReplica(link, caller.replica, key));
}

Call& newCall(Simulation& sim, const Caller& caller, const RouteStep& step, Key callerKey) {
    sim.watchdog.countCall(*caller.user);
    Call& call = sim.calls.take(caller, step, *step.link->plan, callerKey, ++sim.sequence);
    track(call);
    Recorder::callMade(call);
    return call;
}

/// Every defence has let this one through.
void sendAttempt(Simulation& sim, Call& call, const NextAttempt& next) {
    Caller caller = call.caller;
    caller.waiter = &call;
    Attempt& attempt = newAttempt(sim, caller, *call.link, *call.plan, call.keyOfAttempt(next.isHedge));
    attempt.call = &call;
    ++call.holds;
    call.sentAny = true;
    Recorder::callSends(call, next.isHedge);
    send(sim, attempt,
         next.pickReplica ? next.pickReplica(attempt.key) : pickReplica(*call.link, caller.replica, attempt.key));
}

} // namespace lab::engine
