#pragma once

#include "core/scenario/system.h"

#include <algorithm>

namespace lab {

/// A token bucket that holds one second's worth, and at least one request.
class RateLimit {
public:
    bool admit(double perSecond, Time now) {
        const double used = std::max(0.0, used_ - perSecond * inSeconds(now - lastAdmitted_));
        // The slack keeps rounding from rejecting a request that arrives exactly on the beat.
        if (used + 1 > std::max(1.0, perSecond) + 1e-9)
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
