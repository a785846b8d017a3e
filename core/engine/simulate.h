#pragma once

#include "core/engine/run.h"
#include "core/scenario/graph.h"

#include <atomic>
#include <exception>

namespace lab {

struct Cancelled : std::exception {};

/// Lets another thread stop long work.
using CancelFlag = std::atomic<bool>;

inline void throwIfCancelled(const CancelFlag* cancel) {
    if (cancel && cancel->load(std::memory_order_relaxed))
        throw Cancelled();
}

struct RunOptions {
    TimeRange range{};      ///< Tallies count the requests that arrived in it, and the pools' time within it.
    bool replyTimes = true; ///< Of each service. Few tables show them, and they are the costliest tally.
    bool trace = false;
    std::int64_t callSamples = 0; ///< How many successful attempts to measure on each link.
    const CancelFlag* cancel = nullptr;
};

/// A pure function of its arguments. Past the work limit it throws an InputError that names the limit.
Run simulate(const World& world, const Graph& graph, const RunOptions& options = {});

/// The attempts that a run makes if nothing fails. Closed loops pace themselves, so they are left out.
double expectedAttempts(const World& world);

} // namespace lab
