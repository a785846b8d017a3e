#include "core/engine/rules.h"

namespace lab::engine {

void Defence::passIn(Call& call, NextAttempt& next) const {
    if (inner_)
        inner_->called(call, next);
    else
        sendAttempt(sim, call, next);
}

void Defence::passOut(Call& call, Answer answer) const {
    if (outer_) {
        outer_->answered(call, answer);
        return;
    }
    call.isOver = true;
    engine::answer(sim, call, answer.outcome);
}

void Defence::refuse(Call& call, CallEvent why, Outcome outcome) const {
    note(call, why);
    call.lastResult = outcome;
    passOut(call, {outcome});
}

void Defence::pause(Call& call, CallEvent why, Time length, Time limit) {
    call.pausedIn = this;
    call.lastPause = length;
    call.pauseEnds = sim.now + length;
    sim.alarms.set(call, std::min(limit, call.pauseEnds));
    sim.recorder.note(call, why, {sim.now, call.alarm});
}

bool Defence::pauseWasCutShort(const Call& call) const {
    return sim.now < call.pauseEnds;
}

void Defence::setTimer(Call& call, Time at) {
    call.pausedIn = this;
    call.pauseEnds = never;
    sim.alarms.set(call, at);
}

void Defence::note(const Call& call, CallEvent event) const {
    sim.recorder.note(call, event, {sim.now, sim.now});
}

} // namespace lab::engine
