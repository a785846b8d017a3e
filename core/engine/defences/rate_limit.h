#pragma once

#include "core/scenario/system.h"

#include <algorithm>

namespace lab {

/// A token bucket that holds one second's worth, and at least one request.
class RateLimit {
public:
    bool admit(double perSecond, Time now) {
        // The slack keeps rounding from rejecting a request that arrives exactly on the beat.
        const double capacity = std::max(1.0, perSecond) + 1e-9;
        // A bucket that has been made smaller is empty at worst.
        const double used = std::max(0.0, std::min(used_, capacity) - perSecond * inSeconds(now - lastAdmitted_));
        if (used + 1 > capacity)
            return false;
        used_ = used + 1;
        lastAdmitted_ = now;
        return true;
    }

private:
    double used_ = 0;
    Time lastAdmitted_ = 0;
};

} // namespace lab
