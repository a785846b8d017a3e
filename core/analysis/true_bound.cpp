#include "core/analysis/true_bound.h"

#include <fmt/format.h>

namespace lab {
namespace {

/// Whether a request there can end while one of its calls is still out.
bool mayAbandonCalls(const System& system, const std::string& name) {
    const Service service = system.withHost(name);
    const auto isParallel = [](const auto& step) { return step.size() > 1; };
    return service.cancels || service.workTimeout != never || service.budget == Budget::Enforce ||
           std::ranges::any_of(system.traffics, [&](const auto& entry) {
               return std::ranges::any_of(system.route(entry.first, name), isParallel);
           });
}

/// Works out the true bound, and remembers the first thing that has none.
class TrueBound {
public:
    TrueBound(const System& system, const std::string& service)
        : system_(system), name_(service), service_(system.host(service)) {}

    void fill(ChainBudget& chain) {
        chain.bound = hold(chain.traffic, name_);
        chain.bound =
            plus(chain.bound,
                 because(queueWait(), fmt::format("the wait for a thread at {} has no limit", system_.hostOf(name_))));
        if (service_.budget == Budget::Enforce || service_.cancels) {
            const bool isEntry = name_ == system_.traffics.at(chain.traffic).to;
            chain.bound = std::min(chain.bound, isEntry ? deadlineSent(system_, chain.traffic)
                                                        : system_.policy({chain.traffic, name_}).totalTimeout);
        }
        if (chain.bound == never)
            chain.whyUnbounded = reason_;
    }

private:
    Time because(Time time, const std::string& reason) {
        if (time == never && reason_.empty())
            reason_ = reason;
        return time;
    }

    Time waitFor(const Link& first) {
        for (const Link& link : triedInTurn(system_, first)) {
            const CallPolicy& policy = system_.policy(link);
            if (policy.hasCache() && policy.cacheCoalesce && mayAbandonCalls(system_, link.caller))
                return because(never,
                               fmt::format("a shared fetch from {} can be abandoned, and begun again", link.callee));
            if (longestAttempt(system_, link, Threat::Trickle) != never)
                continue;
            if (policy.readTimeout == never)
                return because(never, fmt::format("{} has no timeout on its call to {}", link.caller, link.callee));
            if (system_.workTimeoutAt(link.callee) != never && longestAcquire(system_, link) != never)
                return because(never,
                               fmt::format("the handshake with {} has no longest time", system_.hostOf(link.callee)));
            return because(
                never,
                longestAcquire(system_, link) == never
                    ? fmt::format("the wait for a connection to {} has no limit", system_.hostOf(link.callee))
                    : fmt::format("{} could trickle its reply, and every byte restarts a read timeout", link.callee));
        }
        return because(longestWait(system_, first, Threat::Trickle),
                       fmt::format("the fallback for {} has no longest time", first.callee));
    }

    /// How long a request to the service, or to another part of its host, can keep a thread.
    Time hold(const std::string& traffic, const std::string& name) {
        const std::string reasonSoFar = reason_;
        const Time bound = std::min(holdWithoutWorkTimeout(traffic, name), system_.workTimeoutAt(name));
        if (bound != never)
            reason_ = reasonSoFar;
        return bound;
    }

    Time holdWithoutWorkTimeout(const std::string& traffic, const std::string& name) {
        const Time calls = timeOfRoute(system_, traffic, name, [&](const Link& link) { return waitFor(link); });
        const Time crowd = plus(service_.threads, service_.threads == unlimited ? 0 : service_.queue);
        const double crowding = service_.contention == 0 ? 1
                                : crowd == never         ? noNumber
                                                         : 1 + service_.contention * static_cast<double>(crowd);
        Time own = scaled(ownWork(system_, name, &Latency::longest), crowding);
        for (const auto& [incidentName, incident] : system_.incidents) {
            if (system_.isHitWith(name, incident.service) && incident.kind == IncidentKind::Hang)
                own = plus(own, incident.until == never ? never : incident.until - incident.from);
            else if (system_.isHitWith(name, incident.service) && incident.kind == IncidentKind::Trickle)
                own = plus(own, incident.latency.longest());
        }
        return plus(calls, because(own, fmt::format("the own work of {} has no longest time", name)));
    }

    Time queueWait() {
        if (service_.threads == unlimited || service_.queue == 0)
            return 0;
        if (service_.queue == unlimited || service_.queueOrder == QueueOrder::Lifo)
            return service_.queueTimeout;
        Time longestHold = 0;
        for (const auto& [traffic, settings] : system_.traffics)
            for (const std::string& name : servicesReached(system_, traffic))
                if (system_.hostOf(name) == system_.hostOf(name_))
                    longestHold = std::max(longestHold, hold(traffic, name));
        for (const auto& [incidentName, incident] : system_.incidents)
            if (system_.hostOf(incident.service) == system_.hostOf(name_) && incident.kind == IncidentKind::Leak)
                longestHold = plus(longestHold, service_.leakTimeout);
        const std::int64_t turns = (service_.queue + service_.threads - 1) / service_.threads;
        return std::min(service_.queueTimeout, times(longestHold, turns));
    }

    const System& system_;
    const std::string& name_;
    const Service& service_;
    std::string reason_;
};

/// The client's own call adds its wait for a connection, its handshakes, retries and fallbacks, up to its deadline.
void addClientsCall(ChainBudget& chain, const System& system) {
    const Link entry{chain.traffic, chain.service};
    if (chain.bound == never || system.policy(entry).deferred)
        return;
    const Time atEntry = chain.bound;
    Time total = 0;
    std::string reason = "nothing bounds the client's own call";
    for (const Link& link : triedInTurn(system, entry)) {
        ChainBudget visit{.traffic = chain.traffic, .service = link.callee, .bound = atEntry};
        if (link != entry)
            TrueBound(system, link.callee).fill(visit);
        chain.bound = std::max(chain.bound, visit.bound);
        const bool mayBeLost = std::ranges::any_of(system.incidents, [&](const auto& each) {
            return system.isHitWith(link.callee, each.second.service) &&
                   (each.second.kind == IncidentKind::Unreachable || each.second.kind == IncidentKind::LostReply);
        });
        const CallPolicy& policy = system.policy(link);
        const Time connecting = std::min(policy.connectTimeout, system.host(link.callee).connect.longest());
        const Time answered = mayBeLost ? never : plus(plus(longestAcquire(system, link), connecting), visit.bound);
        const Time attempt = std::min(answered, longestAttempt(system, link, Threat::Trickle));
        total = plus(total, plus(withRepeats(policy, attempt), timeOfFallback(policy, Threat::Trickle)));
        if (attempt == never && longestAcquire(system, link) == never)
            reason = fmt::format("the wait for a connection to {} has no limit", system.hostOf(link.callee));
        else if (visit.bound == never)
            reason = visit.whyUnbounded;
    }
    chain.bound = std::max(chain.bound, std::min(total, system.traffics.at(chain.traffic).deadline));
    if (chain.bound == never)
        chain.whyUnbounded = reason;
}

} // namespace

void addTrueBound(ChainBudget& chain, const System& system) {
    TrueBound(system, chain.service).fill(chain);
    addClientsCall(chain, system);
}

} // namespace lab
