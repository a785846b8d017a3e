#include "core/analysis/worst_case.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

Time scaled(Time time, double factor) {
    return time == never || std::isinf(factor) ? never : toTime(std::ceil(static_cast<double>(time) * factor));
}

Time longestAttempt(const System& system, const Link& link, Threat threat) {
    const CallPolicy& policy = system.policy(link);
    const Latency& connect = system.host(link.callee).connect;
    const Time handshake =
        std::max(systemTimeout, plus(63 * second, threat == Threat::Trickle ? connect.longest() : connect.p99()));
    // Only the callee's own work timeout ends a trickle.
    const Time reading =
        plus(policy.readTimeout, threat == Threat::Trickle ? system.withHost(link.callee).workTimeout : 0);
    // Timeouts close kept connections, so under silence a pool pays for new ones.
    const Time reopening = longestAcquire(system, link) > 0 ? connect.p99() : 0;
    const Time connecting = std::min(policy.connectTimeout, threat == Threat::Silence ? reopening : handshake);
    return std::min(policy.totalTimeout, plus(longestAcquire(system, link), plus(connecting, reading)));
}

Time timeOfFallback(const CallPolicy& policy, Threat threat) {
    return policy.fallback.isNone() ? 0 : threat == Threat::Trickle ? policy.fallback.longest() : policy.fallback.p99();
}

/// A call, and then those to its fallback services.
std::vector<Link> triedInTurn(const System& system, const Link& link) {
    std::vector<Link> links{link};
    for (const std::string& fallback : system.fallbacksOf(link))
        links.push_back({link.caller, fallback});
    return links;
}

/// Whether a request there can end while one of its calls is still out.
bool mayAbandonCalls(const System& system, const std::string& name) {
    const Service service = system.withHost(name);
    const auto isParallel = [](const auto& step) { return step.size() > 1; };
    return service.cancels || service.workTimeout != never || service.budget == Budget::Enforce ||
           std::ranges::any_of(system.traffics, [&](const auto& entry) {
               return std::ranges::any_of(system.route(entry.first, name), isParallel);
           });
}

/// To a worst case, cancelling when the client leaves is the same as enforcing its deadline.
Service asItBounds(const System& system, const std::string& name) {
    Service service = system.host(name);
    if (service.cancels && service.budget == Budget::Ignore) {
        service.budget = Budget::Enforce;
        service.reserve = 0;
    }
    return service;
}

/// The longest backoff before a retry, counted from 0.
Time longestBackoff(const CallPolicy& policy, std::int64_t retry) {
    const double growth = policy.jitter == Jitter::Decorrelated ? std::pow(3, retry + 1) : std::pow(2, retry);
    return policy.backoff == 0 ? 0 : std::min(scaled(policy.backoff, growth), policy.backoffCap);
}

/// `clip_read` cuts reads short, but a backoff that began with time `left` is waited out.
Time clippedWait(const CallPolicy& policy, Time left) {
    Time elapsed = 0;
    Time longest = 0;
    for (std::int64_t retry = 0; retry < policy.retries && left > 0; ++retry) {
        const Time backoff = longestBackoff(policy, retry);
        elapsed = plus(elapsed, policy.limit());
        longest = std::max(longest, plus(std::min(elapsed, left), backoff));
        elapsed = plus(elapsed, backoff);
        if (policy.jitter == Jitter::None && backoff >= left)
            break;
    }
    return longest;
}

/// A service's own work with the scenario's slow incidents at their worst. `extent` reads a distribution's far end.
Time ownWork(const System& system, const std::string& name, Time (Latency::*extent)() const) {
    Time work = (system.services.at(name).latency.*extent)();
    double factor = 1;
    for (const auto& [incidentName, incident] : system.incidents) {
        if (!system.isHitWith(name, incident.service) || incident.kind != IncidentKind::Slow)
            continue;
        if (incident.latency.isNone())
            factor *= std::max(1.0, incident.factor);
        else
            work = std::max(work, (incident.latency.*extent)());
    }
    return scaled(work, factor);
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
        if (service_.budget == Budget::Enforce || service_.cancels)
            chain.bound = std::min(chain.bound, deadlineSent(system_, chain.traffic));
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
            if (system_.withHost(link.callee).workTimeout != never && longestAcquire(system_, link) != never)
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
        const Time bound = std::min(holdWithoutWorkTimeout(traffic, name), system_.withHost(name).workTimeout);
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

/// What a call takes once the budget has cut its `wait` to `allowed`. A fallback still runs after the cut.
Time waitWithinBudget(const System& system, const Link& first, Time allowed, Time wait) {
    Time attempts = allowed;
    Time fallback = 0;
    for (const Link& link : triedInTurn(system, first)) {
        if (system.host(link.caller).budget == Budget::ClipRead)
            attempts = std::max(attempts, clippedWait(system.policy(link), allowed));
        fallback = std::max(fallback, timeOfFallback(system.policy(link), Threat::Silence));
    }
    // `clip_read` cuts a read, and not the wait for a connection before it.
    const Time acquire = system.host(first.caller).budget == Budget::ClipRead ? longestAcquire(system, first) : 0;
    return std::min(wait, plus(plus(attempts, acquire), fallback));
}

/// The service's own work timeout ends whatever is under way.
void endAtWorkTimeout(ChainBudget& chain) {
    const Time end = chain.workTimeout;
    if (end == never)
        return;
    std::erase_if(chain.segments,
                  [&](const BudgetSegment& each) { return std::min(each.start, each.clippedStart) >= end; });
    for (BudgetSegment& segment : chain.segments) {
        segment.start = std::min(segment.start, end);
        segment.wanted = std::min(segment.wanted, end - segment.start);
        segment.allowed = std::min(segment.allowed, end - segment.clippedStart);
    }
    for (Time* total : {&chain.course, &chain.clipped, &chain.withHandshakes})
        *total = std::min(*total, end);
}

void addSegments(ChainBudget& chain, const System& system, const HealthyDay* healthy) {
    const Service service = asItBounds(system, chain.service);
    const Time received = service.budget == Budget::Ignore ? never : deadlineSent(system, chain.traffic);
    const Time callsEnd = received == never ? never : std::max<Time>(0, received - service.reserve);
    chain.course = ownWork(system, chain.service, &Latency::p99);
    chain.clipped = service.budget == Budget::Enforce ? std::min(chain.course, received) : chain.course;
    if (chain.course > 0)
        chain.segments.push_back({.name = "own work", .wanted = chain.course, .allowed = chain.clipped});
    for (const auto& step : system.route(chain.traffic, chain.service)) {
        const Time start = chain.course;
        const Time clippedStart = chain.clipped;
        std::size_t lane = 0;
        for (const std::string& callee : step) {
            const Link link{chain.service, callee};
            if (!system.policy(link).isAwaited())
                continue;
            const Time healthyP99 = healthy ? healthy->replyP99(link) : 0;
            const Time wait = longestWait(system, link, Threat::Silence);
            const Time allowed = callsEnd == never ? wait : std::clamp<Time>(callsEnd - clippedStart, 0, wait);
            // A call that only the budget ends takes what is left, and needs no more than a healthy call.
            const Time wanted = wait == never && callsEnd != never ? std::max(allowed, healthyP99) : wait;
            std::string name = callee;
            for (const std::string& fallback : system.fallbacksOf(link))
                name += ", then " + fallback;
            chain.segments.push_back({name, link, lane++, start, wanted, clippedStart, allowed, healthyP99});
            chain.course = std::max(chain.course, plus(start, wanted));
            const Time end = plus(clippedStart, waitWithinBudget(system, link, allowed, wait));
            chain.clipped = std::max(chain.clipped, service.budget == Budget::Enforce ? std::min(end, received) : end);
        }
    }
    Time slowestHandshake = 0;
    chain.withHandshakes =
        plus(ownWork(system, chain.service, &Latency::p99),
             timeOfRoute(system, chain.traffic, chain.service, [&](const Link& link) {
                 const CallPolicy& policy = system.policy(link);
                 slowestHandshake =
                     std::max(slowestHandshake, std::min({policy.connectTimeout, policy.totalTimeout, systemTimeout}));
                 return longestWait(system, link, Threat::HungHandshake);
             }));
    const Time cap = service.budget == Budget::Enforce ? received : plus(callsEnd, slowestHandshake);
    chain.withHandshakes = std::max(chain.clipped, std::min(chain.withHandshakes, cap));
}

std::vector<Nesting> nestingsOf(const System& system, const std::string& traffic) {
    struct Above {
        Address address;
        Time limit = never;
        std::size_t depth = 0;
    };
    const Address top = clientLimit(system, traffic);
    std::map<std::string, Above> above;
    for (const std::string& entry : calleesOf(system, traffic, traffic))
        above[entry] = {top, std::get<Time>(valueAt(system, top))};
    std::vector<Nesting> nestings;
    for (const std::string& caller : servicesReached(system, traffic)) {
        Above outer = above.at(caller);
        if (const Time own = system.withHost(caller).workTimeout; own < outer.limit)
            outer = {workTimeoutOf(system, caller), own, outer.depth};
        std::map<std::string, int> seen;
        for (const std::string& callee : calleesOf(system, traffic, caller)) {
            const Link link{caller, callee};
            const CallPolicy& policy = system.policy(link);
            const Above own{limitOf(system, link), policy.limit(), outer.depth + 1};
            if (seen[callee]++ == 0)
                nestings.push_back({link, outer.depth, own.address, own.limit, outer.address,
                                    policy.deferred ? never : outer.limit, system.services.at(caller).latency.p99()});
            const Above passed =
                own.limit != never || policy.deferred ? own : Above{outer.address, outer.limit, own.depth};
            if (const auto [entry, isNew] = above.emplace(callee, passed); !isNew && passed.limit < entry->second.limit)
                entry->second = passed;
        }
    }
    return nestings;
}

} // namespace

Time longestAcquire(const System& system, const Link& link) {
    const CallPolicy& betweenHosts = system.policy(system.hostsOf(link));
    return betweenHosts.connections == unlimited ? 0 : betweenHosts.acquireTimeout;
}

Time longestAttempts(const System& system, const Link& link, Threat threat) {
    const CallPolicy& policy = system.policy(link);
    const Time attempt = longestAttempt(system, link, threat);
    const Time round = plus(attempt, policy.hedgeAfter <= attempt && attempt != never ? policy.hedgeAfter : 0);
    Time total = times(round, policy.retries + 1);
    for (std::int64_t retry = 0; retry < policy.retries; ++retry)
        total = plus(total, longestBackoff(policy, retry));
    return total;
}

Time longestWait(const System& system, const Link& link, Threat threat) {
    Time total = 0;
    for (const Link& tried : triedInTurn(system, link))
        total = plus(total, plus(longestAttempts(system, tried, threat), timeOfFallback(system.policy(tried), threat)));
    return total;
}

std::map<std::string, Time> cancelledAfter(const System& system, const std::string& traffic) {
    std::map<std::string, Time> leftAfter;
    const auto passDown = [&](const std::string& caller, Time callerEnds) {
        for (const std::string& callee : calleesOf(system, traffic, caller)) {
            const CallPolicy& policy = system.policy({caller, callee});
            leftAfter[callee] =
                std::max(leftAfter[callee], std::min(policy.limit(), policy.deferred ? never : callerEnds));
        }
    };
    passDown(traffic, system.traffics.at(traffic).deadline);
    for (const std::string& name : servicesReached(system, traffic)) {
        const Service service = system.withHost(name);
        if (!service.cancels)
            leftAfter[name] = never;
        passDown(name, std::min(leftAfter[name], service.workTimeout));
    }
    return leftAfter;
}

Time deadlineSent(const System& system, const std::string& traffic) {
    const Traffic& settings = system.traffics.at(traffic);
    const CallPolicy& policy = system.policy({traffic, settings.to});
    return std::min(policy.deferred ? never : settings.deadline, policy.totalTimeout);
}

Address clientLimit(const System& system, const std::string& traffic) {
    const Traffic& settings = system.traffics.at(traffic);
    const Link link{traffic, settings.to};
    return system.policy(link).limit() < settings.deadline ? limitOf(system, link)
                                                           : addressOf(&Traffic::deadline, traffic);
}

Address limitOf(const System& system, const Link& link) {
    const CallPolicy& policy = system.policy(link);
    return addressOf(link,
                     policy.totalTimeout < policy.readTimeout ? &CallPolicy::totalTimeout : &CallPolicy::readTimeout);
}

Address workTimeoutOf(const System& system, const std::string& service) {
    return addressOf(&Service::workTimeout,
                     system.services.at(service).workTimeout == never ? system.hostOf(service) : service);
}

ChainBudget budgetOf(const System& system, const std::string& traffic, const HealthyDay* healthy) {
    const std::string& entry = system.traffics.at(traffic).to;
    ChainBudget chain{traffic, entry, asItBounds(system, entry).budget,
                      std::get<Time>(valueAt(system, clientLimit(system, traffic)))};
    chain.onlyCancels = chain.budget != system.host(entry).budget;
    chain.workTimeout = system.withHost(entry).workTimeout;
    addSegments(chain, system, healthy);
    endAtWorkTimeout(chain);
    TrueBound(system, entry).fill(chain);
    chain.nestings = nestingsOf(system, traffic);
    return chain;
}

} // namespace lab
