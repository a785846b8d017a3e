#pragma once

#include "core/scenario/scenario.h"

namespace lab {

/// Numbers the parts of a scenario, each list sorted by name. It holds every link of either world at any time, so
/// that one index means the same thing in Before and After.
struct Graph {
    std::vector<std::string> traffics;
    std::vector<std::string> services;
    std::vector<Link> links;

    Graph() = default;
    explicit Graph(const Scenario& scenario);
    explicit Graph(const System& system) : Graph(Scenario{system, {}, {}}) {}

    std::size_t trafficIndex(const std::string& name) const;
    std::size_t serviceIndex(const std::string& name) const;
    std::size_t linkIndex(const Link& link) const;
    bool hasLink(const Link& link) const;
    /// The services of a cycle, ending with the first again. Empty when there is none.
    std::vector<std::string> findCycle() const;
    bool operator==(const Graph&) const = default;
};

/// The services that a traffic reaches, each after all of its callers.
std::vector<std::string> servicesReached(const System& system, const std::string& traffic);
/// How often one request of the traffic crosses each link when nothing fails.
std::map<Link, double> crossingsPerRequest(const System& system, const std::string& traffic);
std::vector<std::string> calleesOf(const Route& route);

} // namespace lab
