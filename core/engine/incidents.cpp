#include "core/engine/defences/cache.h"
#include "core/engine/rules.h"

namespace lab::engine {

/// Call whenever a window opens or closes, so that no attempt has to look through them all.
void openIncidents(Simulation& sim) {
    for (ServiceState& service : sim.services)
        service.incidents.clear();
    for (const auto& [name, incident] : sim.incidents) {
        if (!incident->service || incident->settings.kind == IncidentKind::Flush ||
            !incident->settings.window().contains(sim.now))
            continue;
        incident->service->incidents.push_back(incident);
        for (ServiceState* part : incident->service->parts)
            part->incidents.push_back(incident);
    }
}

/// And whatever waits on it, which has been marked already if it has.
void markTouched(Awaited& awaited) {
    if (std::exchange(awaited.touched, true))
        return;
    if (awaited.kind == Actor::Kind::Call)
        awaited.link->defences.tell([&](Defence& defence) { defence.callTouched(static_cast<Call&>(awaited)); });
    else if (!static_cast<Attempt&>(awaited).callerWaits())
        return;
    if (Actor* waiter = awaited.caller.waiter; waiter && waiter->kind != Actor::Kind::UserRequest)
        markTouched(static_cast<Awaited&>(*waiter));
}

/// Whether an open incident hits this attempt, which is then marked.
bool strikes(const IncidentPlan& incident, Attempt& attempt) {
    const Incident& settings = incident.settings;
    if (settings.replica != unlimited && settings.replica != attempt.pool->replica + 1)
        return false;
    if (settings.share < 1 && Luck(keyOf(attempt.key, incident.key), Purpose::Share).uniform() >= settings.share)
        return false;
    attempt.incidents |= Span::bitOf(settings.kind);
    markTouched(attempt);
    return true;
}

bool isStruckBy(IncidentKind kind, Attempt& attempt) {
    return std::ranges::any_of(attempt.link->callee->incidents, [&](const IncidentPlan* incident) {
        return incident->settings.kind == kind && strikes(*incident, attempt);
    });
}

/// How long from now its own work ends, under contention and incidents. Those that act later only mark it here.
Time workUnderTrouble(const Simulation& sim, Attempt& request, Time work) {
    const ServiceState& service = *request.link->callee;
    const auto others = static_cast<double>(request.pool->load() - request.pool->leaked - 1);
    double factor = 1 + service.plan->settings.contention * others;
    Time begins = sim.now;
    for (const IncidentPlan* incident : service.incidents) {
        const Incident& settings = incident->settings;
        const bool metOnTheWay = settings.kind == IncidentKind::Unreachable || settings.kind == IncidentKind::Refused;
        if (metOnTheWay || !strikes(*incident, request))
            continue;
        if (settings.kind == IncidentKind::Hang)
            begins = std::max(begins, settings.until);
        else if (settings.kind == IncidentKind::Trickle)
            request.trickle = incident;
        else if (settings.kind == IncidentKind::Slow && incident->latency.isNone())
            factor *= settings.factor;
        else if (settings.kind == IncidentKind::Slow)
            work = incident->latency.draw(request.key, Purpose::Main);
    }
    return begins == never ? never : begins - sim.now + toTime(static_cast<double>(work) * factor);
}

double surgeOf(const Simulation& sim, const TrafficState& traffic) {
    double factor = 1;
    for (const auto& [name, incident] : sim.system.incidents)
        if (incident.kind == IncidentKind::Surge && incident.window().contains(sim.now) &&
            incident.traffic == sim.graph.traffics[traffic.index])
            factor *= incident.factor;
    return factor;
}

void flushCaches(Simulation& sim) {
    for (const auto& [name, incident] : sim.incidents)
        if (incident->settings.kind == IncidentKind::Flush && incident->settings.from == sim.now)
            for (const LinkState& link : sim.links)
                if (auto* cache = link.defences.find<Cache>();
                    cache && (link.callee == incident->service || link.callee->host == incident->service))
                    cache->flush();
}

} // namespace lab::engine
