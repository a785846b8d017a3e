#pragma once

#include "core/analysis/sweep.h"

namespace lab {

/// The other side of a sweep: what each of its points costs on a healthy day, as the percentage of the worst-hit
/// traffic that fails. `ready` gets each point as it is known, from any of the workers.
std::vector<Metric::Figure> healthyLosses(Sweep sweep, const Workers& workers,
                                          const std::function<void(std::size_t point, Metric::Figure)>& ready = {});

/// What one timeout costs either way.
struct TimeoutCost {
    std::int64_t healthyCallsCut = 0;
    double percentCut = 0;
    double threadsHeldInAHang = 0;
};
TimeoutCost costOfTimeout(Time timeout, const Latencies& healthy, double callsPerSecond);

} // namespace lab
