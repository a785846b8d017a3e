#include "core/analysis/worst_case.h"

#include "core/analysis/true_bound.h"

#include <algorithm>

namespace lab {
namespace {

/// To a worst case, cancelling when the client leaves is the same as enforcing its deadline.
Service asItBounds(const System& system, const std::string& name) {
    Service service = system.host(name);
    if (service.cancels && service.budget == Budget::Ignore) {
        service.budget = Budget::Enforce;
        service.reserve = 0;
    }
    return service;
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

/// A limit on the whole visit ends whatever is under way.
void endAt(ChainBudget& chain, Time end) {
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

/// The client gives up on the entry service, and then tries each of its own fallback services.
void addClientsFallbacks(ChainBudget& chain, const System& system, const HealthyDay* healthy) {
    const Link entry{chain.traffic, chain.service};
    if (system.policy(entry).fallbackTo.empty())
        return;
    endAt(chain, longestAttempts(system, entry, Threat::Silence));
    for (const std::string& fallback : system.fallbacksOf(entry)) {
        const Link link{chain.traffic, fallback};
        ChainBudget visit{chain.traffic, fallback};
        addSegments(visit, system, healthy);
        const Time attempt =
            std::min({visit.course, system.workTimeoutAt(fallback), longestAttempt(system, link, Threat::Silence)});
        const Time wait = withRepeats(system.policy(link), attempt);
        chain.segments.push_back({"else " + fallback, link, 0, chain.course, wait, chain.clipped, wait});
        for (Time* total : {&chain.course, &chain.clipped, &chain.withHandshakes})
            *total = plus(*total, wait);
    }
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
        if (const Time own = system.workTimeoutAt(caller); own < outer.limit)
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
    const CallPolicy& policy = system.policy(link);
    return policy.limit() < settings.deadline && policy.fallbackTo.empty() ? limitOf(system, link)
                                                                           : addressOf(&Traffic::deadline, traffic);
}

Address limitOf(const System& system, const Link& link) {
    const CallPolicy& policy = system.policy(link);
    return addressOf(link,
                     policy.totalTimeout < policy.readTimeout ? &CallPolicy::totalTimeout : &CallPolicy::readTimeout);
}

Address workTimeoutOf(const System& system, const std::string& service) {
    const bool isInherited = system.services.at(service).workTimeout != system.workTimeoutAt(service);
    return addressOf(&Service::workTimeout, isInherited ? system.hostOf(service) : service);
}

ChainBudget budgetOf(const System& system, const std::string& traffic, const HealthyDay* healthy) {
    const std::string& entry = system.traffics.at(traffic).to;
    ChainBudget chain{traffic, entry, asItBounds(system, entry).budget,
                      std::get<Time>(valueAt(system, clientLimit(system, traffic)))};
    chain.onlyCancels = chain.budget != system.host(entry).budget;
    chain.workTimeout = system.workTimeoutAt(entry);
    addSegments(chain, system, healthy);
    endAt(chain, chain.workTimeout);
    addClientsFallbacks(chain, system, healthy);
    addTrueBound(chain, system);
    chain.nestings = nestingsOf(system, traffic);
    return chain;
}

} // namespace lab
