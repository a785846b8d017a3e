#include "core/analysis/containment.h"

#include "core/scenario/text.h"

#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

/// In points of success. One unlucky request in a short run is no pattern.
double lossOf(const TrialRun& run, const TrialRun& calm, std::size_t traffic) {
    const TrafficTally& tally = run.traffics[traffic];
    return calm.traffics[traffic].successes() - tally.successes() < 3
               ? 0
               : calm.traffics[traffic].percentServed() - tally.percentServed();
}

double shareOfRun(const TrialRun& run, const Incident& incident) {
    const Time open = std::min(incident.until, run.window.until) - std::max(incident.from, run.window.from);
    return std::max(0.0, inSeconds(open) / inSeconds(run.window.until - run.window.from));
}

bool isBroken(const TrialRun& run, const System& system, const std::string& service) {
    return std::ranges::any_of(run.incidents, [&](const Incident& incident) {
        return incident.kind == IncidentKind::Surge || system.hostOf(incident.service) == system.hostOf(service);
    });
}

/// As a percentage of the traffic's requests.
double percentHit(const TrialRun& run, const System& system, const std::string& traffic) {
    double hit = 0;
    const std::map<Link, double> crossings = crossingsPerRequest(system, traffic, {}, 1);
    for (const Incident& incident : run.incidents) {
        // These two fail no request themselves.
        if (incident.kind == IncidentKind::Leak || incident.kind == IncidentKind::Flush)
            continue;
        double calls = incident.kind == IncidentKind::Surge && incident.traffic == traffic ? 1 : 0;
        for (const auto& [link, perRequest] : crossings)
            if (system.isHitWith(link.callee, incident.service))
                calls += perRequest * incident.share /
                         static_cast<double>(incident.replica == unlimited ? 1 : system.host(link.callee).replicas);
        hit += 100 * std::min(1.0, calls) * shareOfRun(run, incident);
    }
    return hit;
}

std::string served(const TrialRun& run, const Graph& graph, std::size_t traffic) {
    return fmt::format("{} % of {} is served", formatPercent(run.traffics[traffic].percentServed()),
                       graph.traffics[traffic]);
}

} // namespace

double percentFull(const Run& run, std::size_t service) {
    return run.measuredTime == 0 ? 0 : 100 * run.services[service].fullTime / static_cast<double>(run.measuredTime);
}

bool missesSuccess(const Traffic& traffic, const TrafficTally& tally) {
    return traffic.targetSuccess != noNumber && tally.percentServed() < traffic.targetSuccess;
}

bool missesP99(const Traffic& traffic, const TrafficTally& tally) {
    return tally.latencies.percentile(p99).value_or(0) > traffic.targetP99;
}

Spread spreadOf(const TrialRun& run, const TrialRun& calm, const System& system, const Graph& graph) {
    Spread spread;
    for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic)
        if (const double loss = lossOf(run, calm, traffic);
            run.isBystander[traffic] && loss > std::max(1.0, spread.bystanderLoss))
            spread = {traffic, loss};
    double longest = 0;
    for (const Incident& incident : run.incidents)
        longest = std::max(longest, shareOfRun(run, incident));
    // Once a bystander is hurt, any pool that fills is worth naming. A broken service's own comes last, unless
    // bystanders share it through its other parts.
    std::pair<bool, double> fullest{false, 0};
    for (std::size_t service = 0; service < run.services.size(); ++service) {
        const std::string& name = graph.services[service];
        const double full = percentFull(run, service) - percentFull(calm, service);
        if (spread.bystander ? full <= 1 : full <= std::max(5.0, 50 * longest) || isBroken(run, system, name))
            continue;
        if (const std::pair rank(!run.strikes(name), full); rank > fullest) {
            spread.pool = service;
            fullest = rank;
        }
    }
    return spread;
}

std::string whyHealthyDayFails(const TrialRun& healthy, const System& system, const Graph& graph) {
    for (std::size_t index = 0; index < healthy.traffics.size(); ++index) {
        const Traffic& traffic = system.traffics.at(graph.traffics[index]);
        const TrafficTally& tally = healthy.traffics[index];
        if (missesP99(traffic, tally))
            return fmt::format("the p99 of {} is {}", graph.traffics[index],
                               describeDuration(tally.latencies.percentile(p99).value_or(0)));
        double possible = 100;
        for (const auto& [link, calls] : crossingsPerRequest(system, graph.traffics[index]))
            possible *= std::pow(1 - system.services.at(link.callee).errorRate, calls);
        if (traffic.targetSuccess == noNumber ? tally.percentServed() < possible - 1 : missesSuccess(traffic, tally))
            return served(healthy, graph, index);
        // A fallback hides a timeout that cuts healthy calls, which only a p99 target can make right.
        if (const auto degraded = static_cast<double>(tally.count(Outcome::Degraded)) * 100 /
                                  static_cast<double>(std::max<std::int64_t>(1, tally.offered()));
            degraded > 101 - possible && traffic.targetP99 == never)
            return fmt::format("{} % of {} gets a lesser answer", formatPercent(degraded), graph.traffics[index]);
    }
    return "";
}

std::string whyNotContained(const TrialRun& run, const TrialRun& calm, const System& system, const Graph& graph) {
    const Spread spread = spreadOf(run, calm, system, graph);
    if (spread.bystander)
        return served(run, graph, *spread.bystander);
    if (spread.pool)
        return fmt::format("{} is full {} % of the time", graph.services[*spread.pool],
                           formatPercent(percentFull(run, *spread.pool)));
    for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic) {
        if (const std::int64_t stuck = run.traffics[traffic].count(Outcome::Stuck); stuck > 0)
            return fmt::format(
                "{} of {} is never answered",
                formatPercent(100 * static_cast<double>(stuck) / static_cast<double>(run.traffics[traffic].offered())) +
                    " %",
                graph.traffics[traffic]);
        // A breaker stays open for a while after the fault has gone.
        if (lossOf(run, calm, traffic) > 1.5 * percentHit(run, system, graph.traffics[traffic]) + 2)
            return served(run, graph, traffic) + ": far more is lost than the fault hits";
    }
    for (const Link& link : graph.links)
        if (system.services.contains(link.caller) && !isBroken(run, system, link.caller)) {
            const double wasted = run.services[graph.serviceIndex(link.caller)].wastedTime;
            if (wasted > 0.1 * run.services[graph.serviceIndex(system.hostOf(link.caller))].busyTime)
                return fmt::format("{} works on after its caller has left", link.caller);
        }
    return "";
}

} // namespace lab
