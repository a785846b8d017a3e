#include "core/engine/rules.h"

// The caller's end of an attempt: its connection and its timers.

namespace lab::engine {

void send(Simulation& sim, Attempt& attempt, ThreadPool& replica) {
    const LinkState& link = *attempt.link;
    attempt.pool = &replica;
    sim.recorder.attemptSent(attempt);
    if (link.connections)
        link.connections->acquire(attempt);
    else
        openConnection(sim, attempt);
}

void openConnection(Simulation& sim, Attempt& attempt) {
    attempt.acquired = sim.now;
    sendHandshake(sim, attempt);
}

/// The system sends a dropped handshake again after 1, 3, 7 s and so on, until it gives up.
void awaitHandshake(Simulation& sim, Attempt& attempt, bool dropped, Time handshake) {
    const Time connectTimeout = attempt.policy().connectTimeout;
    if (dropped && systemTimeout < connectTimeout)
        setTimer(attempt, attempt.acquired + systemTimeout, Ending::SystemTimeout);
    else
        setTimer(attempt, plus(attempt.acquired, connectTimeout), Ending::ConnectTimeout);
    const Time resend = 2 * (sim.now - attempt.acquired) + second;
    attempt.stage = dropped ? Attempt::Stage::HandshakeDropped : Attempt::Stage::Connecting;
    attempt.stepAt = !dropped ? sim.now + handshake : resend < systemTimeout ? attempt.acquired + resend : never;
    setAlarm(sim, attempt);
}

void sendHandshake(Simulation& sim, Attempt& attempt) {
    const bool dropped = isStruckBy(IncidentKind::Unreachable, attempt);
    const Time handshake = attempt.link->callee->plan->handshake.draw(attempt.key, Purpose::Handshake);
    if (dropped || handshake > 0)
        awaitHandshake(sim, attempt, dropped, handshake);
    else
        connected(sim, attempt, sim.now);
}

/// There is no handshake to time out, so only silence tells the caller that the callee cannot be reached.
void sendOnKeptConnection(Simulation& sim, Attempt& attempt) {
    if (!isStruckBy(IncidentKind::Unreachable, attempt)) {
        connected(sim, attempt, attempt.acquired);
        return;
    }
    const Time givenUp = attempt.acquired + keptSystemTimeout;
    startReadTimer(attempt, attempt.acquired);
    if (givenUp < attempt.timerAt)
        setTimer(attempt, givenUp, Ending::KeptSystemTimeout);
    // The waits double from 0.2 s, so each is 0.2 s longer than all those before it.
    const Time resend = sim.now + std::min(sim.now - attempt.acquired + 200 * millisecond, 120 * second);
    attempt.stage = Attempt::Stage::RequestDropped;
    attempt.stepAt = resend < givenUp ? resend : never;
    setAlarm(sim, attempt);
}

void connected(Simulation& sim, Attempt& attempt, Time readFrom) {
    if (isStruckBy(IncidentKind::Refused, attempt)) {
        cutShort(sim, attempt, Outcome::Failed, Finish::Refused);
        return;
    }
    startReadTimer(attempt, readFrom);
    admit(sim, attempt);
}

/// Sets the caller's timer to this one, or to a limit on the whole attempt if that comes sooner.
void setTimer(Attempt& attempt, Time at, Ending timer) {
    attempt.timerAt = at;
    attempt.timer = timer;
    if (attempt.deadline >= at)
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

/// `clip_read` fixes the read timeout before the attempt has a connection, which is why it can still overshoot.
void startReadTimer(Attempt& attempt, Time from) {
    const Caller& caller = attempt.caller;
    const Time read = attempt.policy().readTimeout;
    if (caller.budget == Budget::ClipRead && caller.limit - attempt.sent < read)
        setTimer(attempt, from + caller.limit - attempt.sent, Ending::ClippedRead);
    else
        setTimer(attempt, plus(from, read), Ending::ReadTimeout);
}

void timeOut(Simulation& sim, Attempt& attempt) {
    stopWaiting(sim, attempt, attempt.timer, Outcome::Timeout);
    setAlarm(sim, attempt);
}

/// Ends the caller's end. A callee that has the request is not told, and works on, unless it cancels.
void stopWaiting(Simulation& sim, Attempt& attempt, Ending ending, Outcome outcome) {
    attempt.wait = Attempt::Wait::Answered;
    attempt.timerAt = never;
    attempt.left = sim.now;
    attempt.outcome = outcome;
    sim.recorder.callerLeft(attempt, ending);
    if (!attempt.call)
        --attempt.link->attemptsInFlight;
    if (attempt.connectionPool)
        attempt.connectionPool->giveBack(attempt, ending == Ending::Reply);
    if (ending != Ending::Abandoned)
        answer(sim, attempt, outcome);
    if (ending == Ending::Reply)
        return;
    if (attempt.stage < Attempt::Stage::Queued) {
        attempt.stage = Attempt::Stage::Over;
        attempt.stepAt = attempt.expiryAt = never;
    } else if (attempt.isAtCallee() && attempt.callee->settings.cancels) {
        cancel(sim, attempt);
    }
}

} // namespace lab::engine
