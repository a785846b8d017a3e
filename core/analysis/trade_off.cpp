#include "core/analysis/trade_off.h"

#include <algorithm>

namespace lab {

std::vector<Metric::Figure> healthyLosses(Sweep sweep, const Workers& workers,
                                          const std::function<void(std::size_t, Metric::Figure)>& ready) {
    const Graph graph(sweep.scenario);
    sweep.scenario = sweep.scenario.healthy();
    sweep.probes.clear();
    for (const std::string& traffic : graph.traffics)
        sweep.probes.push_back(probeOf(graph, traffic, "success_rate"));
    std::vector<Metric::Figure> losses(sweep.pointCount());
    runSweep(sweep, workers, [&](std::size_t index, const SweepPoint& point) {
        for (const Estimate& served : point)
            if (served.mean)
                losses[index] = std::max(losses[index].value_or(0), 100 - *served.mean);
        if (ready)
            ready(index, losses[index]);
    });
    return losses;
}

TimeoutCost costOfTimeout(Time timeout, const Latencies& healthy, double callsPerSecond) {
    const std::int64_t cut = healthy.countAbove(timeout);
    return {cut, 100 * static_cast<double>(cut) / static_cast<double>(std::max<std::int64_t>(1, healthy.count())),
            callsPerSecond * inSeconds(timeout)};
}

} // namespace lab
