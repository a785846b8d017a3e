#include "core/advice/weighing.h"

#include "core/analysis/plain_words.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <cmath>
#include <fmt/format.h>

namespace lab::advice {
namespace {

constexpr double mostHealthyCost = 0.1;
constexpr double mostHealthyDegraded = 0.5;
constexpr const char* refused = "the run passes a stated limit";

struct SideEffect {
    std::int64_t (TrialRun::*count)() const;
    std::string_view name;
};

constexpr std::array sideEffects = std::to_array<SideEffect>({{&TrialRun::orphanWrites, "writes for failed requests"},
                                                              {&TrialRun::duplicateWrites, "second writes"},
                                                              {&TrialRun::lostJobs, "lost jobs"}});

double percentOf(const TrafficTally& tally, Outcome outcome) {
    return 100 * static_cast<double>(tally.count(outcome)) /
           static_cast<double>(std::max<std::int64_t>(1, tally.offered()));
}

Time p99Of(const TrafficTally& tally) {
    return tally.latencies.percentile(p99).value_or(0);
}

/// Those whose optional call fails of itself, and for which a lesser answer is the best there is.
double percentWithOptionalErrors(const System& system, const std::string& traffic) {
    double share = 0;
    for (const auto& [link, calls] : crossingsPerRequest(system, traffic))
        share += system.policy(link).isOptional ? calls * system.services.at(link.callee).errorRate : 0;
    return 100 * share;
}

/// The allowance is measured from perfection and not from the last fix, so that many fixes cannot add up past it.
std::string harmToTraffic(const std::string& name, const Traffic& traffic, const TrafficTally& old,
                          const TrafficTally& changed, bool isLong, double optionalErrors) {
    const double allowed =
        std::min(mostHealthyCost, traffic.targetSuccess == noNumber ? 100 : (100 - traffic.targetSuccess) / 3);
    const double turnedDown = 100 - changed.percentServed() - percentOf(changed, Outcome::Failed);
    if (changed.percentServed() < old.percentServed() &&
        (turnedDown > allowed || changed.count(Outcome::Failed) > old.count(Outcome::Failed) ||
         missesSuccess(traffic, changed)))
        return fmt::format("{} served falls from {} % to {} %", name, formatPercent(old.percentServed(), 2),
                           formatPercent(changed.percentServed(), 2));
    // A lesser answer in time is what a p99 target with an optional call asks for.
    const bool meetsP99 = missesP99(traffic, old) && !missesP99(traffic, changed);
    if (!meetsP99 && (isLong || traffic.targetP99 == never) &&
        changed.count(Outcome::Served) < old.count(Outcome::Served) &&
        percentOf(changed, Outcome::Degraded) >
            std::max(mostHealthyDegraded + optionalErrors, percentOf(old, Outcome::Degraded)))
        return fmt::format("{} % of {} gets a lesser answer", formatPercent(percentOf(changed, Outcome::Degraded)),
                           name);
    // A short day has too few requests for a p99.
    if (isLong && missesP99(traffic, changed) &&
        (!missesP99(traffic, old) ||
         (p99Of(changed) > scaled(p99Of(old), 1.1) && changed.percentServed() < old.percentServed() + 1)))
        return fmt::format("the p99 of {} rises to {}, past its target", name, describeDuration(p99Of(changed)));
    return "";
}

/// Any change reshuffles who meets whom, which moves a count by about its square root.
std::int64_t noiseIn(std::int64_t count) {
    return std::llround(std::sqrt(static_cast<double>(count)));
}

std::int64_t writesIn(const TrialRun& run) {
    std::int64_t writes = 0;
    for (const ServiceTally& service : run.services)
        writes += service.writes;
    return writes;
}

/// A fix that ends a daily outage lets more requests through, and the same share of them meets the same trouble.
bool endsDailyOutage(Evidence& old, Evidence& changed) {
    const TrialRun& before = old.trials.healthy();
    const TrialRun* after = changed.trials.find(before.trial);
    for (std::size_t index = 0; after && index < before.traffics.size(); ++index)
        if (after->traffics[index].percentServed() > before.traffics[index].percentServed() + 5)
            return true;
    return false;
}

std::string sideEffectIn(const TrialRun& old, const TrialRun& changed, Evidence& evidence, bool goesByShare) {
    const double growth = goesByShare ? std::max(1.0, static_cast<double>(writesIn(changed)) /
                                                          static_cast<double>(std::max<std::int64_t>(1, writesIn(old))))
                                      : 1;
    for (const auto& [count, name] : sideEffects) {
        const std::int64_t usual = std::llround(growth * static_cast<double>((old.*count)()));
        if ((changed.*count)() > usual + std::max(noiseIn(usual), count == &TrialRun::orphanWrites
                                                                      ? orphansByChance(old, changed, evidence)
                                                                      : 0))
            return fmt::format("{} rise from {} to {}", name, formatCount((old.*count)()),
                               formatCount((changed.*count)()));
    }
    return "";
}

std::string harmOnTheWhole(const Trial& trial, Evidence& old, Evidence& changed, double tolerance) {
    const TrialRun* before = old.trials.find(trial);
    const TrialRun* after = before ? changed.trials.find(trial) : nullptr;
    if (!before || (!after && trial.kind == Trial::Kind::NearTimeout))
        return "";
    std::string harm = after ? sideEffectIn(*before, *after, old, endsDailyOutage(old, changed)) : refused;
    if (harm.empty() && after->percentServed() < before->percentServed() - tolerance)
        harm = fmt::format("requests served fall from {} % to {} %", formatPercent(before->percentServed()),
                           formatPercent(after->percentServed()));
    return harm.empty() ? harm : before->when + ", " + harm;
}

void add(Differences& differences, bool isGain, std::string_view label, const std::string& from,
         const std::string& to) {
    std::vector<std::string>& list = isGain ? differences.gains : differences.costs;
    if (std::string words = fmt::format("{} {} → {}", label, from, to);
        from != to && std::ranges::count(list, words) == 0)
        list.push_back(std::move(words));
}

/// Slower answers, more load and longer queues matter when they come every day.
void addDailyDifferences(Differences& differences, const TrialRun& old, const TrialRun& changed, const Graph& graph) {
    for (std::size_t index = 0; index < old.traffics.size(); ++index)
        if (const auto [least, most] = std::minmax({p99Of(old.traffics[index]), p99Of(changed.traffics[index])});
            least > 0 && most > scaled(least, 1.2))
            add(differences, p99Of(changed.traffics[index]) == least, graph.traffics[index] + " p99",
                describeDuration(p99Of(old.traffics[index])), describeDuration(p99Of(changed.traffics[index])));
    for (std::size_t index = 0; index < old.links.size(); ++index)
        if (const std::int64_t before = old.links[index].attempts;
            changed.links[index].hedges + changed.links[index].retries >
            old.links[index].hedges + old.links[index].retries + before / 50)
            add(differences, false, "attempts on " + graph.links[index].callee, formatCount(before),
                formatCount(changed.links[index].attempts));
    for (std::size_t index = 0; index < old.services.size(); ++index)
        if (const std::int64_t before = old.services[index].queueMax;
            changed.services[index].queueMax > 3 * before + 100)
            add(differences, false, "the longest queue at " + graph.services[index], formatCount(before),
                formatCount(changed.services[index].queueMax));
}

} // namespace

std::int64_t orphansByChance(const TrialRun& old, const TrialRun& changed, Evidence& evidence) {
    const TrialRun& healthy = evidence.trials.healthy();
    double usualShare =
        static_cast<double>(healthy.orphanWrites()) / static_cast<double>(std::max<std::int64_t>(1, writesIn(healthy)));
    // Retries hide the services' own errors on a healthy day, and in trouble there is not always time for one.
    for (const auto& [name, service] : evidence.system.services)
        usualShare = std::max(usualShare, old.incidents.empty() ? 0 : service.errorRate);
    const double expected =
        usualShare * static_cast<double>(std::max<std::int64_t>(0, writesIn(changed) - writesIn(old)));
    const std::int64_t more = old.incidents.empty() ? 0 : std::max<std::int64_t>(0, writesIn(changed) - writesIn(old));
    return (old.orphanWrites() > 0 ? writesIn(changed) : more) / 500 +
           std::llround(std::ceil(expected + 3 * std::sqrt(expected)));
}

std::string harmOnHealthyDay(Evidence& old, Evidence& changed) {
    using enum Trial::Kind;
    std::vector<Trial> days{{Healthy}};
    // A much shorter day can lose more to one unlucky request, and timed changes make it another day.
    if (const TrialPlan& plan = old.trials.plan();
        2 * plan.costOf(NoIncident) < plan.costOf(Healthy) || !old.trials.scenario().changes.empty())
        days.push_back({NoIncident});
    changed.trials.prepare({{Healthy}, {Trial::Kind::Incident}});
    for (const Trial& trial : days) {
        const TrialRun& before = trial.kind == Healthy ? old.trials.healthy() : old.trials.at(trial);
        const TrialRun* after = changed.trials.find(before.trial);
        std::string harm = after ? sideEffectIn(before, *after, old, endsDailyOutage(old, changed)) : refused;
        for (std::size_t index = 0; harm.empty() && index < before.traffics.size(); ++index) {
            const std::string& name = old.graph.traffics[index];
            harm = harmToTraffic(name, old.system.traffics.at(name), before.traffics[index], after->traffics[index],
                                 trial.kind == Healthy, percentWithOptionalErrors(old.system, name));
        }
        if (!harm.empty())
            return before.when + ", " + harm;
    }
    return "";
}

std::string harmInIncident(Evidence& old, Evidence& changed) {
    return harmOnTheWhole({Trial::Kind::Incident}, old, changed, mostHealthyCost);
}

std::string harmIn(const Trial& trial, Evidence& old, Evidence& changed) {
    // A request that outwaits a fault counts as served, however late, so these say nothing about success.
    const bool canBeOutwaited = trial.kind == Trial::Kind::Stall || trial.kind == Trial::Kind::Slow;
    return harmOnTheWhole(trial, old, changed, canBeOutwaited ? 100 : 1);
}

Differences differencesIn(const TrialRun& old, const TrialRun& changed, const Graph& graph,
                          const std::vector<QuotedFigure>& quoted) {
    Differences differences;
    std::multimap<double, std::size_t, std::greater<>> largest;
    for (std::size_t index = 0; index < old.traffics.size(); ++index)
        largest.emplace(std::abs(changed.traffics[index].percentServed() - old.traffics[index].percentServed()), index);
    const int decimals = old.incidents.empty() ? 2 : 1;
    for (const auto& [size, index] : largest) {
        const TrafficTally& before = old.traffics[index];
        const TrafficTally& after = changed.traffics[index];
        const bool isGain = after.percentServed() > before.percentServed();
        if (size >= (old.incidents.empty() ? 0.005 : 0.5) &&
            (isGain ? differences.gains : differences.costs).size() < 3)
            add(differences, isGain, graph.traffics[index] + " served",
                formatPercent(before.percentServed(), decimals) + " %",
                formatPercent(after.percentServed(), decimals) + " %");
        if (size < 0.5 && percentOf(after, Outcome::Degraded) < percentOf(before, Outcome::Degraded) - 0.5)
            add(differences, true, graph.traffics[index] + " with a lesser answer",
                formatPercent(percentOf(before, Outcome::Degraded)) + " %",
                formatPercent(percentOf(after, Outcome::Degraded)) + " %");
        if (percentOf(after, Outcome::Degraded) >
                percentOf(before, Outcome::Degraded) + (old.incidents.empty() ? 0.1 : 0.5) &&
            differences.costs.size() < 3)
            add(differences, false, graph.traffics[index] + " with a lesser answer",
                formatPercent(percentOf(before, Outcome::Degraded), decimals) + " %",
                formatPercent(percentOf(after, Outcome::Degraded), decimals) + " %");
    }
    if (old.incidents.empty())
        addDailyDifferences(differences, old, changed, graph);
    for (const auto& [count, name] : sideEffects)
        add(differences, (changed.*count)() < (old.*count)(), name, formatCount((old.*count)()),
            formatCount((changed.*count)()));
    for (const auto& [probe, label, figure] : quoted)
        if (const double after = probe.read(changed).value_or(0);
            after < figure && !probe.metric->isSuccessRate() && !probe.metric->isSideEffect())
            add(differences, true, label, describeFigure(*probe.metric, figure), describeFigure(*probe.metric, after));
    return differences;
}

std::string describeRemedy(const Evidence& evidence, const Remedy& remedy, std::size_t mostListed) {

    std::vector<std::string> parts;
    for (const auto& [address, value] :
         std::span(remedy).first(remedy.size() > mostListed ? mostListed - 2 : remedy.size()))
        parts.push_back(
            (distinctLabelOf(evidence.system, evidence.graph, address) == labelOf(address) || address.other.empty()
                 ? labelOf(address)
                 : fmt::format("the {} on {} → {}", address.setting->label, address.name, address.other)) +
            " to " + describeValue(*address.setting, value));
    if (parts.size() < remedy.size())
        parts.push_back(fmt::format("{} more settings", remedy.size() - parts.size()));
    return listed(parts);
}

} // namespace lab::advice
