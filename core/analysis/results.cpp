#include "core/analysis/results.h"

#include <algorithm>

namespace lab {
namespace {

/// Shows the requests that outlast the arrivals, without letting a few of them squeeze a busy run into a corner.
Time horizonOf(const Results& results) {
    const Time duration = results.scenario.system.duration;
    Time last = duration;
    bool busy = false;
    for (const SideResults& side : results.sides) {
        last = std::max(last, side.run().lastEvent);
        busy = busy || side.replay->requests() >= 50 || !side.replay->isWhole();
    }
    if (busy && last <= duration + duration / 12)
        return duration;
    return std::clamp(roundedDuration(last + last / 18, 2), duration, busy ? 2 * duration : never);
}

/// Threads cost more than they save on a run that is kept whole.
template <class Work>
void forBothSides(Results& results, Supervisor* supervisor, Work work) {
    const bool quick = results.sides[0].replay->isWhole() && results.sides[1].replay->isWhole();
    const bool twins = results.sides[0].replay == results.sides[1].replay;
    forEachInParallel(twins ? 1 : 2, {quick ? 1 : 0, supervisor},
                      [&](std::size_t side) { work(results.sides.at(side)); });
    if (twins)
        results.sides[1] = results.sides[0];
}

void simulateMissing(Results& results, const Results* previous, Supervisor* supervisor) {
    const RunRequest& asked = results.request;
    const Time duration = results.scenario.system.duration;
    std::vector<std::pair<SideResults*, World>> missing;
    for (const Side side : bothSides) {
        SideResults& own = results.sides.at(static_cast<std::size_t>(side));
        World world = results.scenario.world(side);
        for (const Side old : bothSides)
            if (previous && previous->request.table.range == asked.table.range && previous->of(old).world() == world)
                own = previous->of(old);
        if (!own.replay)
            missing.emplace_back(&own, std::move(world));
    }
    if (missing.empty())
        return;
    const bool alike = previous && previous->scenario.system.duration == duration;
    const Replay::Options options{asked.table.range,
                                  focusOf(previous ? &previous->of(Side::Before).run() : nullptr,
                                          asked.table.trial ? results.scenario : asked.scenario, results.graph,
                                          asked.pool, asked.traffic),
                                  asked.horizon.value_or(alike ? previous->horizon : duration)};
    const bool twins = missing.size() == 2 && missing[0].second == missing[1].second;
    forEachInParallel(twins ? 1 : missing.size(), {0, supervisor}, [&](std::size_t index) {
        missing[index].first->replay =
            std::make_shared<Replay>(missing[index].second, results.graph, options, supervisor);
    });
    if (twins)
        results.sides[1] = results.sides[0];
}

void follow(Results& results, const RequestChoice& choice, Supervisor* supervisor) {
    const Replay& before = *results.of(Side::Before).replay;
    const bool named = std::ranges::binary_search(results.graph.traffics, choice.traffic);
    const std::optional<std::size_t> traffic =
        named ? std::optional(results.graph.trafficIndex(choice.traffic)) : std::nullopt;
    const auto trace = [&](std::optional<std::uint64_t> key) {
        forBothSides(results, supervisor, [&](SideResults& side) {
            if (side.followed && side.followed->request.key == key)
                return;
            std::optional<RequestTrace> found = key ? side.replay->find({key}, supervisor) : std::nullopt;
            side.followed = found ? std::make_shared<RequestTrace>(std::move(*found)) : nullptr;
        });
        results.followed =
            results.of(Side::After).followed ? results.of(Side::After).followed : results.of(Side::Before).followed;
        return results.followed != nullptr;
    };
    const auto firstFrom = [&](Time from) {
        const std::optional<RequestTrace> first =
            before.find({.traffic = traffic.value_or(results.focus.traffic), .from = from}, supervisor);
        return first ? std::optional(first->request.key) : std::nullopt;
    };
    const std::optional<std::uint64_t> slowest = before.slowestRequest(traffic, choice.until);
    if (!(choice.key && trace(choice.key)) && !(traffic && choice.from && trace(firstFrom(*choice.from))))
        trace(slowest ? slowest : firstFrom(0));
    for (SideResults& side : results.sides)
        if (side.followed)
            side.waterfall = waterfallOf(*side.followed, side.world(), results.graph, results.request.callerOnly);
}

/// Either run may be null.
void tabulate(Tables& tables, const Run* before, const Run* after) {
    const RunRequest& asked = tables.request;
    tables.focus =
        focusOf(before, asked.table.trial ? tables.scenario : asked.scenario, tables.graph, asked.pool, asked.traffic);
    tables.table = compare(tables.scenario, tables.graph, before, after, asked.table);
    if (before && after)
        tables.summary = summaryOf(tables.scenario, tables.graph, *before, *after, tables.focus, asked.table);
}

} // namespace

Tables::Tables(RunRequest asked)
    : request(std::move(asked)), scenario(scenarioFor(request.scenario, request.table)), graph(scenario) {}

Tables computeTables(RunRequest request, std::optional<Side> only, const Workers& workers) {
    Tables tables(std::move(request));
    const TableOptions& options = tables.request.table;
    const RunOptions cheapest =
        optionsFor(probesOf(tables.scenario, tables.graph, options.all), options.range, workers.supervisor);
    std::array<std::optional<Run>, 2> runs;
    forEachInParallel(only ? 1 : 2, workers, [&](std::size_t index) {
        const Side side = only.value_or(bothSides.at(index));
        runs.at(static_cast<std::size_t>(side)) = simulate(tables.scenario.world(side), tables.graph, cheapest);
    });
    tabulate(tables, runs[0] ? &*runs[0] : nullptr, runs[1] ? &*runs[1] : nullptr);
    return tables;
}

std::shared_ptr<const Results> computeResults(RunRequest request, const Results* previous, Supervisor* supervisor) {
    auto results = std::make_shared<Results>(std::move(request));
    const RunRequest& asked = results->request;
    const Graph& graph = results->graph;
    simulateMissing(*results, previous && previous->graph == graph ? previous : nullptr, supervisor);

    tabulate(*results, &results->of(Side::Before).run(), &results->of(Side::After).run());
    results->horizon = asked.horizon.value_or(horizonOf(*results));
    forBothSides(*results, supervisor, [&](SideResults& side) {
        side.waterfall.reset();
        if (!side.series || side.series->focus != results->focus || side.series->horizon != results->horizon)
            side.series = side.replay->series(results->focus, results->horizon, supervisor);
    });
    results->surroundings = surroundingsOf(results->scenario, graph, results->focus.service);
    if (asked.request)
        follow(*results, *asked.request, supervisor);
    return results;
}

} // namespace lab
