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
    if (threat == Threat::Trickle)
        return policy.totalTimeout;
    const Time handshake = std::max(systemTimeout, plus(63 * second, system.services.at(link.callee).connect.p99()));
    const Time connecting = threat == Threat::Silence ? 0 : std::min(policy.connectTimeout, handshake);
    return std::min(policy.totalTimeout, plus(connecting, policy.readTimeout));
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
        if (incident.service != name || incident.kind != IncidentKind::Slow)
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
        : system_(system), name_(service), service_(system.services.at(service)) {}

    void fill(ChainBudget& chain) {
        chain.bound = hold(chain.traffic);
        chain.bound =
            plus(chain.bound, because(queueWait(), fmt::format("the wait for a thread at {} has no limit", name_)));
        if (service_.budget == Budget::Enforce)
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

    Time hold(const std::string& traffic) {
        const Time calls = timeOfRoute(system_, traffic, name_, [&](const Link& link) {
            const Time wait = longestWait(system_, link, Threat::Trickle);
            if (system_.policy(link).totalTimeout != never)
                return because(wait, fmt::format("the fallback for {} has no longest time", link.callee));
            return because(wait, system_.policy(link).readTimeout == never
                                     ? fmt::format("nothing ends a call to {}", link.callee)
                                     : fmt::format("{} could trickle its reply, and every byte restarts a read timeout",
                                                   link.callee));
        });
        const Time crowd = plus(service_.threads, service_.threads == unlimited ? 0 : service_.queue);
        const double crowding = service_.contention == 0 ? 1
                                : crowd == never         ? noNumber
                                                         : 1 + service_.contention * static_cast<double>(crowd);
        Time own = scaled(ownWork(system_, name_, &Latency::longest), crowding);
        for (const auto& [incidentName, incident] : system_.incidents) {
            if (incident.service == name_ && incident.kind == IncidentKind::Hang)
                own = plus(own, incident.until == never ? never : incident.until - incident.from);
            else if (incident.service == name_ && incident.kind == IncidentKind::Trickle)
                own = plus(own, incident.latency.longest());
        }
        return plus(calls, because(own, fmt::format("the own work of {} has no longest time", name_)));
    }

    Time queueWait() {
        if (service_.threads == unlimited || service_.queue == 0)
            return 0;
        if (service_.queue == unlimited || service_.queueOrder == QueueOrder::Lifo)
            return service_.queueTimeout;
        Time longestHold = 0;
        for (const auto& [traffic, settings] : system_.traffics)
            if (std::ranges::count(servicesReached(system_, traffic), name_) > 0)
                longestHold = std::max(longestHold, hold(traffic));
        for (const auto& [incidentName, incident] : system_.incidents)
            if (incident.service == name_ && incident.kind == IncidentKind::Leak)
                longestHold = plus(longestHold, service_.idleTimeout);
        const std::int64_t turns = (service_.queue + service_.threads - 1) / service_.threads;
        return std::min(service_.queueTimeout, times(longestHold, turns));
    }

    const System& system_;
    const std::string& name_;
    const Service& service_;
    std::string reason_;
};

/// What a call takes once the budget has cut its `wait` to `allowed`. A fallback still runs after the cut.
Time waitWithinBudget(const Service& caller, const CallPolicy& policy, Time allowed, Time wait) {
    const Time attempts = caller.budget == Budget::ClipRead ? std::max(allowed, clippedWait(policy, allowed)) : allowed;
    return std::min(wait, plus(attempts, policy.fallback.isNone() ? 0 : policy.fallback.p99()));
}

void addSegments(ChainBudget& chain, const System& system, const HealthyDay* healthy) {
    const Service& service = system.services.at(chain.service);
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
            if (system.policy(link).deferred)
                continue;
            const Time healthyP99 = healthy ? healthy->replyP99(link) : 0;
            const Time wait = longestWait(system, link, Threat::Silence);
            const Time allowed = callsEnd == never ? wait : std::clamp<Time>(callsEnd - clippedStart, 0, wait);
            // A call that only the budget ends takes what is left, and needs no more than a healthy call.
            const Time wanted = wait == never && callsEnd != never ? std::max(allowed, healthyP99) : wait;
            chain.segments.push_back({callee, link, lane++, start, wanted, clippedStart, allowed, healthyP99});
            chain.course = std::max(chain.course, plus(start, wanted));
            const Time end = plus(clippedStart, waitWithinBudget(service, system.policy(link), allowed, wait));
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
    std::map<std::string, Above> above{{system.traffics.at(traffic).to, {top, std::get<Time>(valueAt(system, top))}}};
    std::vector<Nesting> nestings;
    for (const std::string& caller : servicesReached(system, traffic)) {
        const Above outer = above.at(caller);
        std::map<std::string, int> seen;
        for (const std::string& callee : calleesOf(system.route(traffic, caller))) {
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

Time longestWait(const System& system, const Link& link, Threat threat) {
    const CallPolicy& policy = system.policy(link);
    const Time attempt = longestAttempt(system, link, threat);
    const Time round = plus(attempt, policy.hedgeAfter <= attempt && attempt != never ? policy.hedgeAfter : 0);
    Time total = times(round, policy.retries + 1);
    for (std::int64_t retry = 0; retry < policy.retries; ++retry)
        total = plus(total, longestBackoff(policy, retry));
    if (policy.fallback.isNone())
        return total;
    return plus(total, threat == Threat::Trickle ? policy.fallback.longest() : policy.fallback.p99());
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

ChainBudget budgetOf(const System& system, const std::string& traffic, const HealthyDay* healthy) {
    const std::string& entry = system.traffics.at(traffic).to;
    ChainBudget chain{traffic, entry, system.services.at(entry).budget,
                      std::get<Time>(valueAt(system, clientLimit(system, traffic)))};
    addSegments(chain, system, healthy);
    TrueBound(system, entry).fill(chain);
    chain.nestings = nestingsOf(system, traffic);
    return chain;
}

} // namespace lab
