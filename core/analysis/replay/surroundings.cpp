#include "core/analysis/replay/surroundings.h"

#include "core/analysis/worst_case.h"

namespace lab {
namespace {

/// Marks the services that need this one, itself among them.
std::vector<bool> thoseThatNeed(std::size_t service, const std::vector<std::vector<std::size_t>>& callers) {
    std::vector<bool> needs(callers.size());
    for (std::vector<std::size_t> next{service}; !next.empty();) {
        const std::size_t callee = next.back();
        next.pop_back();
        if (!needs[callee])
            next.insert(next.end(), callers[callee].begin(), callers[callee].end());
        needs[callee] = true;
    }
    return needs;
}

/// Those that a host or any of its parts makes for this traffic.
std::vector<Link> callsFrom(const System& system, const std::string& traffic, const std::string& host) {
    std::vector<Link> calls;
    for (const std::string& caller : servicesReached(system, traffic))
        if (system.hostOf(caller) == host)
            for (const std::string& callee : calleesOf(system, traffic, caller))
                calls.push_back({caller, callee});
    return calls;
}

/// Whether this limit is one that a bar on the call can run into.
bool canStop(const Address& limit, const Link& link, const System& system) {
    if (limit.is(&Traffic::deadline))
        return limit.name == link.caller;
    if (limit.setting->section() != Section::Call || limit != callAddress(system, link, *limit.setting))
        return false;
    // A read timeout never starts on a call that cannot connect.
    const bool isUnreachable = std::ranges::any_of(system.incidents, [&](const auto& entry) {
        return system.isHitWith(link.callee, entry.second.service) && entry.second.kind == IncidentKind::Unreachable;
    });
    return limit.isAnyOf({&CallPolicy::readTimeout, &CallPolicy::totalTimeout, &CallPolicy::acquireTimeout}) ||
           (limit.is(&CallPolicy::connectTimeout) && isUnreachable);
}

void addIncidents(Surroundings& around, const System& system, const Graph& graph) {
    std::vector<std::vector<std::size_t>> callers(graph.services.size());
    for (const Link& link : graph.links)
        if (system.services.contains(link.caller))
            callers[graph.serviceIndex(link.callee)].push_back(graph.serviceIndex(link.caller));
    for (const auto& [part, host] : graph.hostsOfParts)
        callers[graph.serviceIndex(host)].push_back(graph.serviceIndex(part));
    for (const auto& [name, incident] : system.incidents) {
        if (incident.kind == IncidentKind::Surge)
            continue;
        const std::vector<bool> needs = thoseThatNeed(graph.serviceIndex(incident.service), callers);
        for (Surroundings::Dependency& dependency : around.dependencies)
            if (needs[graph.serviceIndex(graph.links[dependency.link].callee)])
                dependency.incidents.push_back(name);
    }
}

/// The ways in to the pool. While one of a host's parts is in trouble, only the ways to that part.
std::vector<Link> linksInto(const System& after, const Graph& graph, const Surroundings& around, Time now) {
    std::vector<Link> links;
    std::ranges::copy_if(graph.links, std::back_inserter(links), [&](const Link& link) {
        return link.callee != around.host && after.hostOf(link.callee) == around.host &&
               std::ranges::any_of(after.incidents, [&](const auto& entry) {
                   return entry.second.service == link.callee && entry.second.window().contains(now);
               });
    });
    if (links.empty())
        for (const Surroundings::Visitor& visitor : around.visitors)
            links.push_back(graph.links[visitor.link]);
    return links;
}

} // namespace

const Surroundings::Dependency* Surroundings::dependencyOver(std::size_t link) const {
    const auto found = std::ranges::find(dependencies, link, &Dependency::link);
    return found == dependencies.end() ? nullptr : &*found;
}

Surroundings surroundingsOf(const Scenario& scenario, const Graph& graph, std::size_t service) {
    const std::string& pool = graph.services[service];
    const System atStart = scenario.world(Side::After).system;
    const System after = scenario.finalAfter();
    Surroundings around{pool};
    const auto addOnce = [](std::vector<std::size_t>& list, std::size_t item) {
        if (list.empty() || list.back() != item)
            list.push_back(item);
    };
    std::map<std::size_t, std::size_t> placeOfLink;
    for (std::size_t traffic = 0; traffic < graph.traffics.size(); ++traffic)
        for (const System* system : {&scenario.system, &atStart, &after}) {
            if (system == &atStart && scenario.changes.empty())
                continue;
            const std::string& name = graph.traffics[traffic];
            const std::map<Link, double> crossings = crossingsPerRequest(*system, name);
            const auto into = std::ranges::find(crossings, pool, [&](const auto& entry) -> const std::string& {
                return graph.hostOf(entry.first.callee);
            });
            if (into == crossings.end())
                continue;
            if (around.visitors.empty() || around.visitors.back().traffic != traffic)
                around.visitors.push_back({traffic, graph.linkIndex(into->first)});
            for (const Link& call : callsFrom(*system, name, pool)) {
                const std::size_t link = graph.linkIndex(call);
                if (placeOfLink.emplace(link, around.dependencies.size()).second)
                    around.dependencies.push_back({link});
                addOnce(around.dependencies[placeOfLink[link]].traffics, traffic);
            }
        }
    for (const Link& link : graph.links)
        if (graph.hostOf(link.callee) == pool && graph.hostOf(link.caller) != pool &&
            after.services.contains(link.caller) && std::ranges::count(around.callers, link.caller) == 0)
            around.callers.push_back(link.caller);
    addIncidents(around, scenario.system, graph);
    return around;
}

std::optional<Address> wallOf(const System& after, const Graph& graph, const Surroundings& around,
                              const std::vector<Address>& preferred, Time now) {
    std::vector<Link> links;
    std::vector<Surroundings::Dependency> dependencies = around.dependencies;
    std::ranges::stable_partition(dependencies, [](const auto& dependency) { return !dependency.incidents.empty(); });
    std::erase_if(dependencies,
                  [&](const auto& dependency) { return after.policy(graph.links[dependency.link]).deferred; });
    const auto isWell = [&](const Surroundings::Dependency& dependency) {
        return std::ranges::none_of(dependency.incidents, [&](const std::string& name) {
            return after.incidents.at(name).window().contains(now);
        });
    };
    if (!std::ranges::all_of(dependencies, isWell))
        std::erase_if(dependencies, isWell);
    std::ranges::transform(dependencies, std::back_inserter(links),
                           [&](const auto& dependency) { return graph.links[dependency.link]; });
    if (links.empty())
        links = linksInto(after, graph, around, now);
    for (const Address& address : preferred) {
        if (address.is(&Service::workTimeout) && after.hostOf(address.name) == around.host &&
            (!dependencies.empty() ||
             std::ranges::any_of(links, [&](const Link& link) { return after.isHitWith(link.callee, address.name); })))
            return workTimeoutOf(after, address.name);
        if (std::ranges::any_of(links, [&](const Link& link) { return canStop(address, link, after); }))
            return address;
    }
    // Of the limits on a service that calls nothing, only its own frees its threads.
    for (const Link& link : links)
        if (dependencies.empty() && after.workTimeoutAt(link.callee) != never)
            return workTimeoutOf(after, link.callee);
    if (links.empty())
        return std::nullopt;
    return after.traffics.contains(links[0].caller) ? clientLimit(after, links[0].caller) : limitOf(after, links[0]);
}

} // namespace lab
