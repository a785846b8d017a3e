#include "core/advice/measures.h"

#include "core/scenario/text.h"

#include <fmt/format.h>
#include <ranges>

namespace lab::advice {
namespace {

using Kind = Measure::Kind;

/// Those of services that a request waits for, to this one itself.
std::vector<Link> callsTo(const Evidence& evidence, const std::string& service) {
    std::vector<Link> links = evidence.linksInto(service);
    std::erase_if(links, [&](const Link& link) { return link.callee != service || !evidence.isService(link.caller); });
    return links;
}

Measure timeoutAt(const Evidence& evidence, const std::string& service,
                  const std::function<Time(const Link&)>& limitFor) {
    Measure measure{Kind::Timeout, service, {}, {}};
    for (const Link& link : callsTo(evidence, service)) {
        const CallPolicy& policy = evidence.system.policy(link);
        const Time limit = limitFor(link);
        if (!evidence.isAwaited(link))
            continue;
        measure.settings = measure.settings + Remedy{{addressOf(link, &CallPolicy::totalTimeout), limit}} +
                           safeguardsFor(evidence, link);
        measure.purpose = fmt::format("Gives up on {}, whose healthy p99 is {}{}.", service,
                                      describeDuration(evidence.day->slowestTrafficsP99(link)),
                                      evidence.system.services.at(service).writes
                                          ? ", and leaves the write pending, to be looked up by its key"
                                      : policy.isOptional ? ", and goes on without it"
                                                          : "");
    }
    return measure;
}

Measures timeoutsAt(const Evidence& evidence, const std::string& service) {
    Measures measures;
    for (int generosity = 0; generosity < generosities; ++generosity)
        measures.push_back(
            timeoutAt(evidence, service, [&](const Link& link) { return timeoutFor(evidence, link, generosity); }));
    return measures;
}

Measure retriesAt(const Evidence& evidence, const std::string& service, std::int64_t retries) {
    Measure measure{Kind::Retries, service, {}, fmt::format("Tries {} again when a call to it fails.", service)};
    for (const Link& link : evidence.linksInto(service))
        if (link.callee == service && evidence.isService(link.caller))
            measure.settings =
                measure.settings + retriesOn(evidence, link, evidence.isAwaited(link) ? retries : 2 * retries + 2);
    return measure;
}

/// A bulkhead is sized by the nearest pool that the call holds a thread of.
std::string poolAbove(const Evidence& evidence, const Link& link) {
    const auto hasPool = [&](const std::string& name) {
        return evidence.isService(name) && evidence.system.host(name).threads != unlimited;
    };
    if (evidence.system.hostOf(link.callee) != link.callee && hasPool(link.callee))
        return link.callee;
    if (hasPool(link.caller))
        return link.caller;
    const std::vector<Link> way = evidence.linksAbove(link.caller);
    for (const Link& above : std::views::reverse(way))
        if (hasPool(above.caller))
            return above.caller;
    return "";
}

Measures bulkheadsAt(const Evidence& evidence, const std::string& service) {
    Measures measures;
    for (const Link& link : callsTo(evidence, service)) {
        const std::string pool = evidence.isAwaited(link) ? poolAbove(evidence, link) : "";
        const std::vector<std::int64_t> sizes = bulkheadsWithin(std::min(
            pool.empty() ? unlimited : threadsOf(evidence.system, pool), sharedConnectionsOf(evidence.system, link)));
        measures.resize(
            std::max(measures.size(), sizes.size()),
            {Kind::Bulkhead, service, {}, fmt::format("Caps the calls that can be stuck on {} at once.", service)});
        for (std::size_t index = 0; index < sizes.size(); ++index)
            measures[index].settings.push_back({addressOf(link, &CallPolicy::bulkhead), sizes[index]});
    }
    return measures;
}

/// Turns a request away at the door, before it has written anything.
Measures clientBulkheadsAt(const Evidence& evidence, const std::string& service) {
    Measures measures;
    std::vector<Link> doors = evidence.linksInto(service);
    std::erase_if(doors, [&](const Link& link) { return evidence.isService(link.caller) || link.callee != service; });
    if (evidence.graph.traffics.size() > 1 && doors.size() <= 4)
        for (const Link& door : doors)
            for (const std::int64_t size : bulkheadsWithin(threadsOf(evidence.system, service)))
                measures.push_back({Kind::ClientBulkhead,
                                    service,
                                    {{addressOf(door, &CallPolicy::bulkhead), size}},
                                    fmt::format("Keeps {} from taking every thread of {}.", door.caller, service)});
    return measures;
}

Measures queuesAt(const Evidence& evidence, const std::string& service) {
    Measures measures;
    const std::vector<Link> calls = evidence.linksInto(service);
    if (evidence.system.hostOf(service) != service ||
        std::ranges::any_of(calls, [&](const Link& link) { return !evidence.isAwaited(link); }))
        return measures;
    for (int generosity = 0; generosity < 2; ++generosity) {
        Measure measure{Kind::Queue, service, {}, fmt::format("Limits the wait for {}.", service)};
        Time longest = 0;
        for (const Link& link : calls)
            longest = std::max(longest, timeoutFor(evidence, link, generosity));
        if (const Service& settings = evidence.system.services.at(service);
            settings.threads != unlimited && longest < settings.queueTimeout)
            measure.settings.push_back({addressOf(&Service::queueTimeout, service), longest});
        for (const Link& link : calls)
            if (longest < longestAcquire(evidence.system, link))
                measure.settings =
                    measure.settings +
                    Remedy{{addressOf(evidence.system.hostsOf(link), &CallPolicy::acquireTimeout), longest}};
        measures.push_back(std::move(measure));
    }
    return measures;
}

Measures workTimeoutsAt(const Evidence& evidence, const std::string& service) {
    Measures measures;
    for (int generosity = 0; generosity < 3; ++generosity)
        measures.push_back({Kind::WorkTimeout, service, workTimeoutOn(evidence, service, generosity),
                            fmt::format("{} stops its own work, which frees the thread too.", service)});
    return measures;
}

Measure deadlineAt(const Evidence& evidence, const std::string& service) {
    const bool isAwaited =
        std::ranges::any_of(evidence.linksInto(service), [&](const Link& link) { return evidence.isAwaited(link); });
    return {Kind::Deadline, service,
            isAwaited && evidence.system.hostOf(service) == service ? enforcedAt(evidence, service) : Remedy(),
            fmt::format("{} stops at the deadline that it is given, and passes it on.", service)};
}

} // namespace

Measures measuresAt(const Evidence& evidence, Kind kind, const std::string& service) {
    switch (kind) {
    case Kind::Timeout:
        return timeoutsAt(evidence, service);
    case Kind::Retries:
        return {retriesAt(evidence, service, 2), retriesAt(evidence, service, 4)};
    case Kind::Bulkhead:
        return bulkheadsAt(evidence, service);
    case Kind::ClientBulkhead:
        return clientBulkheadsAt(evidence, service);
    case Kind::Queue:
        return queuesAt(evidence, service);
    case Kind::WorkTimeout:
        return workTimeoutsAt(evidence, service);
    case Kind::Deadline:
        return {deadlineAt(evidence, service)};
    case Kind::Breaker:
    case Kind::Mend:
        break;
    }
    Measure breaker{
        Kind::Breaker, service, {}, fmt::format("Stops calling {} for a while once most calls to it fail.", service)};
    for (const Link& link : callsTo(evidence, service))
        if (evidence.isAwaited(link) && !evidence.system.policy(link).hasBreaker())
            breaker.settings = breaker.settings + breakerOn(link);
    return {breaker};
}

std::vector<std::vector<Measures>> measuresEverywhere(const Evidence& evidence) {
    std::vector<Link> calls;
    std::ranges::copy_if(evidence.links, std::back_inserter(calls),
                         [&](const Link& link) { return evidence.isService(link.caller) && evidence.isAwaited(link); });
    Measures deadlines;
    Measures retries;
    std::vector<Measures> timeouts(3);
    const std::array limits{layeredLimits(evidence, calls, 1), layeredLimits(evidence, calls, 2),
                            layeredLimits(evidence, calls, generosities - 1)};
    for (const std::string& service : evidence.graph.services) {
        deadlines.push_back(deadlineAt(evidence, service));
        if (evidence.linksBelow(service).empty())
            retries.push_back(retriesAt(evidence, service, 2));
        for (std::size_t index = 0; index < timeouts.size(); ++index)
            timeouts[index].push_back(timeoutAt(evidence, service, [&](const Link& link) {
                return limits.at(index).contains(link)
                           ? std::min(limits.at(index).at(link), evidence.system.policy(link).totalTimeout)
                           : never;
            }));
    }
    return {{deadlines}, timeouts, {retries}};
}

} // namespace lab::advice
