#include "core/engine/simulation.h"

// Calls go down, and their answers come back up.

namespace lab::engine {

/// `inFlight` is the parent's list of calls, if it keeps one.
void Simulation::makeCall(const Caller& caller, const RouteStep& step, Key parentKey, Call** inFlight) {
    const CallPlan& plan = *step.link->plan;
    if (plan.needsGuard || caller.limit <= now_) [[unlikely]] {
        startGuard(Caller(caller), step, parentKey, inFlight);
        return;
    }
    Attempt& attempt = newAttempt(caller, *step.link, plan, keyOf(parentKey, step.salt));
    if (inFlight)
        attempt.join(*inFlight);
    send(attempt);
}

void Simulation::lineUp(Call& call) {
    call.nextAnswer = nullptr;
    *lastAnswer_ = &call;
    lastAnswer_ = &call.nextAnswer;
}

void Simulation::deliverAnswers() {
    while (Call* call = firstAnswer_) {
        firstAnswer_ = call->nextAnswer;
        if (!firstAnswer_)
            lastAnswer_ = &firstAnswer_;
        deliver(*call);
    }
}

void Simulation::deliver(Call& call) {
    Sleeper* const parent = call.caller.parent;
    if (parent && parent->kind == Sleeper::Kind::Attempt)
        callEnded(static_cast<Attempt&>(*parent), call);
    else if (parent && parent->kind == Sleeper::Kind::Request)
        answerUser(static_cast<UserRequest&>(*parent), call.outcome);
    else if (parent)
        attemptEnded(static_cast<Guard&>(*parent), static_cast<Attempt&>(call));
    if (call.kind == Sleeper::Kind::Guard) [[unlikely]] {
        closeGuard(static_cast<Guard&>(call));
        return;
    }
    auto& attempt = static_cast<Attempt&>(call);
    attempt.wait = Attempt::Wait::Gone;
    if (attempt.stage == Attempt::Stage::Over)
        recycle(attempt);
}

/// Nobody waits for this call any more. The callee is not told.
LAB_RARE void Simulation::abandon(Call& call) {
    call.caller.parent = nullptr;
    if (call.kind == Sleeper::Kind::Guard) {
        abandonGuard(static_cast<Guard&>(call));
    } else if (auto& attempt = static_cast<Attempt&>(call); attempt.callerWaits()) {
        stopWaiting(attempt, Ending::Abandoned, Outcome::Failed);
        attempt.wait = Attempt::Wait::Gone;
        rest(attempt);
    }
}

void Simulation::release(UserRequest& request) {
    if (--request.holds > 0)
        return;
    if (request.commits.any()) [[unlikely]]
        countOrphans(request);
    recorder_.requestOver(request);
    requests_.give(request);
}

/// Nothing more can commit for this request.
LAB_RARE void Simulation::countOrphans(UserRequest& request) {
    const bool orphaned = request.counted && !succeeded(request.outcome);
    request.commits.drain([&](std::size_t service) { services_[service].tally.orphanWrites += orphaned ? 1 : 0; });
}

} // namespace lab::engine
