#include "core/engine/simulation.h"

namespace lab::engine {

/// Call whenever a window opens or closes, so that no attempt has to look through them all.
void Simulation::findOpenIncidents(ServiceState& service) const {
    service.openIncidents.clear();
    for (const IncidentPlan& incident : service.incidents)
        if (incident.settings.window().contains(now_))
            service.openIncidents.push_back(&incident);
}

/// Whether an open incident hits this attempt. If so, it and the attempts waiting on it are marked.
bool Simulation::strikes(const IncidentPlan& incident, Attempt& attempt) {
    const Incident& settings = incident.settings;
    if (settings.replica != unlimited && settings.replica != attempt.pool->replica + 1)
        return false;
    if (settings.share < 1 && Luck(keyOf(attempt.key, incident.key), Purpose::Share).uniform() >= settings.share)
        return false;
    attempt.incidents |= Span::bitOf(settings.kind);
    for (Sleeper* above = &attempt; above && above->kind != Sleeper::Kind::Request;) {
        auto& call = static_cast<Call&>(*above);
        above = call.caller.parent;
        if (call.kind == Sleeper::Kind::Attempt) {
            auto& waiting = static_cast<Attempt&>(call);
            prepareWayUp(waiting);
            // Whatever waits on a marked attempt was marked with it.
            above = !std::exchange(waiting.touched, true) && waiting.callerWaits() ? above : nullptr;
        }
    }
    return true;
}

LAB_RARE bool Simulation::struckBy(IncidentKind kind, Attempt& attempt) {
    return std::ranges::any_of(attempt.service->openIncidents, [&](const IncidentPlan* incident) {
        return incident->settings.kind == kind && strikes(*incident, attempt);
    });
}

/// How long from now its own work ends. Incidents that act later are only marked here.
LAB_RARE Time Simulation::unevenWork(Attempt& attempt, Time work) const {
    Time begins = now_;
    const auto others = static_cast<double>(attempt.pool->load() - attempt.pool->leaked);
    double factor = 1 + attempt.service->plan->settings.contention * others;
    for (const IncidentPlan* incident : attempt.service->openIncidents) {
        const Incident& settings = incident->settings;
        if (incident->isJudgedAtHandshake() || !strikes(*incident, attempt))
            continue;
        if (settings.kind == IncidentKind::Hang) {
            begins = std::max(begins, settings.until);
        } else if (settings.kind == IncidentKind::Trickle) {
            attempt.trickleTime = incident->latency.draw(attempt.key, Purpose::Trickle);
            attempt.trickleGap = settings.gap;
        } else if (settings.kind == IncidentKind::Slow) {
            if (incident->latency.isNone())
                factor *= settings.factor;
            else
                work = incident->latency.draw(attempt.key, Purpose::Main);
        }
    }
    return begins == never ? never : begins - now_ + toTime(static_cast<double>(work) * factor);
}

double Simulation::surgeOf(const TrafficState& traffic) const {
    double factor = 1;
    for (const auto& [name, incident] : system_.incidents)
        if (incident.kind == IncidentKind::Surge && incident.window().contains(now_) &&
            incident.traffic == graph_.traffics[traffic.index])
            factor *= incident.factor;
    return factor;
}

void Simulation::flushCaches() {
    for (const auto& [name, incident] : system_.incidents)
        if (incident.kind == IncidentKind::Flush && incident.from == now_)
            for (LinkState& link : links_)
                if (graph_.links[link.index].callee == incident.service)
                    link.cache.flush();
}

} // namespace lab::engine
