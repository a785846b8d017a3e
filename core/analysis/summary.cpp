#include "core/analysis/summary.h"

#include "core/analysis/plain_words.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

using SummaryRow = Summary::Row;

double percentOf(std::int64_t part, std::int64_t whole) {
    return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

/// How many were served, and then the thing most worth knowing about the rest.
Summary::Value fateOf(const TrafficTally& tally) {
    if (tally.offered() == 0)
        return {};
    constexpr std::array losses{Outcome::Rejected, Outcome::Timeout, Outcome::Failed, Outcome::Stuck};
    const Outcome worst = std::ranges::max(losses, {}, [&](Outcome outcome) { return tally.count(outcome); });
    const std::int64_t lost = tally.offered() - tally.successes();
    const auto share = [&](Outcome outcome) {
        return fmt::format("{} % {}", formatPercent(percentOf(tally.count(outcome), tally.offered())),
                           plainNameOf(outcome));
    };
    Summary::Value fate{.words = formatPercent(percentOf(tally.successes(), tally.offered())) + " % served"};
    if (tally.count(Outcome::Degraded) > lost)
        fate.detail = share(Outcome::Degraded);
    else if (lost == 0)
        fate.detail = "p99 " + describeDuration(tally.latencies.percentile(p99).value_or(0));
    else if (worst == Outcome::Timeout)
        fate.detail = fmt::format("{} out in about {}", tally.count(worst) == lost ? "timed" : "mostly timed",
                                  describeDuration(roundedDuration(
                                      toTime(tally.timeToTimeouts / static_cast<double>(tally.count(worst))), 2)));
    else
        fate.detail = share(worst);
    return fate;
}

class SummaryWriter {
public:
    SummaryWriter(const Scenario& scenario, const Graph& graph, const Run& before, const Run& after)
        : scenario_(scenario), graph_(graph), before_(before), after_(after) {}

    void addWatchedTraffic(const std::string& traffic) {
        add(traffic, "success_rate", traffic + " served", "%");
        add(traffic, "rejected", traffic + " turned away", "requests");
        add(traffic, "p99", traffic + " p99 if served", "ms").help =
            "99 in 100 of the requests that were served took no longer than this.";
    }

    void addPool(const std::string& pool) {
        const auto capacityIn = [&](const System& system) {
            return times(system.services.at(pool).threads, system.services.at(pool).replicas);
        };
        const std::int64_t threads = capacityIn(scenario_.system);
        const bool sameSize = threads != unlimited && threads == capacityIn(scenario_.finalAfter());
        if (hasPool(scenario_, pool))
            add(pool, "full_time",
                std::max(scenario_.system.services.at(pool).replicas,
                         scenario_.finalAfter().services.at(pool).replicas) > 1
                    ? fmt::format("Time full, per {} replica", pool)
                    : fmt::format("Time with {} full", pool),
                "%");
        add(pool, "busy_avg",
            sameSize ? fmt::format("Threads busy, of {}", threads) : fmt::format("Threads busy at {}", pool),
            "average");
    }

    /// Those that need a broken service come first. Past two, the rest share a row.
    void addOtherTraffic(std::size_t watched) {
        const System& system = scenario_.system;
        std::vector<std::pair<std::pair<bool, std::int64_t>, std::size_t>> others;
        for (std::size_t traffic = 0; traffic < graph_.traffics.size(); ++traffic) {
            const bool struck = std::ranges::any_of(system.incidents, [&](const auto& entry) {
                return needs(system, graph_.traffics[traffic], entry.second.service);
            });
            if (traffic != watched)
                others.push_back({{!struck, -before_.traffics[traffic].offered()}, traffic});
        }
        std::ranges::sort(others);
        const std::size_t named = others.size() <= 2 ? others.size() : 1;
        for (const auto& [rank, traffic] : std::span(others).first(named)) {
            const Probe served = probeOf(graph_, graph_.traffics[traffic], "success_rate");
            summary.results.push_back({graph_.traffics[traffic], "", fateOf(before_.traffics[traffic]),
                                       fateOf(after_.traffics[traffic]),
                                       MetricRow{served, served.read(before_), served.read(after_)}.verdict(),
                                       "What became of this traffic. A time to time out is an average."});
        }
        if (named == others.size())
            return;
        const auto together = [&](const Run& run) {
            std::int64_t served = 0;
            std::int64_t offered = 0;
            std::pair<double, std::size_t> worst{100, 0};
            for (const auto& [rank, traffic] : std::span(others).subspan(named)) {
                const TrafficTally& tally = run.traffics[traffic];
                served += tally.successes();
                offered += tally.offered();
                worst = tally.offered() == 0
                            ? worst
                            : std::min(worst, {percentOf(tally.successes(), tally.offered()), traffic});
            }
            return offered == 0
                       ? Summary::Value()
                       : Summary::Value{.words = formatPercent(percentOf(served, offered)) + " % served",
                                        .detail = worst.first == 100
                                                      ? ""
                                                      : fmt::format("worst: {}, {} %", graph_.traffics[worst.second],
                                                                    formatPercent(worst.first))};
        };
        summary.results.push_back({fmt::format("The other {}", others.size() - named), "", together(before_),
                                   together(after_), 0, "All the other traffic together."});
    }

    void addHarm(const std::string& watched) {
        for (const auto& [key, outcome] : {std::pair("timeout", Outcome::Timeout),
                                           {"failed", Outcome::Failed},
                                           {"stuck", Outcome::Stuck},
                                           {"degraded", Outcome::Degraded}})
            addUnlessZero({probeOf(graph_, watched, key)}, fmt::format("{} {}", watched, plainNameOf(outcome)),
                          "requests");
        const std::vector<Probe> all = probesOf(scenario_, graph_, false);
        for (const auto& [key, label, unit] : {std::tuple("duplicate_writes", "Double charges or writes", "count"),
                                               {"orphan_writes", "Failed, yet charged or written", "requests"},
                                               {"deferred_failed", "Deferred calls lost", "calls"},
                                               {"closed_connections", "Sent on a closed connection", "attempts"}}) {
            std::vector<Probe> probes;
            std::ranges::copy_if(all, std::back_inserter(probes),
                                 [wanted = key](const Probe& probe) { return probe.metric->key == wanted; });
            addUnlessZero(probes, label, unit);
        }
    }

    void addConditions(const TableOptions& options) {
        const System& system = scenario_.system;
        const auto same = [&](const std::string& label, const Summary::Value& value) {
            summary.conditions.push_back({label, "", value, value});
        };
        same("Seed", {static_cast<double>(system.seed)});
        same("Time covered",
             {.words = describeWindow({options.range.from, std::min(options.range.until, system.duration)})});
        for (const auto& entry : system.incidents)
            for (const Incident& phase : phasesOf(scenario_, entry.first))
                same("Incident", {.words = describeIncident(phase),
                                  .detail = phase.window() == TimeRange() ? "" : describeWindow(phase.window())});
        if (options.healthy)
            same("Incident", {.words = "none: a healthy day"});
        for (const SettingChange& change : settingChangesOf(scenario_)) {
            if (change.restart.empty() && change.address.setting->section() == Section::Incident)
                continue; // Its phases have told it.
            const std::string when =
                change.at == never
                    ? ""
                    : fmt::format(", {} {}", change.isEarlierValue ? "until" : "from", describeClockTime(change.at));
            const auto valueOf = [&](const Value& value, Side side) {
                if (const Address& address = change.address; address.is(&Service::workTimeout) &&
                                                             value == Value(never) &&
                                                             system.hostOf(address.name) != address.name)
                    if (const Time limit =
                            scenario_.world(side).at(change.at == never ? 0 : change.at).host(address.name).workTimeout;
                        limit != never)
                        return Summary::Value{
                            .words = fmt::format("{}'s {}", system.hostOf(address.name), describeDuration(limit))};
                const std::string text = describeValue(*change.address.setting, value);
                return Summary::Value{
                    .words = change.address.setting->type() == ValueType::Choice ? replaced(text, "_", " ") : text};
            };
            if (change.restart.empty())
                summary.conditions.push_back({distinctLabelOf(system, graph_, change.address) + when, "",
                                              valueOf(change.before, Side::Before),
                                              valueOf(change.after, Side::After)});
            else
                summary.conditions.push_back({"Restart of " + change.restart,
                                              "",
                                              {.words = "none"},
                                              {.words = "at " + describeClockTime(change.at)}});
        }
    }

    Summary summary;

private:
    static std::string describeWindow(TimeRange window) {
        const auto seconds = [](Time time) { return formatNumber(inSeconds(time), 6) + " s"; };
        return fmt::format("from {} {}", seconds(window.from),
                           window.until == never ? "on" : "to " + seconds(window.until));
    }

    SummaryRow& add(const std::string& subject, std::string_view metric, const std::string& label,
                    const std::string& unit) {
        const Probe probe = probeOf(graph_, subject, metric);
        const auto shown = [&](const Run& run) {
            const Metric::Figure figure = probe.read(run);
            // Nobody sets a target for how long a pool is full, so it needs extra decimals only near none and all.
            if (metric == "full_time" && figure >= 0.1 && figure <= 99.9)
                return Metric::Figure(std::round(10 * figure.value_or(0)) / 10);
            // A time is given to the millisecond, unless it is too short for that.
            return probe.metric->rounded(figure, unit != "ms" ? 1 : figure >= 10 ? 0 : 2);
        };
        const MetricRow row{probe, shown(before_), shown(after_)};
        return summary.results.emplace_back(
            SummaryRow{label, unit, {row.before}, {row.after}, row.verdict(), std::string(probe.metric->help)});
    }

    void addUnlessZero(const std::vector<Probe>& probes, const std::string& label, const std::string& unit) {
        MetricRow total{probes.empty() ? Probe() : probes[0], 0, 0};
        for (const Probe& probe : probes) {
            *total.before += probe.read(before_).value_or(0);
            *total.after += probe.read(after_).value_or(0);
        }
        if (!total.isZero())
            summary.results.push_back(
                {label, unit, {total.before}, {total.after}, total.verdict(), std::string(total.probe.metric->help)});
    }

    const Scenario& scenario_;
    const Graph& graph_;
    const Run& before_;
    const Run& after_;
};

} // namespace

TimeRange usualRangeOf(const ScenarioFile& file) {

    TimeRange range;
    for (const Change& change : file.scenario.changes)
        if (change.at < file.scenario.system.duration && file.coursework.lesson.empty())
            range.from = change.at;
    return range;
}

Summary summaryOf(const Scenario& scenario, const Graph& graph, const Run& before, const Run& after, Focus focus,
                  const TableOptions& options) {
    SummaryWriter writer(scenario, graph, before, after);
    writer.addWatchedTraffic(graph.traffics[focus.traffic]);
    writer.addPool(graph.services[focus.service]);
    writer.addOtherTraffic(focus.traffic);
    writer.addHarm(graph.traffics[focus.traffic]);
    writer.addConditions(options);
    return std::move(writer.summary);
}

} // namespace lab
