#include "core/engine/simulate.h"

#include "core/engine/limits/workload.h"
#include "core/engine/rules.h"

namespace lab {

Run simulate(const World& world, const Graph& graph, const RunOptions& options) {
    requireWithinLimits(world);
    // It outlives the simulation, so that the memory is free before another run is let in. Users count from the start.
    SupervisedRun supervised(options.supervisor);
    supervised.report(0, engine::Watchdog::weightOfUsers(mostUsers(world)));
    // Its event queues are too large for a small thread's stack.
    return engine::runToEnd(*std::make_unique<engine::Simulation>(world, graph, options, supervised), world.changes);
}

} // namespace lab
