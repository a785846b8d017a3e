#include "core/analysis/plain_words.h"

#include "core/scenario/text.h"

#include <fmt/format.h>
#include <set>

namespace lab {

std::string distinctLabelOf(const System& system, const Graph& graph, const Address& address) {
    const Section section = address.setting->section();
    if (section == Section::Call && std::ranges::any_of(graph.links, [&](const Link& link) {
            const Link owner = address.has(Trait::BetweenHosts) ? system.hostsOf(link) : link;
            return owner.callee == address.other && owner.caller != address.name;
        }))
        return fmt::format("{}, from {}", labelOf(address), address.name);
    const auto incident = system.incidents.find(address.name);
    if (section != Section::Incident || incident == system.incidents.end())
        return labelOf(address);
    // People think of "shipping's latency in the incident", whatever the incident is called.
    const std::string& service = victimOf(incident->second);
    const bool alone =
        std::ranges::count(system.incidents, service, [](const auto& entry) { return victimOf(entry.second); }) == 1;
    const std::string which = alone ? "" : " " + address.name;
    if (address.is(&Incident::factor))
        return fmt::format("{} {} factor{}", service,
                           incident->second.kind == IncidentKind::Surge ? "surge" : "slowdown", which);
    if (address.is(&Incident::share))
        return fmt::format("share of {} calls hit{}", service, which);
    return address.is(&Incident::latency) ? labelOf({address.setting, service}) + which : labelOf(address);
}

const std::string& victimOf(const Incident& incident) {
    return incident.kind == IncidentKind::Surge ? incident.traffic : incident.service;
}

std::string symptomOf(const Incident& incident) {
    switch (incident.kind) {
    case IncidentKind::Slow:
        return incident.latency.isNone() ? fmt::format("is {} × slower", formatNumber(incident.factor, 2))
                                         : "takes " + describeDuration(incident.latency.typical());
    case IncidentKind::Hang:
        return "hangs";
    case IncidentKind::Unreachable:
        return "is unreachable";
    case IncidentKind::Refused:
        return "refuses calls";
    case IncidentKind::Errors:
        return "gives errors";
    case IncidentKind::Trickle:
        return "trickles replies";
    case IncidentKind::LostReply:
        return "loses replies";
    case IncidentKind::Leak:
        return "leaks threads";
    case IncidentKind::Surge:
        return fmt::format("surges {} ×", formatNumber(incident.factor, 2));
    case IncidentKind::Flush:
        break;
    }
    return "loses its cache";
}

std::string describeIncident(const Incident& incident) {
    const bool partial =
        incident.share < 1 && incident.kind != IncidentKind::Surge && incident.kind != IncidentKind::Flush;
    return (incident.replica == unlimited ? "" : fmt::format("replica {} of ", incident.replica)) + victimOf(incident) +
           " " + symptomOf(incident) +
           (partial ? fmt::format(" on {} % of calls", formatPercent(100 * incident.share)) : "");
}

std::vector<Incident> phasesOf(const Scenario& scenario, const std::string& incident) {
    std::set<Time> times;
    for (const Change& change : scenario.changes)
        for (const Override& set : change.sets)
            if (set.address.setting->section() == Section::Incident && set.address.name == incident)
                times.insert(change.at);
    std::vector<Incident> phases{scenario.system.incidents.at(incident)};
    for (const Time time : times) {
        Incident next = scenario.world(Side::Before).at(time).incidents.at(incident);
        next.from = std::max(next.from, time);
        phases.back().until = std::min(phases.back().until, time);
        phases.push_back(std::move(next));
    }
    std::erase_if(phases, [](const Incident& phase) { return phase.until <= phase.from; });
    return phases;
}

std::string_view plainNameOf(Outcome outcome) {
    constexpr std::array<std::string_view, allOutcomes.size()> names{"served",    "degraded", "turned away",
                                                                     "timed out", "failed",   "never answered"};
    return names.at(static_cast<std::size_t>(outcome));
}

} // namespace lab
