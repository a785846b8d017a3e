#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// Sends a call off the request's path: it holds no thread, has no deadline, and cannot fail the request.
class Deferral : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.deferred; }

    void called(Call& call, NextAttempt& next) override {
        if (applies(call)) {
            Actor& waiter = *std::exchange(call.caller.waiter, nullptr);
            call.caller.limit = never;
            call.caller.budget = Budget::Ignore;
            call.deferred = true;
            if (waiter.kind == Actor::Kind::UserRequest)
                answerUser(sim, *call.caller.user, Outcome::Served);
            else
                static_cast<Attempt&>(waiter).calls.erase(InFlight::s_iterator_to(call));
        }
        passIn(call, next);
    }

    void answered(Call& call, Answer answer) override {
        if (applies(call) && !succeeded(answer.outcome))
            note(call, CallEvent::DeferredFailed);
        passOut(call, answer);
    }

    void callStuck(const Call& call) override {
        if (applies(call))
            sim.recorder.note(call, CallEvent::DeferredFailed, {never, never});
    }

private:
    static bool applies(const Call& call) { return isOn(call.policy()) && !call.standsIn; }
};

} // namespace lab::engine
