#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// Sends a second copy of a slow attempt. The first success wins, and the round fails only when both have.
class Hedge : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.hedgeAfter != never; }

    void called(Call& call, NextAttempt& next) override {
        if (isOn(call.policy()))
            setTimer(call, sim.now + call.policy().hedgeAfter);
        passIn(call, next);
    }

    void wake(Call& call) override { passIn(call, {.isHedge = true}); }

    /// A copy that fails or is refused says nothing while the other is still on its way.
    void answered(Call& call, Answer answer) override {
        if (!succeeded(answer.outcome) && !call.inFlight.empty())
            return;
        sim.alarms.cancel(call);
        abandonInFlight(sim, call);
        passOut(call, answer);
    }
};

} // namespace lab::engine
