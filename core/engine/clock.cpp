#include "core/engine/rules.h"

#include "core/scenario/input_error.h"

namespace lab::engine {

/// Puts an attempt's earliest alarm in the queue, or lets the attempt go once both ends are done with it.
void setAlarm(Simulation& sim, Attempt& attempt) {
    const Time alarm = std::min({attempt.stepAt, attempt.timerAt, attempt.expiryAt});
    if (alarm != never) {
        if (attempt.stepAt == never)
            sim.alarms.setTimer(attempt, alarm);
        else
            sim.alarms.set(attempt, alarm);
        return;
    }
    if (attempt.alarm != never)
        sim.alarms.cancel(attempt);
    if (attempt.stage == Attempt::Stage::Over && attempt.wait == Attempt::Wait::Gone)
        release(sim, attempt);
}

/// Its wait for a handshake, a resend, room, a trickle or a leak timeout is over.
void endWait(Simulation& sim, Attempt& attempt) {
    using enum Attempt::Stage;
    if (attempt.stage == Connecting)
        connected(sim, attempt, sim.now);
    else if (attempt.stage == HandshakeDropped)
        sendHandshake(sim, attempt);
    else if (attempt.stage == RequestDropped)
        sendOnKeptConnection(sim, attempt);
    else if (attempt.stage == Arriving)
        enterPool(sim, attempt);
    else if (attempt.stage == Trickling)
        finish(sim, attempt, attempt.success(), Finish::Done);
    else
        reclaimLeak(sim, attempt);
}

namespace {

void ring(Simulation& sim, Actor& actor) {
    sim.alarms.cancel(actor);
    if (actor.kind == Actor::Kind::Call) {
        auto& call = static_cast<Call&>(actor);
        call.pausedIn->wake(call);
        return;
    }
    auto& attempt = static_cast<Attempt&>(actor);
    if (attempt.stepAt == sim.now) {
        attempt.stepAt = never;
        if (attempt.stage == Attempt::Stage::Working)
            endWork(sim, attempt);
        else
            endWait(sim, attempt);
        return;
    }
    sim.lastTimeoutAt = sim.now;
    if (attempt.timerAt == sim.now)
        timeOut(sim, attempt);
    else
        expire(sim, attempt);
}

/// The start, and the times at which a setting changes or an incident begins or ends, each with its changes.
std::map<Time, std::vector<const Change*>> momentsOf(const System& system, const std::vector<Change>& changes) {
    std::map<Time, std::vector<const Change*>> moments{{0, {}}};
    for (const Change& change : changes)
        moments[change.at].push_back(&change);
    for (const auto& [name, incident] : system.incidents)
        for (const Time edge : {incident.from, incident.until})
            if (edge != never)
                moments[edge];
    return moments;
}

} // namespace

void ringUntil(Simulation& sim, Time end) {
    const Time start = sim.now;
    for (;;) {
        Event& alarm = sim.alarms.next();
        Event& arrival = sim.arrivals.next();
        const Time next = std::min(alarm.alarm, arrival.alarm);
        if (next >= end)
            break;
        sim.now = next;
        if (alarm.alarm == next)
            ring(sim, static_cast<Actor&>(alarm));
        else
            sendUserRequests(sim, static_cast<Source&>(arrival));
        deliverAnswers(sim);
    }
    if (sim.now > start)
        sim.recorder.eventsRanUntil(sim.now);
}

Run runToEnd(Simulation& sim, const std::vector<Change>& changes) {
    // Any duration can be added to a clock below this without overflow.
    constexpr Time endOfTime = Time{1} << 62U;
    planAll(sim);
    for (const auto& [at, due] : momentsOf(sim.system, changes)) {
        const auto nextChange = std::ranges::lower_bound(changes, at, {}, &Change::at);
        sim.watchdog.beginStretch({sim.now, at}, nextChange == changes.end() ? never : nextChange->at);
        ringUntil(sim, at);
        sim.now = at;
        for (const Change* change : due)
            applyChange(sim, *change);
        flushCaches(sim);
        settleChanges(sim);
        // A moment can move every alarm, and make no attempt.
        sim.watchdog.look();
    }
    sim.watchdog.beginStretch({sim.now, endOfTime}, never);
    ringUntil(sim, endOfTime);
    if (sim.alarms.next().alarm != never)
        throw InputError("the run would go on past the limit of 146 simulated years");
    return sim.recorder.finish(sim);
}

} // namespace lab::engine
