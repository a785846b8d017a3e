#include "core/analysis/breakage.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

using Role = Breakage::Reading::Role;

Breakage::Cell cellOf(const Trial& trial, Trials& before, Trials& after, const std::vector<Probe>& probes,
                      const std::array<Run, 2>& healthy) {
    try {
        const TrialRun& inAfter = after.at(trial);
        const TrialRun& inBefore = before.at(trial);
        Breakage::Cell cell{trial, inAfter.when};
        for (const Probe& probe : probes) {
            const Role role = probe.metric->isSideEffect()       ? Role::SideEffect
                              : !probe.metric->isSuccessRate()   ? Role::LesserAnswer
                              : inAfter.isBystander[probe.index] ? Role::Bystander
                                                                 : Role::NeedsIt;
            const std::array figures{probe.read(inBefore).value_or(0), probe.read(inAfter).value_or(0)};
            if (probe.metric->isSuccessRate() ? probe.read(inBefore) && probe.read(inAfter)
                                              : figures != std::array{0.0, 0.0})
                cell.readings.push_back(
                    {probe, role, figures, {probe.read(healthy[0]).value_or(0), probe.read(healthy[1]).value_or(0)}});
            for (const auto& [side, run] : {std::pair(Side::Before, &inBefore), {Side::After, &inAfter}})
                if (role == Role::LesserAnswer &&
                    10 * run->traffics[probe.index].count(Outcome::Degraded) > run->traffics[probe.index].offered())
                    cell.lesserAnswers.emplace(inAfter.isBystander[probe.index] ? Role::Bystander : Role::NeedsIt,
                                               side);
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
        harm[0] += cell.contagion(Side::After);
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

double Breakage::Cell::contagion(Side side) const {
    const auto world = static_cast<std::size_t>(side);
    double most = 0;
    for (const Reading& reading : readings)
        if (reading.role == Role::Bystander)
            most = std::max(most, reading.whenHealthy.at(world) - reading.figures.at(world));
    return most > 1 ? most : 0;
}

std::string_view Breakage::Cell::markOf(Role role, Side side) const {
    return role == Role::NeedsIt && hasSideEffect(side) ? "!" : lesserAnswers.contains({role, side}) ? "~" : "";
}

bool Breakage::Cell::hasSideEffect(Side side) const {
    return std::ranges::any_of(readings, [&](const Reading& reading) {
        return reading.role == Role::SideEffect && reading.figures.at(static_cast<std::size_t>(side)) > 0;
    });
}

Breakage breakEverything(const Scenario& scenario, const Workers& workers) {
    const auto plan = std::make_shared<const TrialPlan>(scenario);
    std::vector<Probe> probes = probesOf(scenario, plan->graph, false);
    std::erase_if(probes, [](const Probe& probe) {
        return !probe.metric->isSuccessRate() && !probe.metric->isSideEffect() &&
               probe.metric->key != nameOf(Outcome::Degraded);
    });
    const bool twins = scenario.world(Side::Before) == scenario.world(Side::After);
    beginStage(workers.supervisor, 0, 0);
    std::array calm{Trials(scenario, plan, workers, Side::Before), Trials(scenario, plan, workers)};
    Trials::prepare({&calm.front(), &calm.back()}, {{Trial::Kind::NoFault}});
    const std::array<Run, 2> healthy{calm[0].at({Trial::Kind::NoFault}), calm[1].at({Trial::Kind::NoFault})};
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
            row.cells.push_back(cellOf(trial, before, after, probes, healthy));
    }
    std::ranges::stable_sort(breakage.rows, std::greater(), harmOf);
    return breakage;
}

std::string briefPercent(double percent) {
    return formatNumber(percent > 98.5 ? std::floor(percent * 10 + 1e-9) / 10 : std::round(percent), 1);
}

std::string describeLeftOut(const std::vector<std::string>& services) {
    return services.empty() ? ""
                            : fmt::format("Past the limit on work, the least exposed services were not broken: {}.",
                                          listed(services));
}

} // namespace lab
