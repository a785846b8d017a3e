#include "core/analysis/breakage.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

using Role = Breakage::Reading::Role;

Breakage::Cell cellOf(const Trial& trial, Trials& before, Trials& after, const std::vector<Probe>& probes) {
    try {
        const TrialRun& inAfter = after.at(trial);
        const TrialRun& inBefore = before.at(trial);
        Breakage::Cell cell{trial, inAfter.when};
        for (const Probe& probe : probes) {
            const std::array figures{probe.read(inBefore).value_or(0), probe.read(inAfter).value_or(0)};
            if (probe.metric->subject == Subject::Traffic ? probe.read(inBefore) && probe.read(inAfter)
                                                          : figures != std::array{0.0, 0.0})
                cell.readings.push_back({probe,
                                         probe.metric->subject != Subject::Traffic ? Role::SideEffect
                                         : inAfter.isBystander[probe.index]        ? Role::Bystander
                                                                                   : Role::NeedsIt,
                                         figures});
        }
        return cell;
    } catch (const InputError& error) {
        return {.trial = trial, .whyNotRun = error.cause()};
    }
}

/// Contagion counts before all else.
std::array<double, 2> harmOf(const Breakage::Row& row) {
    std::array<double, 2> harm{};
    for (const Breakage::Cell& cell : row.cells) {
        harm[0] += std::floor(100 - cell.lowest(Role::Bystander, Side::After).value_or(100));
        harm[1] += 100 - cell.lowest(Role::NeedsIt, Side::After).value_or(100);
    }
    return harm;
}

} // namespace

std::optional<double> Breakage::Cell::lowest(Reading::Role role, Side side) const {
    std::optional<double> least;
    for (const Reading& reading : readings)
        if (reading.role == role)
            least = std::min(least.value_or(100), reading.figures.at(static_cast<std::size_t>(side)));
    return least;
}

bool Breakage::Cell::hasSideEffect(Side side) const {
    return std::ranges::any_of(readings, [&](const Reading& reading) {
        return reading.role == Role::SideEffect && reading.figures.at(static_cast<std::size_t>(side)) > 0;
    });
}

Breakage breakEverything(const Scenario& scenario, const Workers& workers) {
    const auto plan = std::make_shared<const TrialPlan>(scenario);
    std::vector<Probe> probes = probesOf(scenario, plan->graph, false);
    std::erase_if(probes,
                  [](const Probe& probe) { return !probe.metric->isSuccessRate() && !probe.metric->isSideEffect(); });
    const bool twins = scenario.world(Side::Before) == scenario.world(Side::After);
    Breakage breakage{{}, plan->leftOut};
    for (const std::string& service : plan->services) {
        const auto whole = static_cast<double>(plan->services.size());
        const auto done = static_cast<double>(breakage.rows.size());
        beginStage(workers.supervisor, done / whole, (done + 1) / whole);
        std::vector<Trial> trials;
        trials.reserve(everyFault.size());
        for (const Trial::Kind fault : everyFault)
            trials.push_back({fault, service});
        Trials before(scenario, plan, workers, Side::Before);
        Trials changed(scenario, plan, workers);
        Trials& after = twins ? before : changed;
        Trials::prepare(twins ? std::vector{&before} : std::vector{&before, &after}, trials);
        Breakage::Row& row = breakage.rows.emplace_back(Breakage::Row{service, {}});
        for (const Trial& trial : trials)
            row.cells.push_back(cellOf(trial, before, after, probes));
    }
    std::ranges::stable_sort(breakage.rows, std::greater(), harmOf);
    return breakage;
}

std::string briefPercent(double percent) {
    const double step = percent > 99 ? 10 : 1;
    return formatNumber(std::floor(percent * step + 1e-9) / step, 1);
}

std::string describeLeftOut(const std::vector<std::string>& services) {
    return services.empty() ? ""
                            : fmt::format("Past the limit on work, the least exposed services were not broken: {}.",
                                          listed(services));
}

} // namespace lab
