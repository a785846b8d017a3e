#pragma once

#include "core/scenario/scenario.h"

#include <algorithm>
#include <functional>
#include <set>

namespace lab {

/// Numbers the parts of a scenario, each list sorted by name. It holds every link of either world at any time, so
/// that one index means the same thing in Before and After.
struct Graph {
    std::vector<std::string> traffics;
    std::vector<std::string> services;
    std::vector<Link> links;
    std::map<std::string, std::string> hostsOfParts;
    std::set<Link> hostLinks; ///< Between the hosts of each link that has a part at either end.

    Graph() = default;
    explicit Graph(const Scenario& scenario);
    explicit Graph(const System& system) : Graph(Scenario{system, {}, {}}) {}

    std::size_t trafficIndex(const std::string& name) const;
    std::size_t serviceIndex(const std::string& name) const;
    std::size_t linkIndex(const Link& link) const;
    bool hasLink(const Link& link) const;
    const std::string& hostOf(const std::string& name) const;
    /// Whether this setting of a call has any call to act on.
    bool hasCallFor(const Address& address) const;
    /// The services of a cycle, ending with the first again. Empty when there is none.
    std::vector<std::string> findCycle() const;
    bool operator==(const Graph&) const = default;
};

/// Those that a service, or the traffic itself, may call for that traffic: each of its route, then that one's
/// fallbacks.
std::vector<std::string> calleesOf(const System& system, const std::string& traffic, const std::string& caller);
/// No route makes this call, and it stands in for one that fails.
bool isOnlyAFallback(const System& system, const Link& link);
/// Whether an incident on this service can hit the traffic's requests.
bool needs(const System& system, const std::string& traffic, const std::string& victim);
/// The services that a traffic may reach, each after all of its callers.
std::vector<std::string> servicesReached(const System& system, const std::string& traffic);
/// How often one request of the traffic crosses each link when nothing fails, or else when each call makes `attemptsOf`
/// attempts, and this share of calls goes on to its fallback service.
std::map<Link, double> crossingsPerRequest(const System& system, const std::string& traffic,
                                           const std::function<double(const Link&)>& attemptsOf = {},
                                           double fallingBack = 0);
std::vector<std::string> calleesOf(const Route& route);

/// The time that a route's calls take, one step after another. Nothing waits for a deferred one.
template <class TimeOfCall>
Time timeOfRoute(const System& system, const std::string& traffic, const std::string& service, TimeOfCall timeOfCall) {
    Time total = 0;
    for (const auto& step : system.route(traffic, service)) {
        Time slowest = 0;
        for (const std::string& callee : step)
            if (const Link link{service, callee}; system.policy(link).isAwaited())
                slowest = std::max(slowest, timeOfCall(link));
        total = plus(total, slowest);
    }
    return total;
}

} // namespace lab
