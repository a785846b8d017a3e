#include "core/engine/simulation.h"

#include <utility>

namespace lab::engine {

void Simulation::planAll(const World& world) {
    for (std::size_t index = 0; index < links_.size(); ++index) {
        LinkState& link = links_[index];
        link.index = static_cast<std::uint16_t>(index);
        link.callee = &services_[graph_.serviceIndex(graph_.links[index].callee)];
        planLink(link);
    }
    for (std::size_t index = 0; index < services_.size(); ++index) {
        ServiceState& service = services_[index];
        service.index = static_cast<std::uint16_t>(index);
        planRoutes(service);
    }
    planIncidents();
    for (std::size_t index = 0; index < traffics_.size(); ++index) {
        TrafficState& traffic = traffics_[index];
        traffic.index = static_cast<std::uint16_t>(index);
        traffic.settings = &system_.traffics.at(graph_.traffics[index]);
        traffic.stream.traffic = &traffic;
        traffic.stream.lastRequest = traffic.stream.key =
            keyOf(keyOf(graph_.traffics[index]), static_cast<std::uint64_t>(system_.seed));
        planTraffic(traffic);
    }
    for (const Change& change : world.changes)
        moments_.push_back({change.at, &change});
    for (const auto& [name, incident] : system_.incidents)
        for (const Time edge : {incident.from, incident.until})
            if (edge != never)
                moments_.push_back({edge, nullptr});
    std::ranges::stable_sort(moments_, {}, &Moment::at);
}

void Simulation::planTraffic(TrafficState& traffic) {
    const std::string& entry = traffic.settings->to;
    traffic.entry = stepOver({graph_.traffics[traffic.index], entry}, 0, false);
    pace(traffic);
}

void Simulation::planService(ServiceState& service) {
    const Service& settings = system_.services.at(graph_.services[service.index]);
    // Time spent full is weighted by the number of replicas, so the stretch so far is closed under the old number.
    for (Pool& pool : service.pools)
        recorder_.poolWasFull(service, std::exchange(pool.fullSince, never), now_);
    const bool hasGates = settings.replicas > 1 || settings.connect.longest() > 0 || settings.rateLimit != noNumber ||
                          std::ranges::any_of(service.incidents, &IncidentPlan::isJudgedAtHandshake);
    service.plan =
        &servicePlans_.emplace_back(ServicePlan{settings, Sampler(settings.latency), Sampler(settings.connect),
                                                hasGates, settings.contention > 0 || !service.incidents.empty()});
    while (std::cmp_less(service.pools.size(), settings.replicas))
        service.pools.push_back({.replica = static_cast<std::uint16_t>(service.pools.size())});
    service.firstPool = &service.pools.front();
    for (Pool& pool : service.pools) {
        if (settings.balance == Balance::LeastBusy)
            pool.balancer = &service.balancer;
        noteFullness(service, pool);
    }
}

void Simulation::planRoutes(ServiceState& service) {
    const std::string& name = graph_.services[service.index];
    const auto compile = [&](const Route& route) {
        std::vector<RouteStep>& steps = routes_.emplace_back();
        std::map<std::string_view, std::uint64_t> callsSoFar;
        for (const auto& parallel : route)
            for (const std::string& callee : parallel)
                steps.push_back(stepOver({name, callee}, callsSoFar[callee]++, &callee != &parallel.back()));
        steps.emplace_back();
        return steps.data();
    };
    const RouteStep* usual = compile(system_.services.at(name).calls);
    service.routes.clear();
    for (const auto& [trafficName, traffic] : system_.traffics)
        service.routes.push_back(traffic.routes.contains(name) ? compile(traffic.routes.at(name)) : usual);
}

RouteStep Simulation::stepOver(const Link& link, std::uint64_t callsBefore, bool nextIsParallel) {
    LinkState& state = links_[graph_.linkIndex(link)];
    return {&state, state.callee, keyOf(keyOf(link.callee), callsBefore), nextIsParallel};
}

void Simulation::planLink(LinkState& link) {
    const CallPolicy& policy = system_.policy(graph_.links[link.index]);
    const bool needsGuard = policy.deferred || policy.retries > 0 || policy.hasBreaker() ||
                            policy.bulkhead != unlimited || policy.hedgeAfter != never || !policy.fallback.isNone() ||
                            policy.reconcileAfter != never || policy.hasCache();
    link.plan = &callPlans_.emplace_back(CallPlan{needsGuard, policy, Sampler(policy.fallback)});
}

/// Plans anew each service whose incidents have changed, or that has no plan yet.
void Simulation::planIncidents() {
    std::vector<std::vector<IncidentPlan>> byService(services_.size());
    for (const auto& [name, incident] : system_.incidents)
        if (incident.kind != IncidentKind::Surge && incident.kind != IncidentKind::Flush)
            byService[graph_.serviceIndex(incident.service)].push_back(
                {incident, Sampler(incident.latency), keyOf(name)});
    for (ServiceState& service : services_) {
        std::vector<IncidentPlan>& incidents = byService[service.index];
        if (service.plan &&
            std::ranges::equal(incidents, service.incidents, {}, &IncidentPlan::settings, &IncidentPlan::settings))
            continue;
        service.incidents = std::move(incidents);
        findOpenIncidents(service);
        planService(service);
    }
}

LAB_RARE void Simulation::reach(const Moment& moment) {
    if (!moment.change)
        flushCaches();
    else if (!moment.change->restart.empty())
        restart(services_[graph_.serviceIndex(moment.change->restart)]);
    else
        for (const Override& set : moment.change->sets)
            apply(set);
    // Work that a change sets free starts only once every change of this instant is in force.
    if (&moment != &moments_.back() && (&moment + 1)->at == now_)
        return;
    for (TrafficState& traffic : traffics_)
        planTraffic(traffic);
    for (ServiceState& service : services_)
        findOpenIncidents(service);
    for (ServiceState& service : services_)
        for (Pool& pool : service.pools)
            drain(service, pool);
    deliverAnswers();
}

void Simulation::apply(const Override& set) {
    const Address& address = set.address;
    if (valueAt(system_, address) == set.value && !address.is(&Traffic::routes))
        return;
    assign(system_, address, set.value);
    const Section section = address.setting->section();
    if (section == Section::Incident) {
        planIncidents();
    } else if (address.is(&Traffic::routes) || address.is(&Service::calls)) {
        planRoutes(services_[graph_.serviceIndex(address.is(&Traffic::routes) ? address.other : address.name)]);
    } else if (section == Section::Call) {
        LinkState& link = links_[graph_.linkIndex({address.name, address.other})];
        const bool hadBreaker = link.plan->policy.hasBreaker();
        planLink(link);
        if (address.is(&CallPolicy::bulkhead))
            adoptAttempts(link);
        if (link.plan->policy.hasBreaker() != hadBreaker) {
            link.breaker.reset();
            recorder_.breakerTurned(link, Breaker::Turn::Closed, now_);
        }
    } else if (section == Section::Service) {
        ServiceState& service = services_[graph_.serviceIndex(address.name)];
        planService(service);
        // A leaked slot is no call in flight, so the pool's new idle timeout reaches it.
        for (Attempt* leak : address.is(&Service::idleTimeout) ? requestsAt(service) : std::vector<Attempt*>())
            if (leak->stage == Attempt::Stage::Leaked) {
                leak->stepAt = std::max(now_, plus(leak->leakedAt, service.plan->settings.idleTimeout));
                rest(*leak);
            }
    }
}

void Simulation::restart(ServiceState& service) {
    for (Pool& pool : service.pools)
        pool.draining = true;
    for (Attempt* attempt : requestsAt(service)) {
        if (attempt->stage == Attempt::Stage::Leaked)
            reclaim(*attempt);
        else
            finishEarly(*attempt, Outcome::Failed, Finish::Restart);
    }
    for (Pool& pool : service.pools)
        pool.draining = false;
}

/// A bulkhead that is switched on in mid-run counts the attempts that are already out, until their callers leave.
void Simulation::adoptAttempts(LinkState& link) {
    for (Attempt* attempt : attempts_.select([&](const Attempt& each) {
             return each.link == &link && each.callerWaits() && !each.guard && !each.adopted;
         })) {
        attempt->adopted = true;
        link.bulkhead.enter();
    }
}

std::vector<Attempt*> Simulation::requestsAt(const ServiceState& service) {
    std::vector<Attempt*> found = attempts_.select([&](const Attempt& attempt) {
        return attempt.service == &service && (attempt.stage == Attempt::Stage::Queued || attempt.holdsSlot());
    });
    std::ranges::sort(found, {}, &Attempt::sequence);
    return found;
}

} // namespace lab::engine
