#pragma once

#include "core/analysis/worst_case.h"

namespace lab {

/// One call of a request's worst case, placed on the client's clock.
struct NestedWait {
    /// A work timeout is no call: both ends of its link are the service.
    enum class Kind : std::uint8_t { Call, Fallback, WorkTimeout };

    Link link;
    std::size_t depth = 0; ///< 0 for a call of the entry service.
    Time start = 0;
    Time wait = never; ///< Retries and fallback included.
    std::int64_t attempts = 1;
    Time callerLeaves = never; ///< When the nearest limit above it ends.
    Kind kind = Kind::Call;
    bool cancelled = false; ///< It ends when the caller above leaves.
    Time acquire = 0;       ///< Of each attempt, the wait for a connection.
};

/// Depth first, with each service opened once. A call that nothing ends is taken to last its healthy p99, so that
/// those after it have a place.
std::vector<NestedWait> nestedWaitsOf(const System& system, const ChainBudget& chain, const HealthyDay* healthy);

} // namespace lab
