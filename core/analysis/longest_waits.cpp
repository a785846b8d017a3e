#include "core/analysis/longest_waits.h"

#include <algorithm>
#include <cmath>

namespace lab {

Time scaled(Time time, double factor) {
    return time == never || std::isinf(factor) ? never : toTime(std::ceil(static_cast<double>(time) * factor));
}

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

Time longestAcquire(const System& system, const Link& link) {
    const CallPolicy& betweenHosts = system.policy(system.hostsOf(link));
    return betweenHosts.connections == unlimited ? 0 : betweenHosts.acquireTimeout;
}

Time longestAttempt(const System& system, const Link& link, Threat threat) {
    const CallPolicy& policy = system.policy(link);
    const Latency& connect = system.host(link.callee).connect;
    const Time handshake =
        std::max(systemTimeout, plus(63 * second, threat == Threat::Trickle ? connect.longest() : connect.p99()));
    // Only the callee's own work timeout ends a trickle.
    const Time reading = plus(policy.readTimeout, threat == Threat::Trickle ? system.workTimeoutAt(link.callee) : 0);
    // Timeouts close kept connections, so under silence a pool pays for new ones.
    const Time reopening = longestAcquire(system, link) > 0 ? connect.p99() : 0;
    const Time connecting = std::min(policy.connectTimeout, threat == Threat::Silence ? reopening : handshake);
    return std::min(policy.totalTimeout, plus(longestAcquire(system, link), plus(connecting, reading)));
}

Time longestBackoff(const CallPolicy& policy, std::int64_t retry) {
    const double growth = policy.jitter == Jitter::Decorrelated ? std::pow(3, retry + 1) : std::pow(2, retry);
    return policy.backoff == 0 ? 0 : std::min(scaled(policy.backoff, growth), policy.backoffCap);
}

Time withRepeats(const CallPolicy& policy, Time attempt) {
    const Time round = plus(attempt, policy.hedgeAfter <= attempt && attempt != never ? policy.hedgeAfter : 0);
    Time total = times(round, policy.retries + 1);
    for (std::int64_t retry = 0; retry < policy.retries; ++retry)
        total = plus(total, longestBackoff(policy, retry));
    return total;
}

Time longestAttempts(const System& system, const Link& link, Threat threat) {
    return withRepeats(system.policy(link), longestAttempt(system, link, threat));
}

Time timeOfFallback(const CallPolicy& policy, Threat threat) {
    return policy.fallback.isNone() ? 0 : threat == Threat::Trickle ? policy.fallback.longest() : policy.fallback.p99();
}

std::vector<Link> triedInTurn(const System& system, const Link& link) {
    std::vector<Link> links{link};
    for (const std::string& fallback : system.fallbacksOf(link))
        links.push_back({link.caller, fallback});
    return links;
}

Time longestWait(const System& system, const Link& link, Threat threat) {
    Time total = 0;
    for (const Link& tried : triedInTurn(system, link))
        total = plus(total, plus(longestAttempts(system, tried, threat), timeOfFallback(system.policy(tried), threat)));
    return total;
}

} // namespace lab
