#include "core/analysis/replay/time_series.h"

#include "core/analysis/metrics.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace lab {
namespace {

std::size_t sliceOf(Time time, Time horizon, std::size_t slices) {
    const double at = static_cast<double>(time) / static_cast<double>(horizon) * static_cast<double>(slices);
    return std::min(static_cast<std::size_t>(std::min(at, 1e9)), slices - 1);
}

/// Averages how many intervals overlap each slice, at a fixed cost for each interval.
class Overlap {
public:
    explicit Overlap(Time horizon) : horizon_(horizon) {}

    void add(Time from, Time until) {
        if (from >= horizon_ || until <= from)
            return;
        changes_.resize(TimeSeries::fineSlices + 2);
        step(from, 1);
        step(std::min(until, horizon_), -1);
    }

    Curve curve() const {
        Curve levels;
        double level = 0;
        for (std::size_t slice = 0; slice + 2 < changes_.size(); ++slice)
            levels.push_back(std::max(0.0, level += changes_[slice]));
        return levels;
    }

private:
    void step(Time time, double height) {
        const double at = static_cast<double>(time) / static_cast<double>(horizon_) * TimeSeries::fineSlices;
        const auto slice = static_cast<std::size_t>(at);
        const double late = at - static_cast<double>(slice);
        changes_[slice] += height * (1 - late);
        changes_[slice + 1] += height * late;
    }

    Time horizon_;
    Curve changes_;
};

void addOccupancy(TimeSeries& series, const Trace& trace, const World& world, const Graph& graph, std::size_t service) {
    std::vector<Overlap> threads(graph.traffics.size(), Overlap(series.horizon));
    Overlap leaked(series.horizon);
    Overlap queued(series.horizon);
    const Service& settings = world.system.services.at(graph.services[service]);
    for (const Span& span : trace.spans) {
        if (span.service != service)
            continue;
        queued.add(span.arrived, std::min(span.started, span.finished));
        if (span.started != never) {
            threads[trace.requests[static_cast<std::size_t>(span.request)].traffic].add(span.started, span.finished);
            leaked.add(span.finished, span.released);
        }
        if (settings.threads != unlimited && (span.started > span.arrived) && span.finish != Finish::RateLimited)
            series.firstFull = std::min(series.firstFull, span.arrived);
    }
    for (const Overlap& overlap : threads)
        series.threadsByTraffic.push_back(overlap.curve());
    series.leakedThreads = leaked.curve();
    series.queued = queued.curve();
}

/// Of requests that would be drawn on top of one another, one is enough.
void addDots(TimeSeries& series, const Trace& trace) {
    const bool crowded = trace.requests.size() > 5000;
    const std::size_t columns = crowded ? 200 : 400;
    const double rowsPerOctave = crowded ? 4 : 8;
    std::unordered_set<std::uint64_t> taken;
    for (const RequestRecord& request : trace.requests) {
        const bool stuck = request.answered == never;
        const Time time = stuck ? request.arrived : request.answered;
        const double latency = stuck ? noNumber : inMilliseconds(request.answered - request.arrived);
        const auto row = static_cast<std::uint64_t>(std::log2(std::clamp(latency * 1000, 1.0, 1e15)) * rowsPerOctave);
        const std::uint64_t cell = sliceOf(time, series.horizon, columns) << 32U | row << 16U |
                                   std::uint64_t{request.traffic} << 3U | static_cast<std::uint64_t>(request.outcome);
        if (time <= series.horizon && taken.insert(cell).second)
            series.dots.push_back({inSeconds(time), latency, request.key, request.traffic, request.outcome});
    }
}

void addRollingPercentiles(TimeSeries& series, const Trace& trace, std::size_t traffic) {
    constexpr std::size_t slices = 150;
    constexpr std::size_t window = 5;
    std::vector<std::vector<Time>> bySlice(slices);
    for (const RequestRecord& request : trace.requests)
        if (request.traffic == traffic && succeeded(request.outcome) && request.answered <= series.horizon)
            bySlice[sliceOf(request.answered, series.horizon, slices)].push_back(request.answered - request.arrived);
    std::vector<Time> recent;
    const auto percentile = [&](Share share) {
        if (recent.empty())
            return std::nan("");
        const auto ranked = recent.begin() + share.rankIn(std::ssize(recent)) - 1;
        std::ranges::nth_element(recent, ranked);
        return inMilliseconds(*ranked);
    };
    for (std::size_t slice = 0; slice < slices; ++slice) {
        recent.clear();
        for (std::size_t back = 0; back < window && back <= slice; ++back)
            recent.insert(recent.end(), bySlice[slice - back].begin(), bySlice[slice - back].end());
        series.rollingP50.push_back(percentile(p50));
        series.rollingP99.push_back(percentile(p99));
    }
}

void addRates(TimeSeries& series, const Trace& trace, const Graph& graph, std::size_t traffic) {
    constexpr std::size_t slices = TimeSeries::coarseSlices;
    const auto count = [&](Curve& curve, Time time) {
        curve.resize(slices);
        if (time <= series.horizon)
            curve[sliceOf(time, series.horizon, slices)] += slices / inSeconds(series.horizon);
    };
    series.outcomeRates.fill(Curve(slices));
    double requests = 0;
    for (const RequestRecord& request : trace.requests)
        if (request.traffic == traffic) {
            ++requests;
            count(series.requestRate, request.arrived);
            count(series.outcomeRates.at(static_cast<std::size_t>(request.outcome)),
                  request.answered == never ? request.arrived : request.answered);
        }
    const auto isWatched = [&](const Span& span) {
        return trace.requests[static_cast<std::size_t>(span.request)].traffic == traffic;
    };
    std::vector<double> attempts(graph.links.size());
    bool repeats = false;
    for (const Span& span : trace.spans)
        if (isWatched(span)) {
            ++attempts[span.link];
            repeats = repeats || span.retry > 0 || span.hedge;
        }
    if (!repeats)
        return;
    series.repeatedLink = static_cast<std::size_t>(std::ranges::max_element(attempts) - attempts.begin());
    series.amplification = attempts[series.repeatedLink] / requests;
    for (const Span& span : trace.spans)
        if (span.link == series.repeatedLink && isWatched(span))
            count(series.attemptRate, span.sent);
}

} // namespace

TimeSeries timeSeriesOf(const Run& run, const World& world, const Graph& graph, Focus focus, Time horizon) {
    TimeSeries series;
    series.horizon = horizon;
    addOccupancy(series, run.trace, world, graph, focus.service);
    addDots(series, run.trace);
    addRollingPercentiles(series, run.trace, focus.traffic);
    addRates(series, run.trace, graph, focus.traffic);
    return series;
}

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

Focus naturalFocus(const Run& before, const Scenario& scenario, const Graph& graph) {
    const System& system = scenario.system;
    Focus focus;
    const auto pressure = [&](std::size_t service) {
        const bool isEntry = std::ranges::any_of(
            system.traffics, [&](const auto& entry) { return entry.second.to == graph.services[service]; });
        return std::tuple(hasPool(scenario, graph.services[service]), before.services[service].fullTime, isEntry);
    };
    for (std::size_t service = 1; service < graph.services.size(); ++service)
        if (pressure(service) > pressure(focus.service))
            focus.service = service;
    const auto interest = [&](std::size_t traffic) {
        const std::vector<std::string> reached = servicesReached(system, graph.traffics[traffic]);
        const bool bystander = std::ranges::none_of(
            system.incidents, [&](const auto& entry) { return std::ranges::count(reached, entry.second.service) > 0; });
        return std::tuple(std::ranges::count(reached, graph.services[focus.service]), bystander,
                          before.traffics[traffic].offered());
    };
    for (std::size_t traffic = 1; traffic < graph.traffics.size(); ++traffic)
        if (interest(traffic) > interest(focus.traffic))
            focus.traffic = traffic;
    return focus;
}

} // namespace lab
