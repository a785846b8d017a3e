#include "ui/document/results.h"

#include "core/analysis/parallel.h"

#include <algorithm>

namespace lab {
namespace {

/// Shows the requests that outlast the arrivals, without letting a few of them squeeze a busy run into a corner.
Time horizonOf(const Results& results) {
    const Time duration = results.scenario.system.duration;
    Time last = duration;
    Time traced = never;
    std::size_t requests = 0;
    for (const SideResults& side : results.sides) {
        last = std::max(last, side.run().lastEvent);
        traced = std::min(traced, side.run().trace.fullAt);
        requests = std::max(requests, side.run().trace.requests.size());
    }
    if (traced != never)
        return std::max<Time>(1, traced);
    if (last <= duration + duration / 12 && requests >= 50)
        return duration;
    return std::max(duration, roundedDuration(std::min(last + last / 18, requests < 50 ? never : 2 * duration), 2));
}

void follow(Results& results) {
    const RequestChoice& choice = results.request.request;
    const Trace& before = results.of(Side::Before).run().trace;
    const bool named = std::ranges::binary_search(results.graph.traffics, choice.traffic);
    const std::optional<std::size_t> traffic =
        named ? std::optional(results.graph.trafficIndex(choice.traffic)) : std::nullopt;
    const auto trace = [&](std::optional<std::uint64_t> key) {
        for (SideResults& side : results.sides)
            if (const std::optional<RequestTrace> request = key ? findRequest(side.run().trace, *key) : std::nullopt) {
                side.waterfall = waterfallOf(*request, side.world(), results.graph, results.request.callerOnly);
                results.followed = request->request;
            }
        return results.followed.has_value();
    };
    if (!trace(choice.key) && !(traffic && choice.from && trace(firstRequestFrom(before, *traffic, *choice.from))))
        trace(slowestRequest(before, traffic));
}

} // namespace

std::shared_ptr<const Results> computeResults(RunRequest request, const Results* previous, const CancelFlag* cancel) {
    auto results = std::make_shared<Results>();
    results->request = std::move(request);
    const RunRequest& asked = results->request;
    results->scenario = asked.table.healthy ? asked.scenario.healthy() : asked.scenario;
    const Graph& graph = results->graph = Graph(results->scenario);
    const bool comparable = previous && previous->graph == graph && previous->request.table.range == asked.table.range;

    std::vector<std::pair<SideResults*, World>> missing;
    for (const Side side : bothSides) {
        SideResults& own = results->sides.at(static_cast<std::size_t>(side));
        World world = results->scenario.world(side);
        for (const Side old : bothSides)
            if (comparable && previous->of(old).world() == world)
                own = {previous->of(old).simulated, previous->of(old).series, std::nullopt};
        if (!own.simulated)
            missing.emplace_back(&own, std::move(world));
    }
    const bool twins = missing.size() == 2 && missing[0].second == missing[1].second;
    forEachInParallel(twins ? 1 : missing.size(), {0, cancel}, [&](std::size_t index) {
        Run run = simulate(missing[index].second, graph, {.range = asked.table.range, .trace = true, .cancel = cancel});
        const TraceIndex traceIndex(run.trace);
        missing[index].first->simulated =
            std::make_shared<WorldRun>(WorldRun{missing[index].second, std::move(run), traceIndex});
    });
    if (twins)
        results->sides[1].simulated = results->sides[0].simulated;

    results->focus = naturalFocus(results->of(Side::Before).run(), asked.scenario, graph);
    if (asked.scenario.system.services.contains(asked.pool))
        results->focus.service = graph.serviceIndex(asked.pool);
    if (asked.scenario.system.traffics.contains(asked.traffic))
        results->focus.traffic = graph.trafficIndex(asked.traffic);
    results->horizon = asked.horizon.value_or(horizonOf(*results));
    for (SideResults& side : results->sides) {
        throwIfCancelled(cancel);
        if (!side.series || previous->focus != results->focus || previous->horizon != results->horizon)
            side.series = std::make_shared<TimeSeries>(
                timeSeriesOf(side.run(), side.world(), graph, results->focus, results->horizon));
    }
    results->table = compare(results->scenario, graph, &results->of(Side::Before).run(),
                             &results->of(Side::After).run(), asked.table);
    follow(*results);
    return results;
}

} // namespace lab
