#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// A timeout leaves the outcome unknown. Rather than guess, the caller records it as pending and asks later.
class Reconcile : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.reconcileAfter != never; }

    void answered(Call& call, Answer answer) override {
        if (!call.lastTimedOut || !isOn(call.policy()) || !call.canDegrade(sim.now)) {
            passOut(call, answer);
            return;
        }
        ++call.holds;
        setTimer(call, sim.now + call.policy().reconcileAfter);
        sim.recorder.note(call, CallEvent::Pending, {sim.now, call.alarm});
        passOut(call, {Outcome::Degraded});
    }

    void wake(Call& call) override {
        note(call, call.calleeSucceeded ? CallEvent::FoundDone : CallEvent::FoundNotDone);
        release(sim, call);
    }
};

} // namespace lab::engine
