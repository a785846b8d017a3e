#include "core/engine/rules.h"

#include <utility>

namespace lab::engine {
namespace {

ServiceState& serviceNamed(Simulation& sim, const std::string& name) {
    return sim.services[sim.graph.serviceIndex(name)];
}

RouteStep stepOver(Simulation& sim, const Link& link, std::uint64_t callsBefore = 0, bool nextIsParallel = false) {
    return {&sim.links[sim.graph.linkIndex(link)], keyOf(keyOf(link.callee), callsBefore), nextIsParallel};
}

void planOne(Simulation& sim, ServiceState& service) {
    const Service settings = sim.system.withHost(sim.graph.services[service.index]);
    service.plan =
        &sim.servicePlans.emplace_back(ServicePlan{settings, Sampler(settings.latency), Sampler(settings.connect)});
    service.onlyPool = settings.replicas == 1 ? service.host->pools.front() : nullptr;
}

} // namespace

void planAll(Simulation& sim) {
    for (std::uint16_t index = 0; ServiceState & service : sim.services) {
        service.index = index++;
        service.host = &serviceNamed(sim, sim.system.hostOf(sim.graph.services[service.index]));
        if (service.host != &service)
            service.host->parts.push_back(&service);
    }
    for (ServiceState& service : sim.services) {
        planRoutes(sim, service);
        if (service.host == &service)
            planService(sim, service);
    }
    for (std::uint16_t index = 0; LinkState & link : sim.links) {
        link.index = index++;
        link.callee = &serviceNamed(sim, sim.graph.links[link.index].callee);
        planLink(sim, link);
    }
    for (const auto& entry : sim.system.incidents)
        planIncident(sim, entry.first);
    for (std::uint16_t index = 0; TrafficState & traffic : sim.traffics) {
        const std::string& name = sim.graph.traffics[index];
        traffic.index = index++;
        traffic.settings = &sim.system.traffics.at(name);
        traffic.stream.traffic = &traffic;
        traffic.stream.lastRequest = traffic.stream.key =
            keyOf(keyOf(name), static_cast<std::uint64_t>(sim.system.seed));
        planTraffic(sim, traffic);
    }
}

void planTraffic(Simulation& sim, TrafficState& traffic) {
    traffic.entry = stepOver(sim, {sim.graph.traffics[traffic.index], traffic.settings->to});
    pace(sim, traffic);
}

void planService(Simulation& sim, ServiceState& service) {
    // Time spent full is weighted by the number of replicas, so the spell so far is closed under the old number.
    for (ThreadPool* pool : service.pools)
        sim.recorder.fullSpellEnded(*pool, sim.now);
    while (service.host == &service &&
           std::cmp_less(service.pools.size(), sim.system.services.at(sim.graph.services[service.index]).replicas))
        service.pools.push_back(
            &sim.threadPools.emplace_back(ThreadPool{&service, static_cast<std::uint16_t>(service.pools.size())}));
    planOne(sim, service);
    for (ServiceState* part : service.parts)
        planOne(sim, *part);
    for (ThreadPool* pool : service.pools)
        noteFullness(sim, *pool);
}

void planRoutes(Simulation& sim, ServiceState& service) {
    const std::string& name = sim.graph.services[service.index];
    const auto compile = [&](const Route& route) {
        std::vector<RouteStep>& steps = sim.routes.emplace_back();
        std::map<std::string_view, std::uint64_t> callsSoFar;
        for (const auto& parallel : route)
            for (const std::string& callee : parallel)
                steps.push_back(stepOver(sim, {name, callee}, callsSoFar[callee]++, &callee != &parallel.back()));
        steps.emplace_back();
        return steps.data();
    };
    const RouteStep* usual = compile(sim.system.services.at(name).calls);
    service.routes.clear();
    for (const auto& [trafficName, traffic] : sim.system.traffics)
        service.routes.push_back(traffic.routes.contains(name) ? compile(traffic.routes.at(name)) : usual);
}

void planLink(Simulation& sim, LinkState& link) {
    const Link& ends = sim.graph.links[link.index];
    const CallPolicy policy = sim.system.withHosts(ends);
    const RouteStep fallbackTo =
        policy.fallbackTo.empty() ? RouteStep() : stepOver(sim, {ends.caller, policy.fallbackTo});
    link.plan = &sim.callPlans.emplace_back(CallPlan{isDefended(policy), policy, Sampler(policy.fallback), fallbackTo});
    link.defences.follow(sim, link);
    planConnections(sim, link);
}

void planIncident(Simulation& sim, const std::string& name) {
    const Incident& incident = sim.system.incidents.at(name);
    ServiceState* service = incident.kind == IncidentKind::Surge ? nullptr : &serviceNamed(sim, incident.service);
    sim.incidents[name] =
        &sim.incidentPlans.emplace_back(IncidentPlan{incident, Sampler(incident.latency), keyOf(name), service});
}

} // namespace lab::engine
