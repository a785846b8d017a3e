#include "core/analysis/advice/proposal.h"
#include "core/analysis/advice/rules.h"
#include "core/analysis/pool_load.h"
#include "core/scenario/text.h"

#include <cmath>
#include <fmt/format.h>

namespace lab::advice {
namespace {

/// The gentlest change that keeps the pool from filling: a shorter wait if healthy calls allow it, else a bulkhead.
Override relieve(const Evidence& evidence, const PoolLoad& load, Threat threat, double threads) {
    const Time derived = evidence.derivedTimeout(load.via);
    if (evidence.system.policy(load.via).totalTimeout == never && longestAcquire(evidence.system, load.via) > derived)
        return {addressOf(evidence.system.hostsOf(load.via), &CallPolicy::acquireTimeout), derived};
    const CallPolicy& policy = evidence.system.policy(load.via);
    const Time handshake = connectTimeoutFor(*evidence.healthy, load.via, derived);
    Override shorter = threat == Threat::Silence ? Override{limitOf(evidence.system, load.via), derived}
                       : threat == Threat::HungHandshake
                           ? Override{addressOf(load.via, &CallPolicy::connectTimeout), handshake}
                           : Override{addressOf(load.via, &CallPolicy::totalTimeout), derived};
    const double heldThen =
        load.affectedRate * inSeconds(std::get<Time>(shorter.value)) * static_cast<double>(policy.retries + 1);
    const bool isShorter = std::get<Time>(shorter.value) < std::get<Time>(valueAt(evidence.system, shorter.address));
    if (isShorter && (heldThen < threads || policy.limit() == never))
        return shorter;
    const double spare = std::floor(threads - load.healthyThreads);
    if (spare >= 1 && spare < static_cast<double>(policy.bulkhead))
        return {addressOf(load.via, &CallPolicy::bulkhead), static_cast<std::int64_t>(spare)};
    const double needed = std::ceil(1.25 * (std::isinf(load.threads) ? heldThen + load.healthyThreads : load.threads));
    return {addressOf(&Service::threads, load.pool), static_cast<std::int64_t>(std::clamp(needed, 1.0, 1e6))};
}

} // namespace

void missingTimeout(const Evidence& evidence, Findings& findings) {
    for (const Link& link : evidence.links)
        if (evidence.isService(link.caller) && evidence.system.policy(link).limit() == never &&
            !evidence.isEndedByDeadline(link))
            findings.push_back(
                {evidence.system.policy(link).deferred ? note : problem,
                 link.name(),
                 fmt::format("{} has no timeout on its call to {}, whose healthy p99 is {}.", link.caller, link.callee,
                             describeDuration(evidence.healthy->replyP99(link))),
                 {{addressOf(link, &CallPolicy::readTimeout), evidence.derivedTimeout(link)}}});
}

void noConnectTimeout(const Evidence& evidence, Findings& findings) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (evidence.isService(link.caller) && policy.connectTimeout == never && policy.totalTimeout == never &&
            !policy.deferred && !evidence.isEndedByDeadline(link))
            findings.push_back({problem,
                                link.name(),
                                fmt::format("If {} is unreachable, {} holds a thread for {} on each handshake.",
                                            link.callee, link.caller, describeDuration(systemTimeout)),
                                {{addressOf(link, &CallPolicy::connectTimeout),
                                  connectTimeoutFor(*evidence.healthy, link,
                                                    policy.readTimeout == never ? evidence.derivedTimeout(link)
                                                                                : policy.readTimeout)}}});
    }
}

void unboundedWait(const Evidence& evidence, Findings& findings) {
    for (const auto& [name, service] : evidence.system.services)
        if (service.threads != unlimited && service.queue == unlimited && service.queueTimeout == never &&
            !evidence.isUnderDeadline(name))
            findings.push_back({problem,
                                name,
                                fmt::format("Any number of requests can wait for any time for the {} threads of {}{}.",
                                            service.threads, service.replicas > 1 ? "each replica of " : "", name),
                                {{addressOf(&Service::queue, name), service.threads}}});
    for (const Link& link : evidence.links)
        if (const Link hosts = evidence.system.hostsOf(link); longestAcquire(evidence.system, link) == never &&
                                                              evidence.system.policy(link).totalTimeout == never &&
                                                              !evidence.isEndedByDeadline(link))
            findings.push_back({problem,
                                hosts.name(),
                                fmt::format("{} can wait for any time for one of its {} connections to {}. A read "
                                            "timeout does not cover that wait.",
                                            hosts.caller, evidence.system.policy(hosts).connections, hosts.callee),
                                {{addressOf(hosts, &CallPolicy::acquireTimeout), evidence.derivedTimeout(link)}}});
}

void poolPressure(const Evidence& evidence, Findings& findings) {
    constexpr std::array<std::string_view, 3> troubles{"hangs", "is unreachable", "trickles its replies"};
    for (const Threat threat : {Threat::Silence, Threat::HungHandshake, Threat::Trickle})
        for (const auto& [name, load] : worstPoolLoads(evidence.system, threat)) {
            const Service& service = evidence.system.services.at(name);
            const auto threads = static_cast<double>(service.threads * service.replicas);
            if (load.threads < threads)
                continue;
            const std::string need = std::isinf(load.threads)
                                         ? "nothing ends their wait, so they take all of"
                                         : fmt::format("that takes {} threads, against", formatNumber(load.threads, 1));
            findings.push_back({threat == Threat::Silence ? problem : note,
                                name,
                                fmt::format("If {} {}, {} requests a second wait on it at {}, and {} its {}.",
                                            load.dependency, troubles.at(static_cast<std::size_t>(threat)),
                                            formatNumber(load.affectedRate, 1), name, need, threads),
                                {relieve(evidence, load, threat, threads)}});
        }
}

} // namespace lab::advice
