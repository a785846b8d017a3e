#include "core/analysis/effect.h"

#include "core/analysis/worst_case.h"
#include "core/scenario/validation.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace lab {
namespace {

bool hasIncident(const System& system, const std::string& service, IncidentKind kind) {
    return std::ranges::any_of(system.incidents, [&](const auto& entry) {
        return (system.isHitWith(service, entry.second.service) || system.isHitWith(entry.second.service, service)) &&
               entry.second.kind == kind;
    });
}

std::string whyCallInert(const System& system, const Address& address) {
    const CallPolicy& policy = system.policy({address.name, address.other});
    const Setting* onOff = groupSwitch(Section::Call, address.setting->group());
    if (onOff && onOff != address.setting && valueAt(system, address.sibling(onOff->field.name)) == noneOf(*onOff))
        return fmt::format("No effect until {} is set.", onOff->label);
    if (policy.retries == 0 && (address.isAnyOf({&CallPolicy::backoff, &CallPolicy::backoffCap, &CallPolicy::jitter}) ||
                                onOff == &settingOf(&CallPolicy::retryTokens)))
        return "No effect without retries.";
    if (policy.backoff == 0 && address.isAnyOf({&CallPolicy::backoffCap, &CallPolicy::jitter}))
        return "No effect without a backoff.";
    if (address.isAnyOf({&CallPolicy::share, &CallPolicy::deferred}) &&
        isOnlyAFallback(system, {address.name, address.other}))
        return "No effect on a call to a fallback service.";
    if (policy.connections == unlimited && address.isAnyOf({&CallPolicy::acquireTimeout, &CallPolicy::connectionIdle}))
        return "No effect without a pool of connections.";
    const Service callee = system.withHost(address.other);
    if (address.is(&CallPolicy::breakerPerReplica) && callee.replicas == 1)
        return fmt::format("No effect: {} has one replica.", address.other);
    if (address.is(&CallPolicy::idempotencyKey) && !callee.writes)
        return fmt::format("No effect: {} does not write.", address.other);
    if (address.is(&CallPolicy::connectTimeout) && callee.connect.longest() == 0 &&
        !hasIncident(system, address.other, IncidentKind::Unreachable))
        return fmt::format("Idle unless {} is unreachable.", address.other);
    if (policy.deferred && address.isAnyOf({&CallPolicy::fallback, &CallPolicy::reconcileAfter}))
        return "No effect: nobody waits for a deferred call.";
    return "";
}

std::string whyServiceInert(const System& system, const Address& address) {
    const Service& service = system.services.at(address.name);
    const auto isItsPart = [&](const auto& entry) { return entry.second.partOf == address.name; };
    if (address.has(Trait::OfPart) && !address.isAnyOf({&Service::workTimeout, &Service::partOf}) &&
        std::ranges::any_of(system.services, isItsPart)) {
        const Graph graph(system);
        if (std::ranges::count(graph.links, address.name, &Link::callee) == 0)
            return "No effect: only its parts are called. Set theirs.";
    }
    if (service.threads == unlimited &&
        address.isAnyOf({&Service::queue, &Service::queueOrder, &Service::queueTimeout}))
        return "No effect without a limit on threads.";
    if (service.queue == 0 && address.isAnyOf({&Service::queueOrder, &Service::queueTimeout}))
        return "No effect without a queue.";
    if (address.is(&Service::reserve) && service.budget == Budget::Ignore)
        return "No effect while the budget is ignore.";
    if (address.is(&Service::balance) && service.replicas == 1)
        return "No effect with one replica.";
    if (address.is(&Service::keepalive) && std::ranges::none_of(system.calls, [&](const auto& entry) {
            return entry.first.callee == address.name && entry.second.connections != unlimited;
        }))
        return "No effect until a caller keeps connections.";
    if (address.is(&Service::leakTimeout) && !hasIncident(system, address.name, IncidentKind::Leak))
        return "No effect here: nothing leaks.";
    const bool anyDeadline =
        std::ranges::any_of(system.traffics, [](const auto& entry) { return entry.second.deadline != never; }) ||
        std::ranges::any_of(system.calls, [](const auto& entry) { return entry.second.totalTimeout != never; });
    if (address.isAnyOf({&Service::budget, &Service::reserve}) && !anyDeadline)
        return "No effect until there is a deadline.";
    return "";
}

std::string whyIncidentInert(const System& system, const Address& address) {
    const Incident& incident = system.incidents.at(address.name);
    const auto service = system.services.find(incident.service);
    if (!address.is(&Incident::replica) || incident.replica == unlimited || service == system.services.end() ||
        incident.replica <= system.host(incident.service).replicas)
        return "";
    return fmt::format("It hits nothing: {} has only {}.", incident.service, system.host(incident.service).replicas);
}

/// The service whose threads are most in demand on a healthy day, if there is too much demand for them.
std::optional<std::string> overloadedServiceOf(const System& system) {
    std::map<std::string, double> loads;
    for (const auto& [name, traffic] : system.traffics)
        for (const auto& [link, crossings] : crossingsPerRequest(system, name))
            if (const Service callee = system.withHost(link.callee); callee.threads != unlimited)
                loads[system.hostOf(link.callee)] += traffic.peakRequestRate() * crossings *
                                                     inSeconds(callee.latency.typical()) /
                                                     static_cast<double>(times(callee.threads, callee.replicas));
    const auto most = std::ranges::max_element(loads, {}, [](const auto& entry) { return entry.second; });
    return most == loads.end() || most->second < 0.8 ? std::nullopt : std::optional(most->first);
}

/// The defence that meets an incident first, at the busiest call that it strikes.
std::optional<Address> defenceAgainst(const Incident& incident, const System& after, const Graph& graph) {
    if (incident.kind == IncidentKind::Surge)
        return addressOf(&Service::rateLimit, after.hostOf(after.traffics.at(incident.traffic).to));
    if (incident.kind == IncidentKind::Leak)
        return addressOf(&Service::leakTimeout, after.hostOf(incident.service));
    std::map<Link, double> rates;
    for (const auto& [name, traffic] : after.traffics)
        for (const auto& [link, crossings] : crossingsPerRequest(after, name))
            if (after.isHitWith(link.callee, incident.service) && graph.hasLink(link))
                rates[link] += crossings * traffic.peakRequestRate();
    const auto busiest = std::ranges::max_element(
        rates, {}, [&](const auto& entry) { return std::pair(!after.policy(entry.first).deferred, entry.second); });
    if (busiest == rates.end())
        return std::nullopt;
    const Link& link = busiest->first;
    switch (incident.kind) {
    case IncidentKind::Unreachable:
        // No connect timer runs on a kept connection.
        return longestAcquire(after, link) > 0 ? limitOf(after, link) : addressOf(link, &CallPolicy::connectTimeout);
    case IncidentKind::Trickle:
        return addressOf(link, &CallPolicy::totalTimeout);
    case IncidentKind::Refused:
    case IncidentKind::Errors:
        return addressOf(link, &CallPolicy::retries);
    case IncidentKind::Flush:
        return addressOf(link, &CallPolicy::bulkhead);
    default:
        return limitOf(after, link);
    }
}

/// The deadline of the busiest traffic that an incident strikes.
std::optional<Address> deadlineUnder(const Incident& incident, const System& system) {
    std::optional<Address> deadline;
    double most = -1;
    for (const auto& [name, traffic] : system.traffics)
        if (traffic.peakRequestRate() > most && (name == incident.traffic || needs(system, name, incident.service))) {
            most = traffic.peakRequestRate();
            deadline = addressOf(&Traffic::deadline, name);
        }
    return deadline;
}

/// Of a work timeout or an acquire timeout, either of which a host's parts can share.
bool firesAnywhere(const Address& address, const Run& run, const Graph& graph) {
    for (std::size_t index = 0; index < graph.links.size(); ++index) {
        const Link& link = graph.links[index];
        const std::string& host = graph.hostOf(link.callee);
        if (address.is(&Service::workTimeout) ? (link.callee == address.name || host == address.name) &&
                                                    run.services[graph.serviceIndex(link.callee)].workTimeouts > 0
                                              : graph.hostOf(link.caller) == address.name && host == address.other &&
                                                    run.links[index].acquireTimeouts() > 0)
            return true;
    }
    return false;
}

Address severityOf(const std::string& name, const Incident& incident) {
    if (!incident.latency.isNone())
        return addressOf(&Incident::latency, name);
    if (incident.factor != noNumber)
        return addressOf(&Incident::factor, name);
    return incident.kind == IncidentKind::Flush ? addressOf(&Incident::from, name) : addressOf(&Incident::share, name);
}

} // namespace

std::string whyInert(const System& system, const Address& address) {
    if (address.has(Trait::ChangesNoRun))
        return "It changes no run. Advice and Protect read it.";
    if (address.setting->section() == Section::Call)
        return whyCallInert(system, address);
    if (address.setting->section() == Section::Incident)
        return whyIncidentInert(system, address);
    if (address.setting->section() != Section::Service)
        return "";
    const bool replaced =
        address.is(&Service::latency) && std::ranges::any_of(system.incidents, [&](const auto& entry) {
            const Incident& incident = entry.second;
            return incident.service == address.name && incident.kind == IncidentKind::Slow &&
                   !incident.latency.isNone() && incident.from == 0 && incident.until == never && incident.share == 1 &&
                   incident.replica == unlimited;
        });
    return replaced ? "The incident replaces it. Try Healthy day." : whyServiceInert(system, address);
}

std::string whyIdle(const System& system, const Address& address, const Run& run, const Graph& graph) {
    if (address.is(&Service::workTimeout))
        if (const Time limit = system.workTimeoutAt(address.name);
            limit != system.services.at(address.name).workTimeout)
            return fmt::format("With none of its own, it has {}'s {}.", system.hostOf(address.name),
                               describeDuration(limit));
    if (!address.setting->isScalar() || valueAt(system, address) == noneOf(*address.setting))
        return "";
    if (address.is(&Traffic::deadline)) {
        const Traffic& traffic = system.traffics.at(address.name);
        if (run.traffics[graph.trafficIndex(address.name)].count(Outcome::Timeout) == 0)
            return "No request takes this long.";
        if (run.links[graph.linkIndex({address.name, traffic.to})].timeouts() == 0)
            return "A timeout fires first in this run.";
        if (system.host(traffic.to).budget == Budget::Ignore && !system.host(traffic.to).cancels &&
            !system.route(address.name, traffic.to).empty())
            return fmt::format("Frees only the client: {} ignores it.", traffic.to);
    }
    if (address.is(&Service::workTimeout) && !firesAnywhere(address, run, graph))
        return "It never fires in this run.";
    if (address.is(&CallPolicy::acquireTimeout) && !firesAnywhere(address, run, graph))
        return "It never fires in this run.";
    if (const Link link{address.name, address.other};
        address.setting->section() == Section::Call && graph.hasLink(link)) {
        const LinkTally& tally = run.links[graph.linkIndex(link)];
        if (address.isAnyOf({&CallPolicy::readTimeout, &CallPolicy::totalTimeout}) &&
            tally.timeouts() == tally.clipped() + tally.acquireTimeouts())
            return tally.clipped() > 0 ? "The deadline fires first in this run." : "It never fires in this run.";
        if (address.is(&CallPolicy::breakerWindow) && tally.breakerOpenings == 0)
            return "The breaker never opens in this run.";
        if (address.is(&CallPolicy::bulkhead) && tally.count(CallEvent::BulkheadRefusal) == 0)
            return "It is never full in this run.";
    }
    return "";
}

bool isRelevant(const System& system, const Address& address) {
    if (address.setting->section() == Section::Traffic) {
        const Traffic& traffic = system.traffics.at(address.name);
        return address.is(&Traffic::think) ? traffic.users != unlimited
                                           : !address.is(&Traffic::rampTo) || traffic.rate != noNumber;
    }
    if (address.setting->section() == Section::Service)
        return address.has(Trait::OfPart) || system.hostOf(address.name) == address.name;
    if (address.setting->section() != Section::Incident)
        return !address.is(&CallPolicy::share) || system.services.contains(address.name);
    const IncidentKind kind = system.incidents.at(address.name).kind;
    if (kind == IncidentKind::Surge)
        return address.isAnyOf(
            {&Incident::kind, &Incident::traffic, &Incident::factor, &Incident::from, &Incident::until});
    if (kind == IncidentKind::Flush)
        return address.isAnyOf({&Incident::kind, &Incident::service, &Incident::from});
    if (address.isAnyOf({&Incident::latency, &Incident::factor, &Incident::gap}))
        return kind == IncidentKind::Slow ? !address.is(&Incident::gap)
                                          : kind == IncidentKind::Trickle && !address.is(&Incident::factor);
    return !address.is(&Incident::traffic);
}

std::vector<std::string> lostBetween(const Scenario& old, const Scenario& revised) {
    const System after = old.finalAfter();
    const System revisedAfter = revised.finalAfter();
    const Graph graph(revised);
    std::vector<std::string> lost;
    for (const Address& address : everySettingOf(old.system, Graph(old))) {
        const auto wasSet = [&](const System& system) {
            return valueAt(system, address) != defaultOf(*address.setting);
        };
        if (address.is(&Incident::replica) && whyInert(after, address).empty() &&
            !whyInert(revisedAfter, address).empty())
            lost.push_back(fmt::format("the replica that {} hits", address.name));
        else if (whyMisplaced(graph, address) && (wasSet(old.system) || wasSet(after)))
            lost.push_back(labelOf(address));
    }
    return lost;
}

std::vector<Address> naturalSliders(const Scenario& scenario) {
    const System& system = scenario.system;
    const System after = scenario.finalAfter();
    const Graph graph(scenario);
    std::vector<Address> sliders;
    const auto addUpTo = [&](std::size_t most, const std::optional<Address>& address) {
        if (address && sliders.size() < most && std::ranges::count(sliders, *address) == 0)
            sliders.push_back(*address);
    };
    for (const auto& [name, incident] : system.incidents)
        if (sliders.size() < 2)
            addUpTo(2, defenceAgainst(incident, after, graph));
    if (!system.incidents.empty()) {
        const auto& [name, incident] = *system.incidents.begin();
        addUpTo(4, deadlineUnder(incident, system));
        addUpTo(4, severityOf(name, incident));
    }
    // A connect timeout is usually idle, so it takes a place only if one is left.
    for (const bool connects : {false, true})
        for (const Override& set : scenario.after)
            if (set.address.is(&CallPolicy::connectTimeout) == connects)
                addUpTo(3, set.address);
    for (const auto& [hosts, policy] : after.calls)
        if (system.incidents.empty() && policy.connections != unlimited)
            for (const Address& address :
                 {addressOf(hosts, &CallPolicy::connections), addressOf(hosts, &CallPolicy::acquireTimeout)})
                addUpTo(3, address);
    if (const auto overloaded = system.incidents.empty() ? overloadedServiceOf(system) : std::nullopt)
        for (const auto size : {&Service::queue, &Service::threads})
            addUpTo(3, addressOf(size, *overloaded));
    for (const Link& link : graph.links)
        if (system.services.contains(link.caller) || graph.links.size() < 3)
            addUpTo(3, system.services.contains(link.caller) ? addressOf(link, &CallPolicy::readTimeout)
                                                             : clientLimit(after, link.caller));
    return sliders;
}

std::vector<Address> slidersInTrial(const Scenario& staged, const std::string& service,
                                    const std::vector<Address>& authors) {
    std::vector<Address> sliders = naturalSliders(staged);
    for (const Address& address : std::views::reverse(authors))
        if ((address.other == service || address.name == service) && std::ranges::count(sliders, address) == 0)
            sliders.insert(sliders.begin() + (sliders.empty() ? 0 : 1), address);
    std::erase_if(sliders, [](const Address& address) { return address.setting->section() == Section::Incident; });
    sliders.resize(std::min<std::size_t>(3, sliders.size()));
    return sliders;
}

std::vector<Address> settingsOf(const System& system, Section section, const std::string& name,
                                const std::string& other) {
    std::vector<Address> addresses;
    for (const Setting& setting : settings()) {
        if (setting.section() != section)
            continue;
        if (!setting.is(&Traffic::routes)) {
            if (const Address address = callAddress(system, {name, other}, setting); isRelevant(system, address))
                addresses.push_back(address);
            continue;
        }
        for (const std::string& service : servicesReached(system, name))
            if (service == system.traffics.at(name).to || !system.route(name, service).empty() ||
                !system.services.at(service).calls.empty())
                addresses.push_back({&setting, name, service});
    }
    return addresses;
}

std::vector<Address> everySettingOf(const System& system, const Graph& graph) {
    std::vector<Address> addresses;
    const auto add = [&](Section section, const std::string& name, const std::string& other) {
        std::ranges::copy(settingsOf(system, section, name, other), std::back_inserter(addresses));
    };
    for (const Link& link : graph.links)
        add(Section::Call, link.caller, link.callee);
    // Calls between the same two hosts share their connections.
    std::set<std::tuple<const Setting*, std::string, std::string>> listed;
    std::erase_if(addresses, [&](const Address& each) {
        return each.has(Trait::BetweenHosts) && !listed.emplace(each.setting, each.name, each.other).second;
    });
    for (const std::string& name : graph.services)
        add(Section::Service, name, "");
    for (const std::string& name : graph.traffics)
        add(Section::Traffic, name, "");
    for (const auto& entry : system.incidents)
        add(Section::Incident, entry.first, "");
    add(Section::Run, "", "");
    return addresses;
}

} // namespace lab
