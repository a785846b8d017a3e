#include "core/advice/remedies.h"

#include "core/scenario/text.h"

#include <cmath>

namespace lab::advice {
namespace {

Time handshakeP99(const Evidence& evidence, const Link& link) {
    const LinkTally* tally = evidence.day->find(link);
    return tally ? tally->samples().handshakes.percentile(p99).value_or(0) : 0;
}

} // namespace

Remedy operator+(Remedy first, const Remedy& later) {
    for (const Override& set : later)
        if (const auto same = std::ranges::find(first, set.address, &Override::address); same != first.end())
            *same = set;
        else
            first.push_back(set);
    return first;
}

Remedies worthTrying(const System& system, const Remedies& remedies) {
    Remedies kept;
    for (Remedy remedy : remedies) {
        std::erase_if(remedy, [&](const Override& set) { return valueAt(system, set.address) == set.value; });
        if (!remedy.empty() && std::ranges::count(kept, remedy) == 0)
            kept.push_back(std::move(remedy));
    }
    return kept;
}

Time longestUsefulAt(const Evidence& evidence, const std::string& service) {
    Time deadline = 0;
    for (std::size_t traffic = 0; traffic < evidence.graph.traffics.size(); ++traffic)
        if (evidence.trials.plan().needs(traffic, service))
            deadline = std::max(deadline, deadlineSent(evidence.system, evidence.graph.traffics[traffic]));
    const bool isJob =
        std::ranges::none_of(evidence.linksInto(service), [&](const Link& link) { return evidence.isAwaited(link); });
    return isJob ? never : std::min(25 * second, roundedDuration(deadline / 10 * 8, 2));
}

Time timeoutFor(const Evidence& evidence, const Link& link, int generosity) {
    // Real calls meet pauses that the model has not, so nothing under 10 ms is offered.
    const Time twice = std::max(10 * millisecond, twiceP99(evidence.day->slowestTrafficsP99(link)));
    const LinkTally* tally = evidence.day->find(link);
    const Time slowest = tally ? tally->samples().totals.percentile(p100).value_or(0) : 0;
    const Time sparing = std::max(times(twice, 3) / 2, scaled(slowest, 1.1));
    const Time wanted = generosity == generosities - 1
                            ? std::max(sparing, scaled(evidence.slowestInIncident(link.callee), 1.1))
                            : scaled(sparing, std::pow(3, generosity - 1));
    return generosity == 0 ? twice
                           : std::max(twice, std::min(tidyTimeout(wanted), longestUsefulAt(evidence, link.callee)));
}

Time connectTimeoutFor(const Evidence& evidence, const Link& link, Time readTimeout) {
    return std::max(tidyTimeout(times(handshakeP99(evidence, link), 3)), std::min(second, readTimeout));
}

Time marginAbove(Time limit, Time callerWork) {
    return std::max(std::min(comfortableMargin, limit / 2), times(callerWork, 2));
}

std::map<Link, Time> layeredLimits(const Evidence& evidence, const std::vector<Link>& links, int generosity) {
    std::map<Link, Time> limits;
    for (const Link& link : links)
        limits[link] = 0;
    const std::function<Time(const Link&)> limitOn = [&](const Link& link) {
        if (limits.at(link) > 0)
            return limits.at(link);
        Time limit = timeoutFor(evidence, link, generosity);
        const Time work = evidence.system.services.at(link.callee).latency.p99();
        for (auto inner = limits.lower_bound({link.callee, ""});
             inner != limits.end() && inner->first.caller == link.callee; ++inner)
            if (const CallPolicy& policy = evidence.system.policy(inner->first); !policy.deferred) {
                const Time wait = withRepeats(policy, limitOn(inner->first));
                // Rounding up forgives 2 %, which must not come out of the margin.
                limit = std::max(limit, tidyTimeout(scaled(plus(wait, marginAbove(wait, work)), 1.021)));
            }
        return limits[link] = limit;
    };
    std::ranges::for_each(links, limitOn);
    return limits;
}

Remedy keysFor(const Evidence& evidence, const Link& link) {
    std::vector<Link> reached = evidence.linksBelow(link.callee);
    reached.push_back(link);
    Remedy keys;
    for (const Link& each : reached)
        if (evidence.system.services.at(each.callee).writes)
            keys.push_back({addressOf(each, &CallPolicy::idempotencyKey), true});
    return keys;
}

Remedy retriesOn(const Evidence& evidence, const Link& link, std::int64_t retries) {
    Remedy remedy{{addressOf(link, &CallPolicy::retries), retries},
                  {addressOf(link, &CallPolicy::backoff),
                   evidence.isAwaited(link)
                       ? std::min(100 * millisecond, tidyTimeout(evidence.day->replyP99(link) / 10))
                       : second},
                  {addressOf(link, &CallPolicy::jitter), choice(Jitter::Full)}};
    // A job that runs out of tokens is lost, and its long backoff already keeps the load down.
    if (evidence.isAwaited(link))
        remedy = remedy + Remedy{{addressOf(link, &CallPolicy::retryTokens), std::int64_t{100}},
                                 {addressOf(link, &CallPolicy::retryRefill), 0.5}};
    return remedy + keysFor(evidence, link);
}

Remedy safeguardsFor(const Evidence& evidence, const Link& link) {
    const CallPolicy& policy = evidence.system.policy(link);
    if (!evidence.isAwaited(link))
        return policy.retries > 0 ? Remedy() : retriesOn(evidence, link, 10);
    if (evidence.system.services.at(link.callee).writes)
        return {{addressOf(link, &CallPolicy::idempotencyKey), true},
                {addressOf(link, &CallPolicy::reconcileAfter),
                 policy.reconcileAfter == never ? 30 * second : policy.reconcileAfter}};
    if (policy.isOptional && policy.fallback.isNone())
        return {{addressOf(link, &CallPolicy::fallback), Latency::fixed(0)}};
    return {};
}

Remedy withLimit(const Evidence& evidence, const Link& link, Time limit) {
    const Remedy remedy{{limitOf(evidence.system, link), limit}};
    return limit < evidence.system.policy(link).limit() ? remedy + safeguardsFor(evidence, link) : remedy;
}

Remedy withLimits(const Evidence& evidence, const std::map<Link, Time>& limits) {
    Remedy remedy;
    for (const auto& [link, limit] : limits)
        remedy = std::move(remedy) + withLimit(evidence, link, limit);
    return remedy;
}

Remedy workTimeoutOn(const Evidence& evidence, const std::string& service, int generosity) {
    Time limit = 0;
    for (const Link& link : evidence.linksInto(service)) {
        if (!evidence.isAwaited(link))
            return {};
        limit = std::max(limit, timeoutFor(evidence, link, generosity));
    }
    if (limit == 0 || limit >= evidence.system.workTimeoutAt(service) ||
        evidence.system.host(service).threads == unlimited)
        return {};
    return {{addressOf(&Service::workTimeout, service), limit}};
}

Remedy breakerOn(const Link& link) {
    return {{addressOf(link, &CallPolicy::breakerWindow), std::int64_t{20}},
            {addressOf(link, &CallPolicy::breakerThreshold), 0.9}};
}

Remedy enforcedAt(const Evidence& evidence, const std::string& service) {
    const System& system = evidence.system;
    const std::string& host = system.hostOf(service);
    Remedy remedy{{addressOf(&Service::budget, host), choice(Budget::Enforce)}};
    Time deadline = never;
    for (std::size_t traffic = 0; traffic < evidence.graph.traffics.size(); ++traffic)
        if (evidence.trials.plan().needs(traffic, host))
            deadline = std::min(deadline, deadlineSent(system, evidence.graph.traffics[traffic]));
    const bool canDegrade = std::ranges::any_of(evidence.links, [&](const Link& link) {
        const CallPolicy& policy = system.policy(link);
        return system.hostOf(link.caller) == host &&
               (policy.isOptional || !policy.fallback.isNone() || system.services.at(link.callee).writes);
    });
    if (canDegrade && deadline != never && system.services.at(host).reserve == 0)
        remedy.push_back({addressOf(&Service::reserve, host), tidyTimeout(deadline / 20)});
    return remedy;
}

Remedy enforcedAlong(const Evidence& evidence, const std::vector<Link>& links) {
    Remedy remedy;
    for (const Link& link : links)
        if (evidence.isAwaited(link))
            remedy = std::move(remedy) + enforcedAt(evidence, link.callee);
    return remedy;
}

std::int64_t threadsOf(const System& system, const std::string& service) {
    return times(system.host(service).threads, system.host(service).replicas);
}

std::int64_t sharedConnectionsOf(const System& system, const Link& link) {
    const Link hosts = system.hostsOf(link);
    return hosts == link ? unlimited : system.policy(hosts).connections;
}

std::vector<std::int64_t> bulkheadsWithin(std::int64_t pool) {
    std::vector<std::int64_t> sizes;
    if (pool != unlimited)
        for (const double share : {0.75, 0.6, 0.4, 0.25})
            if (const std::int64_t size =
                    std::llround(roundedToDigits(std::floor(share * static_cast<double>(pool)), 2));
                size > 0 && size <= 1'000'000 && std::ranges::count(sizes, size) == 0)
                sizes.push_back(size);
    return sizes;
}

} // namespace lab::advice
