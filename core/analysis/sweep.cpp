#include "core/analysis/sweep.h"

#include "core/engine/limits/workload.h"
#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"
#include "core/scenario/validation.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <bit>
#include <boost/math/distributions/students_t.hpp>
#include <fmt/format.h>
#include <mutex>
#include <numeric>

namespace lab {
namespace {

/// By seed, then by probe.
using Figures = std::vector<std::vector<Metric::Figure>>;

Estimate estimateOfColumn(const Figures& bySeed, std::size_t probe) {
    std::vector<Metric::Figure> column;
    for (const auto& figures : bySeed)
        column.push_back(figures.empty() ? std::nullopt : figures[probe]);
    return estimateOf(column);
}

void requireFewRuns(double runs) {
    if (runs > limits::sweepRuns)
        throw InputError(fmt::format("this needs {:.0f} runs, past the limit of {}; use fewer steps or seeds", runs,
                                     formatCount(limits::sweepRuns)));
}

/// Every eighth point before every fourth, and so on, so that a picture sharpens as it fills.
std::vector<std::size_t> coarseToFine(const Sweep& sweep) {
    std::vector<std::pair<int, std::size_t>> ranked;
    for (std::size_t point = 0; point < sweep.pointCount(); ++point) {
        const std::vector<std::size_t> at = sweep.coordinatesOf(point);
        ranked.emplace_back(-std::countr_zero(std::reduce(at.begin(), at.end(), std::size_t{0}, std::bit_or())), point);
    }
    std::ranges::sort(ranked);
    std::vector<std::size_t> order(ranked.size());
    std::ranges::transform(ranked, order.begin(), [](const auto& entry) { return entry.second; });
    return order;
}

void requireFewFigures(double figures) {
    if (figures > limits::sweepFigures)
        throw InputError(
            fmt::format("this needs {:.0f} figures, past the limit of {}; use fewer steps, seeds or metrics", figures,
                        formatCount(limits::sweepFigures)));
}

Scenario scenarioAt(const Sweep& sweep, const std::vector<std::size_t>& at) {
    Scenario scenario = sweep.scenario;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        scenario.set(sweep.axes[axis].address, sweep.axes[axis].values[at[axis]]);
    if (const std::optional<Fault> fault = findFault(scenario))
        throw InputError({.key = pathText(fault->path)}, fault->cause);
    return scenario;
}

/// The largest run is at a corner, and should be refused before the others have taken their time.
void requireCornersWithinLimits(const Sweep& sweep) {
    constexpr std::size_t mostAxes = 6;
    const std::size_t axes = std::min(sweep.axes.size(), mostAxes);
    for (std::size_t corner = 0; corner < std::size_t{1} << axes; ++corner) {
        std::vector<std::size_t> at(sweep.axes.size());
        for (std::size_t axis = 0; axis < axes; ++axis)
            at[axis] = (corner >> axis & 1U) * (sweep.axes[axis].values.size() - 1);
        requireWithinLimits(scenarioAt(sweep, at).world(Side::After));
    }
}

std::vector<Metric::Figure> runPoint(const Sweep& sweep, const Graph& graph, std::size_t point, std::size_t seed,
                                     Supervisor* supervisor) {
    Scenario scenario = scenarioAt(sweep, sweep.coordinatesOf(point));
    scenario.system.seed += static_cast<std::int64_t>(seed);
    const Run run = simulate(scenario.world(Side::After), graph, optionsFor(sweep.probes, sweep.range, supervisor));
    std::vector<Metric::Figure> figures;
    figures.reserve(sweep.probes.size());
    for (const Probe& probe : sweep.probes)
        figures.push_back(probe.read(run));
    return figures;
}

} // namespace

Axis axisOf(const Scenario& scenario, const Address& address, double from, double to, int steps, bool logarithmic) {
    const Setting& setting = *address.setting;
    if (std::isinf(from) || std::isinf(to))
        throw InputError("a range cannot end in \"none\"");
    if (logarithmic && (from <= 0 || to <= 0))
        throw InputError("a logarithmic range must stay above zero");
    requireFewRuns(steps);
    const Value current = valueAt(scenario.world(Side::After).system, address);
    Axis axis{address, {}};
    for (int step = 0; step < steps; ++step) {
        const double along = steps == 1 ? 0 : static_cast<double>(step) / (steps - 1);
        const double scalar = logarithmic ? from * std::pow(to / from, along) : std::lerp(from, to, along);
        const bool isEnd = step == 0 || step == steps - 1;
        const double exactEnd = step == 0 ? from : to;
        const double between = setting.type() == ValueType::Count ? scalar : roundedToDigits(scalar, 6);
        axis.values.push_back(fromScalar(setting, isEnd ? exactEnd : between, current));
    }
    // Whole numbers can run out before the steps do.
    axis.values.erase(std::ranges::unique(axis.values).begin(), axis.values.end());
    return axis;
}

std::size_t Sweep::pointCount() const {
    double points = 1;
    for (const Axis& axis : axes)
        points *= static_cast<double>(axis.values.size());
    requireFewRuns(points * seeds);
    return static_cast<std::size_t>(points);
}

std::vector<std::size_t> Sweep::coordinatesOf(std::size_t point) const {
    std::vector<std::size_t> at(axes.size());
    for (std::size_t axis = axes.size(); axis-- > 0; point /= axes[axis].values.size())
        at[axis] = point % axes[axis].values.size();
    return at;
}

std::vector<SweepPoint> runSweep(const Sweep& sweep, const Workers& workers, const PointReady& ready) {
    const Graph graph(sweep.scenario);
    const auto seeds = static_cast<std::size_t>(sweep.seeds);
    requireFewFigures(static_cast<double>(sweep.pointCount() + seeds) * static_cast<double>(sweep.probes.size()));
    if (!sweep.skipsFaults)
        requireCornersWithinLimits(sweep);
    const std::vector<std::size_t> order = coarseToFine(sweep);
    std::vector<SweepPoint> points(order.size());
    std::vector<Figures> unfinished(order.size());
    std::vector<std::size_t> seedsDone(order.size());
    std::mutex mutex;
    forEachInParallel(order.size() * seeds, workers, [&](std::size_t task) {
        const std::size_t point = order[task / seeds];
        std::vector<Metric::Figure> figures;
        try {
            figures = runPoint(sweep, graph, point, task % seeds, workers.supervisor);
        } catch (const InputError&) {
            if (!sweep.skipsFaults)
                throw;
        }
        const std::scoped_lock lock(mutex);
        unfinished[point].resize(seeds);
        unfinished[point][task % seeds] = std::move(figures);
        if (++seedsDone[point] < seeds)
            return;
        for (std::size_t probe = 0; probe < sweep.probes.size(); ++probe)
            points[point].push_back(
                estimateOfColumn(unfinished[point], probe).within(0, sweep.probes[probe].metric->ceiling()));
        unfinished[point] = Figures();
        if (ready)
            ready(point, points[point]);
    });
    return points;
}

void addLuck(Comparison& table, const Scenario& scenario, TimeRange range, int seeds, const Workers& workers,
             const std::function<void(int)>& progress) {
    requireFewRuns(2.0 * seeds);
    requireFewFigures(seeds * static_cast<double>(table.metrics.size()));
    const Graph graph(scenario);
    std::vector<Probe> probes(table.metrics.size());
    std::ranges::transform(table.metrics, probes.begin(), &MetricRow::probe);
    const RunOptions options = optionsFor(probes, range, workers.supervisor);
    Figures changes(static_cast<std::size_t>(seeds));
    Figures befores(changes.size());
    std::atomic<int> done = 0;
    forEachInParallel(changes.size(), workers, [&](std::size_t seed) {
        Scenario reseeded = scenario;
        reseeded.system.seed += static_cast<std::int64_t>(seed);
        const Run before = simulate(reseeded.world(Side::Before), graph, options);
        const Run after = simulate(reseeded.world(Side::After), graph, options);
        for (const Probe& probe : probes) {
            const MetricRow pair{probe, probe.read(before), probe.read(after)};
            changes[seed].push_back(pair.change());
            befores[seed].push_back(pair.change() ? pair.before : std::nullopt);
        }
        if (progress)
            progress(++done);
    });
    for (std::size_t row = 0; row < probes.size(); ++row) {
        // No change takes After below zero, or past the metric's ceiling.
        const double before = estimateOfColumn(befores, row).mean.value_or(0);
        table.metrics[row].changeOverSeeds =
            estimateOfColumn(changes, row).within(-before, probes[row].metric->ceiling() - before);
    }
    table.seeds = seeds;
}

Estimate estimateOf(const std::vector<Metric::Figure>& figures) {
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (const Metric::Figure& figure : figures)
        if (figure) {
            const double step = *figure - mean;
            mean += step / ++count;
            squares += step * (*figure - mean);
        }
    if (count < 2)
        return {count == 0 ? std::nullopt : Metric::Figure(mean)};
    const double error = std::sqrt(squares / (count - 1) / count);
    const double margin = error == 0 ? 0 : error * boost::math::quantile(boost::math::students_t(count - 1), 0.975);
    return {mean, mean - margin, mean + margin};
}

} // namespace lab
