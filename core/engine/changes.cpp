#include "core/engine/rules.h"

namespace lab::engine {
namespace {

/// Oldest first, with those of its parts.
std::vector<Attempt*> requestsAt(Simulation& sim, const ServiceState& host) {
    std::vector<Attempt*> found = sim.attempts.select([&](const Attempt& attempt) {
        return (attempt.isAtCallee() || attempt.holdsThread()) && attempt.pool->host == &host;
    });
    std::ranges::sort(found, {}, &Attempt::sequence);
    return found;
}

void restart(Simulation& sim, ServiceState& host) {
    for (ThreadPool* pool : host.pools)
        pool->draining = true;
    for (Attempt* request : requestsAt(sim, host)) {
        if (request->stage == Attempt::Stage::Leaked)
            reclaimLeak(sim, *request);
        else if (request->isAtCallee()) // One that another here had called may have been cancelled with it.
            cutShort(sim, *request, Outcome::Failed, Finish::Restart);
    }
    for (ThreadPool* pool : host.pools)
        pool->draining = false;
    closeConnectionsTo(sim, host);
}

/// A leaked thread is no call in flight, so a new idle timeout reaches it.
void retimeLeaks(Simulation& sim, const ServiceState& host) {
    for (Attempt* request : requestsAt(sim, host))
        if (request->stage == Attempt::Stage::Leaked) {
            request->stepAt = std::max(sim.now, plus(request->finished, host.plan->settings.leakTimeout));
            setAlarm(sim, *request);
        }
}

void applySetting(Simulation& sim, const Override& set) {
    const Address& address = set.address;
    const bool isRoute = address.is(&Traffic::routes);
    if (valueAt(sim.system, address) == set.value && !isRoute)
        return;
    assign(sim.system, address, set.value);
    const Section section = address.setting->section();
    if (section == Section::Incident) {
        planIncident(sim, address.name);
    } else if (isRoute || address.is(&Service::calls)) {
        planRoutes(sim, sim.services[sim.graph.serviceIndex(isRoute ? address.other : address.name)]);
    } else if (address.has(Trait::BetweenHosts)) {
        for (LinkState& link : sim.links)
            if (sim.system.hostsOf(sim.graph.links[link.index]) == Link{address.name, address.other})
                planLink(sim, link);
    } else if (section == Section::Call) {
        planLink(sim, sim.links[sim.graph.linkIndex({address.name, address.other})]);
    } else if (section == Section::Service) {
        ServiceState& service = sim.services[sim.graph.serviceIndex(address.name)];
        planService(sim, service);
        if (address.is(&Service::leakTimeout))
            retimeLeaks(sim, service);
    }
}

} // namespace

void applyChange(Simulation& sim, const Change& change) {
    if (!change.restart.empty())
        restart(sim, sim.services[sim.graph.serviceIndex(change.restart)]);
    for (const Override& set : change.sets)
        applySetting(sim, set);
}

/// Work that a change sets free starts only once every change of the instant is in force.
void settleChanges(Simulation& sim) {
    for (TrafficState& traffic : sim.traffics)
        planTraffic(sim, traffic);
    if (sim.now == 0)
        for (auto& [hosts, connections] : sim.connections)
            connections.warmUp();
    openIncidents(sim);
    for (const ServiceState& service : sim.services)
        for (ThreadPool* pool : service.pools)
            serveQueue(sim, *pool);
    deliverAnswers(sim);
}

} // namespace lab::engine
