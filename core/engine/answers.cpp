#include "core/engine/rules.h"

namespace lab::engine {
namespace {

void release(Simulation& sim, UserRequest& user) {
    if (--user.holds > 0)
        return;
    if (user.commits)
        closeCommits(sim, user);
    sim.recorder.userRequestOver(user);
    sim.users.give(user);
}

/// Nobody waits for it any more. If its answer is in the line already, that goes to nobody.
void abandon(Simulation& sim, Awaited& awaited) {
    awaited.caller.waiter = nullptr;
    if (awaited.kind == Actor::Kind::Attempt) {
        if (auto& attempt = static_cast<Attempt&>(awaited); attempt.callerWaits()) {
            stopWaiting(sim, attempt, Ending::Abandoned, Outcome::Failed);
            attempt.wait = Attempt::Wait::Gone;
            setAlarm(sim, attempt);
        }
    } else if (auto& call = static_cast<Call&>(awaited); !std::exchange(call.isOver, true)) {
        call.link->defences.tell([&](Defence& defence) { defence.callAbandoned(call); });
        abandonInFlight(sim, call);
        sim.alarms.cancel(call);
        release(sim, call);
    }
}

void deliver(Simulation& sim, Awaited& awaited) {
    if (Actor* waiter = awaited.caller.waiter) {
        if (waiter->kind == Actor::Kind::Attempt) {
            auto& request = static_cast<Attempt&>(*waiter);
            request.calls.erase(InFlight::s_iterator_to(awaited));
            callAnswered(sim, request, awaited.outcome);
        } else if (waiter->kind == Actor::Kind::UserRequest) {
            answerUser(sim, static_cast<UserRequest&>(*waiter), awaited.outcome);
        } else {
            deliverToCall(static_cast<Call&>(*waiter), awaited);
        }
    }
    if (awaited.kind == Actor::Kind::Call) {
        release(sim, static_cast<Call&>(awaited));
        return;
    }
    auto& attempt = static_cast<Attempt&>(awaited);
    attempt.wait = Attempt::Wait::Gone;
    if (attempt.stage == Attempt::Stage::Over)
        release(sim, attempt);
}

void deliverLine(Simulation& sim) {
    while (Awaited* awaited = sim.firstAnswer) {
        sim.firstAnswer = awaited->nextAnswer;
        if (!sim.firstAnswer)
            sim.lastAnswer = &sim.firstAnswer;
        deliver(sim, *awaited);
    }
}

} // namespace

void answer(Simulation& sim, Awaited& awaited, Outcome outcome) {
    awaited.outcome = outcome;
    *std::exchange(sim.lastAnswer, &awaited.nextAnswer) = &awaited;
}

void deliverToCall(Call& call, Awaited& awaited) {
    call.inFlight.erase(InFlight::s_iterator_to(awaited));
    call.lastResult = awaited.outcome;
    if (awaited.kind == Actor::Kind::Call) { // One that stood in for it.
        call.pausedIn->wake(call);
        return;
    }
    --call.link->attemptsInFlight;
    call.lastTimedOut = awaited.outcome == Outcome::Timeout;
    call.link->defences.hear(call, static_cast<Attempt&>(awaited));
}

void runFollowUps(Simulation& sim) {
    while (!sim.followUps.empty())
        for (const auto& followUp : std::exchange(sim.followUps, {})) {
            followUp();
            deliverLine(sim);
        }
}

void deliverAnswers(Simulation& sim) {
    deliverLine(sim);
    if (!sim.followUps.empty())
        runFollowUps(sim);
}

void abandonInFlight(Simulation& sim, Attempt& request) {
    request.calls.clear_and_dispose([&](Awaited* awaited) { abandon(sim, *awaited); });
}

void abandonInFlight(Simulation& sim, Call& call) {
    call.inFlight.clear_and_dispose([&](Awaited* awaited) {
        if (awaited->kind == Actor::Kind::Attempt) {
            --call.link->attemptsInFlight;
            call.link->defences.tell(
                [&](Defence& defence) { defence.attemptAbandoned(static_cast<Attempt&>(*awaited)); });
        }
        abandon(sim, *awaited);
    });
}

/// Both ends are done with it.
void release(Simulation& sim, Attempt& attempt) {
    sim.recorder.attemptOver(attempt);
    if (attempt.call)
        release(sim, *attempt.call);
    release(sim, *attempt.caller.user);
    sim.attempts.give(attempt);
}

void release(Simulation& sim, Call& call) {
    if (--call.holds > 0)
        return;
    release(sim, *call.caller.user);
    sim.calls.give(call);
}

} // namespace lab::engine
