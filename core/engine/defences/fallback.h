#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// When a call has finally failed, the request spends a little time on a lesser answer and goes on, degraded.
class Fallback : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return !policy.fallback.isNone(); }

    void answered(Call& call, Answer answer) override {
        if (succeeded(answer.outcome) || !isOn(call.policy()) || !call.canDegrade(sim.now)) {
            passOut(call, answer);
            return;
        }
        // A service's fallback may use its reserve; the request's own deadline is what ends it.
        pause(call, CallEvent::Fallback, call.plan->fallback.draw(keyOf(call.callerKey, call.salt), Purpose::Fallback),
              call.isClient() ? call.caller.limit : never);
    }

    void wake(Call& call) override { passOut(call, {pauseWasCutShort(call) ? Outcome::Timeout : Outcome::Degraded}); }
};

} // namespace lab::engine
