#include "core/scenario/graph.h"

#include "core/scenario/path.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

namespace lab {
namespace {

template <class Item>
std::size_t indexIn(const std::vector<Item>& sorted, const Item& item) {
    return static_cast<std::size_t>(std::ranges::lower_bound(sorted, item) - sorted.begin());
}

} // namespace

Graph::Graph(const Scenario& scenario)
    : traffics(namesIn(scenario.system.traffics)), services(namesIn(scenario.system.services)) {
    const auto addRoute = [&](const std::string& caller, const Route& route) {
        for (const std::string& callee : calleesOf(route))
            links.push_back({caller, callee});
    };
    const auto addOverrides = [&](const std::vector<Override>& overrides) {
        for (const auto& [address, value] : overrides) {
            if (address.is(&Traffic::to))
                links.push_back({address.name, std::get<std::string>(value)});
            else if (const auto* route = std::get_if<Route>(&value))
                addRoute(address.is(&Traffic::routes) ? address.other : address.name, *route);
        }
    };
    for (const auto& [name, traffic] : scenario.system.traffics) {
        links.push_back({name, traffic.to});
        for (const auto& [service, route] : traffic.routes)
            addRoute(service, route);
    }
    for (const auto& [name, service] : scenario.system.services)
        addRoute(name, service.calls);
    addOverrides(scenario.after);
    for (const Change& change : scenario.changes)
        addOverrides(change.sets);
    std::ranges::sort(links);
    links.erase(std::ranges::unique(links).begin(), links.end());
}

std::size_t Graph::trafficIndex(const std::string& name) const {
    return indexIn(traffics, name);
}

std::size_t Graph::serviceIndex(const std::string& name) const {
    return indexIn(services, name);
}

std::size_t Graph::linkIndex(const Link& link) const {
    return indexIn(links, link);
}

bool Graph::hasLink(const Link& link) const {
    return std::ranges::binary_search(links, link);
}

std::vector<std::string> Graph::findCycle() const {
    std::set<std::string> cleared;
    std::vector<std::string> trail;
    const std::function<bool(const std::string&)> closesCycle = [&](const std::string& service) {
        if (cleared.contains(service))
            return false;
        const auto seen = std::ranges::find(trail, service);
        const bool closed = seen != trail.end();
        if (closed)
            trail.erase(trail.begin(), seen);
        trail.push_back(service);
        if (closed)
            return true;
        for (std::size_t at = linkIndex({service, ""}); at < links.size() && links[at].caller == service; ++at)
            if (closesCycle(links[at].callee))
                return true;
        trail.pop_back();
        cleared.insert(service);
        return false;
    };
    return std::ranges::any_of(services, closesCycle) ? trail : std::vector<std::string>();
}

std::vector<std::string> servicesReached(const System& system, const std::string& traffic) {
    std::vector<std::string> order;
    std::set<std::string> seen;
    const std::function<void(const std::string&)> visit = [&](const std::string& service) {
        if (!seen.insert(service).second)
            return;
        std::vector<std::string> callees = calleesOf(system.route(traffic, service));
        std::ranges::for_each(std::views::reverse(callees), visit);
        order.push_back(service);
    };
    visit(system.traffics.at(traffic).to);
    std::ranges::reverse(order);
    return order;
}

std::map<Link, double> crossingsPerRequest(const System& system, const std::string& traffic,
                                           const std::function<double(const Link&)>& attemptsOf) {
    std::map<Link, double> crossings;
    std::map<std::string, double> visits{{traffic, 1}};
    const auto cross = [&](const Link& link) {
        const double attempts = visits[link.caller] * (attemptsOf ? attemptsOf(link) : 1);
        crossings[link] += attempts;
        visits[link.callee] += attempts;
    };
    cross({traffic, system.traffics.at(traffic).to});
    for (const std::string& service : servicesReached(system, traffic))
        for (const std::string& callee : calleesOf(system.route(traffic, service)))
            cross({service, callee});
    return crossings;
}

std::vector<std::string> calleesOf(const Route& route) {
    std::vector<std::string> callees;
    for (const auto& step : route)
        callees.insert(callees.end(), step.begin(), step.end());
    return callees;
}

} // namespace lab
