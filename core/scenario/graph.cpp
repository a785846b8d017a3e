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

std::vector<std::string> routedCalleesOf(const System& system, const std::string& traffic, const std::string& caller) {
    return caller == traffic ? std::vector{system.traffics.at(traffic).to} : calleesOf(system.route(traffic, caller));
}

/// Adds the call to each fallback service that any of these calls ever has. They stay sorted.
void addFallbacks(std::vector<Link>& links, const Scenario& scenario) {
    std::multimap<Link, std::string> fallbacks;
    for (const auto& [link, policy] : scenario.system.calls)
        if (!policy.fallbackTo.empty())
            fallbacks.emplace(link, policy.fallbackTo);
    const auto collect = [&](const std::vector<Override>& overrides) {
        for (const auto& [address, value] : overrides)
            if (address.is(&CallPolicy::fallbackTo) && value != noneOf(*address.setting))
                fallbacks.emplace(Link{address.name, address.other}, std::get<std::string>(value));
    };
    collect(scenario.after);
    for (const Change& change : scenario.changes)
        collect(change.sets);
    if (fallbacks.empty())
        return;
    std::set<Link> all(links.begin(), links.end());
    for (std::size_t index = 0; index < links.size(); ++index)
        for (auto [entry, end] = fallbacks.equal_range(links[index]); entry != end; ++entry)
            if (const Link added{entry->first.caller, entry->second}; all.insert(added).second)
                links.push_back(added);
    links.assign(all.begin(), all.end());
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
    addFallbacks(links, scenario);
    for (const auto& [name, service] : scenario.system.services)
        if (!service.partOf.empty())
            hostsOfParts[name] = service.partOf;
    for (const Link& link : links)
        if (hostsOfParts.contains(link.caller) || hostsOfParts.contains(link.callee))
            hostLinks.insert({hostOf(link.caller), hostOf(link.callee)});
}

const std::string& Graph::hostOf(const std::string& name) const {
    const auto part = hostsOfParts.find(name);
    return part == hostsOfParts.end() ? name : part->second;
}

bool Graph::hasCallFor(const Address& address) const {
    const Link link{address.name, address.other};
    if (!address.has(Trait::BetweenHosts))
        return hasLink(link);
    return hostLinks.contains(link) ||
           (hasLink(link) && !hostsOfParts.contains(link.caller) && !hostsOfParts.contains(link.callee));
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

std::vector<std::string> calleesOf(const System& system, const std::string& traffic, const std::string& caller) {
    std::vector<std::string> callees;
    for (const std::string& callee : routedCalleesOf(system, traffic, caller)) {
        callees.push_back(callee);
        std::ranges::move(system.fallbacksOf({caller, callee}), std::back_inserter(callees));
    }
    return callees;
}

bool isOnlyAFallback(const System& system, const Link& link) {
    bool standsIn = false;
    for (auto call = system.calls.lower_bound({link.caller, ""});
         call != system.calls.end() && call->first.caller == link.caller; ++call)
        standsIn = standsIn || call->second.fallbackTo == link.callee;
    return standsIn && std::ranges::none_of(system.traffics, [&](const auto& entry) {
               return (entry.first == link.caller || system.services.contains(link.caller)) &&
                      std::ranges::count(routedCalleesOf(system, entry.first, link.caller), link.callee) > 0;
           });
}

bool needs(const System& system, const std::string& traffic, const std::string& victim) {
    return std::ranges::any_of(servicesReached(system, traffic),
                               [&](const std::string& service) { return system.isHitWith(service, victim); });
}

std::vector<std::string> servicesReached(const System& system, const std::string& traffic) {
    std::vector<std::string> order;
    std::set<std::string> seen;
    const std::function<void(const std::string&)> visit = [&](const std::string& service) {
        if (!seen.insert(service).second)
            return;
        std::vector<std::string> callees = calleesOf(system, traffic, service);
        std::ranges::for_each(std::views::reverse(callees), visit);
        order.push_back(service);
    };
    visit(traffic);
    order.pop_back();
    std::ranges::reverse(order);
    return order;
}

std::map<Link, double> crossingsPerRequest(const System& system, const std::string& traffic,
                                           const std::function<double(const Link&)>& attemptsOf, double fallingBack) {
    std::map<Link, double> crossings;
    std::map<std::string, double> visits{{traffic, 1}};
    const auto cross = [&](const Link& link, double calls) {
        const double attempts = calls * (attemptsOf ? attemptsOf(link) : 1);
        crossings[link] += attempts;
        visits[link.callee] += attempts;
    };
    const auto crossFrom = [&](const std::string& caller) {
        for (const std::string& callee : routedCalleesOf(system, traffic, caller)) {
            const double calls = visits[caller] * system.policy({caller, callee}).share;
            cross({caller, callee}, calls);
            for (const std::string& fallback : system.fallbacksOf({caller, callee}))
                cross({caller, fallback}, calls * fallingBack);
        }
    };
    crossFrom(traffic);
    std::ranges::for_each(servicesReached(system, traffic), crossFrom);
    return crossings;
}

std::vector<std::string> calleesOf(const Route& route) {
    std::vector<std::string> callees;
    for (const auto& step : route)
        callees.insert(callees.end(), step.begin(), step.end());
    return callees;
}

} // namespace lab
