#include "core/analysis/replay/time_series.h"

#include "core/analysis/metrics.h"

#include <algorithm>

namespace lab {

RecentSuccess recentSuccessOf(const TimeSeries& series, Time now) {
    constexpr auto slices = static_cast<Time>(TimeSeries::coarseSlices);
    const Time slice = std::max<Time>(1, series.horizon / slices);
    const Time window = std::clamp<Time>(3 * second / slice, 3, slices);
    const Time end = std::min(slices, now / slice);
    double good = 0;
    double degraded = 0;
    double all = 0;
    for (Time index = std::max<Time>(0, end - window); index < end; ++index)
        for (const Outcome outcome : allOutcomes) {
            const double rate =
                series.outcomeRates.at(static_cast<std::size_t>(outcome))[static_cast<std::size_t>(index)];
            all += rate;
            good += succeeded(outcome) ? rate : 0;
            degraded += outcome == Outcome::Degraded ? rate : 0;
        }
    // Dividing first makes "none failed" exactly 100.
    return {all > 0 ? std::optional(100 * (good / all)) : std::nullopt, all > 0 ? 100 * (degraded / all) : 0,
            slice * window};
}

double degradedPercentOf(const TrafficTally& tally) {
    return 100 * static_cast<double>(tally.count(Outcome::Degraded)) /
           static_cast<double>(std::max<std::int64_t>(1, tally.offered()));
}

Steps stepsOf(const World& world, const Address& address) {
    Steps steps{{0, std::get<std::int64_t>(valueAt(world.system, address))}};
    for (const Change& change : world.changes)
        for (const Override& set : change.sets)
            if (set.address == address)
                steps.emplace_back(change.at, std::get<std::int64_t>(set.value));
    return steps;
}

Focus naturalFocus(const Run* before, const Scenario& scenario, const Graph& graph) {
    const System& system = scenario.system;
    Focus focus;
    const auto pressure = [&](std::size_t service) {
        const bool isEntry = std::ranges::any_of(
            system.traffics, [&](const auto& entry) { return entry.second.to == graph.services[service]; });
        return std::tuple(hasPool(scenario, graph.services[service]), before ? before->services[service].fullTime : 0,
                          isEntry);
    };
    for (std::size_t service = 1; service < graph.services.size(); ++service)
        if (pressure(service) > pressure(focus.service))
            focus.service = service;
    const auto interest = [&](std::size_t traffic) {
        const std::vector<std::string> reached = servicesReached(system, graph.traffics[traffic]);
        const bool bystander = std::ranges::none_of(
            system.incidents, [&](const auto& entry) { return std::ranges::count(reached, entry.second.service) > 0; });
        return std::tuple(std::ranges::count(reached, graph.services[focus.service]), bystander,
                          before ? static_cast<double>(before->traffics[traffic].offered())
                                 : system.traffics.at(graph.traffics[traffic]).requestRate());
    };
    for (std::size_t traffic = 1; traffic < graph.traffics.size(); ++traffic)
        if (interest(traffic) > interest(focus.traffic))
            focus.traffic = traffic;
    return focus;
}

} // namespace lab
