#pragma once

#include "core/scenario/system.h"

namespace lab {

/// Caps how many of the caller's threads one dependency can hold.
class Bulkhead {
public:
    bool hasRoom(const CallPolicy& policy) const { return inFlight_ < policy.bulkhead; }
    void enter() { ++inFlight_; }
    void leave() { --inFlight_; }

private:
    std::int64_t inFlight_ = 0;
};

} // namespace lab
