#pragma once

#include "core/analysis/replay/snapshot.h"
#include "core/analysis/replay/surroundings.h"
#include "core/analysis/replay/time_series.h"

namespace lab {

/// One world at the playhead.
struct Stage {
    const System& system;
    const TimeSeries& series;
    const PoolSnapshot& pool;
};

/// What is happening around the watched pool, in a sentence for each world. It has no figure that changes from frame
/// to frame, so that it stays still long enough to be read.
struct Narration {
    std::string before;
    std::string after;
    bool isUnprotected = false; ///< Before is in trouble, and After is still the same system.
};

/// Where it has to name the settings that differ, it begins with those in `foremost`.
Narration narrate(const Scenario& scenario, const std::vector<Address>& foremost, const Stage& before,
                  const Stage& after, const Graph& graph, const Surroundings& around, Time now);

} // namespace lab
