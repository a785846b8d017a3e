#pragma once

#include "core/engine/limits/supervisor.h"
#include "core/engine/record/run.h"
#include "core/engine/record/trace.h"
#include "core/scenario/graph.h"

namespace lab {

struct RunOptions {
    TimeRange range{};      ///< Tallies count the requests that arrived in it, and the pools' time within it.
    bool replyTimes = true; ///< Of each service. Few tables show them, and they are the costliest tally.
    TraceListener* listener = nullptr;
    std::int64_t callSamples = 0; ///< How many successful attempts to measure on each link.
    bool stopsAtBacklog = false;  ///< Arrivals stop early once work piles up. For runs that only measure.
    Supervisor* supervisor = nullptr;
};

/// A pure function of its arguments. Past a stated limit it throws an InputError that names the limit.
Run simulate(const World& world, const Graph& graph, const RunOptions& options = {});

} // namespace lab
