#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// No attempt starts once the caller's limit has passed. The call keeps the cause of its last failure.
class TimeLeft : public Defence {
public:
    using Defence::Defence;
    /// The limit comes with the caller, and not from the call's settings.
    static bool isOn(const CallPolicy& /*policy*/) { return true; }

    void called(Call& call, NextAttempt& next) override {
        if (call.caller.limit <= sim.now)
            refuse(call, CallEvent::NoTimeLeft, call.lastResult);
        else
            passIn(call, next);
    }
};

} // namespace lab::engine
