#include "core/analysis/strip.h"

#include "core/analysis/slider_scale.h"
#include "core/analysis/trade_off.h"
#include "core/scenario/value_text.h"

namespace lab {

std::vector<StripPoint> computeStrip(const Scenario& scenario, const Address& address, const std::string& traffic,
                                     Supervisor* supervisor) {
    const Axis axis = axisAlongSlider(scenario, address, 33);
    std::vector<StripPoint> strip;
    strip.reserve(axis.values.size());
    for (const Value& value : axis.values)
        strip.push_back({toScalar(value)});
    const Graph graph(scenario);
    const Sweep sweep{
        .scenario = scenario, .axes = {axis}, .probes = {probeOf(graph, traffic, "success_rate")}, .skipsFaults = true};
    const std::vector<SweepPoint> inIncident = runSweep(sweep, {0, supervisor});
    for (std::size_t point = 0; point < strip.size(); ++point)
        strip[point].inIncident = inIncident[point][0].mean;
    if (address.setting->isWorld())
        return strip;
    const std::vector<Metric::Figure> losses = healthyLosses(sweep, {0, supervisor});
    for (std::size_t point = 0; point < strip.size(); ++point)
        if (const Metric::Figure loss = losses[point])
            strip[point].whenHealthy = 100 - *loss;
    return strip;
}

} // namespace lab
