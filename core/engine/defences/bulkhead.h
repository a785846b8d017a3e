#pragma once

#include "core/engine/rules.h"

namespace lab::engine {

/// Caps how many of the caller's threads one dependency can hold. A new cap counts the attempts that are already out.
class Bulkhead : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.bulkhead != unlimited; }

    void called(Call& call, NextAttempt& next) override {
        if (link.attemptsInFlight < link.plan->policy.bulkhead)
            passIn(call, next);
        else
            refuse(call, CallEvent::BulkheadRefusal, Outcome::Rejected);
    }
};

} // namespace lab::engine
