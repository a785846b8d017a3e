#pragma once

#include "core/analysis/worst_case.h"

namespace lab {

/// The threads that a pool needs while one dependency misbehaves: arrival rate × hold time, summed over the traffic.
struct PoolLoad {
    std::string pool;
    std::string dependency;
    Link via;           ///< The pool's own call that leads to it.
    double threads = 0; ///< Infinite when nothing ends the wait.
    double healthyThreads = 0;
    double affectedRate = 0; ///< Requests per second that wait on the dependency.
};

/// For each pool, the dependency that presses it hardest.
std::map<std::string, PoolLoad> worstPoolLoads(const System& system, Threat threat);
/// Calls per second on a link when nothing fails.
double callRate(const System& system, const Link& link);

} // namespace lab
