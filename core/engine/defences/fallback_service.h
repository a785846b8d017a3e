#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// When a call has finally failed, the caller calls another service, under that call's settings and the same limit.
class FallbackService : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return !policy.fallbackTo.empty(); }

    void answered(Call& call, Answer answer) override {
        if (succeeded(answer.outcome) || !isOn(call.policy())) {
            passOut(call, answer);
            return;
        }
        if (call.isClient() && !call.canDegrade(sim.now)) {
            passOut(call, {Outcome::Timeout});
            return;
        }
        Caller caller = call.caller;
        caller.waiter = &call;
        call.pausedIn = this;
        // The route may call that service too, and this call has luck of its own.
        const RouteStep& step = call.plan->fallbackTo;
        Call& standIn = newCall(sim, caller, {step.link, keyOf(step.salt, call.salt)}, call.callerKey);
        standIn.standsIn = true;
        standIn.deferred = call.deferred;
        step.link->defences.start(standIn);
    }

    void wake(Call& call) override {
        if (succeeded(call.lastResult))
            note(call, CallEvent::FallbackService);
        passOut(call, {succeeded(call.lastResult) ? Outcome::Degraded : call.lastResult});
    }
};

} // namespace lab::engine
