#include "core/engine/limits/workload.h"

#include "core/scenario/graph.h"
#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <cmath>
#include <fmt/format.h>
#include <numeric>

namespace lab {
namespace {

double totalOf(const std::map<Link, double>& crossings) {
    return std::accumulate(crossings.begin(), crossings.end(), 0.0,
                           [](double sum, const auto& entry) { return sum + entry.second; });
}

/// The requests at work in entry services, just before `time`. It counts only where nothing can turn one away or cut it
/// short.
double requestsAtWork(const World& world, Time time) {
    const System& system = world.system;
    const auto isLater = [&](Time moment) { return moment >= time; };
    if (!std::ranges::all_of(world.changes, isLater, &Change::at) ||
        !std::ranges::all_of(system.incidents, isLater, [](const auto& entry) { return entry.second.from; }))
        return 0;
    double requests = 0;
    for (const auto& [name, traffic] : system.traffics) {
        const Service entry = system.withHost(traffic.to);
        if (entry.threads == unlimited && entry.rateLimit == noNumber && entry.workTimeout == never &&
            traffic.deadline == never && system.withHosts({name, traffic.to}) == CallPolicy() &&
            entry.latency.shape == Latency::Shape::Fixed)
            requests += expectedRequests(system, name, {time - entry.latency.low, time});
    }
    return requests;
}

bool maySpareItsCalls(const Service& service) {
    return service.rateLimit != noNumber || service.threads != unlimited || service.errorRate > 0 ||
           service.workTimeout != never || service.cancels;
}

/// Leaves out whatever lies beyond a cache, or beyond anything that turns requests away or ends them early.
double sureAttemptsPerRequest(const System& system, const std::string& traffic) {
    const auto attemptsOf = [&](const Link& link) {
        const CallPolicy policy = system.withHosts(link);
        const bool spared = (link.caller != traffic && maySpareItsCalls(system.withHost(link.caller))) ||
                            policy.hasCache() || policy.hasBreaker() || policy.bulkhead != unlimited ||
                            policy.connections != unlimited;
        return spared ? 0.0 : 1.0;
    };
    return std::max(1.0, totalOf(crossingsPerRequest(system, traffic, attemptsOf)));
}

double attemptsOver(const World& world, double (*perRequest)(const System&, const std::string&)) {
    double attempts = 0;
    System system = world.system;
    std::map<std::string, Time> countedUntil;
    const auto count = [&](const std::string& traffic, Time until) {
        if (const double requests = expectedRequests(system, traffic, {countedUntil[traffic], until}); requests > 0)
            attempts += requests * perRequest(system, traffic);
        countedUntil[traffic] = until;
    };
    for (const Change& change : world.changes)
        for (const Override& set : change.sets) {
            if (set.address.setting->section() == Section::Traffic)
                count(set.address.name, change.at);
            assign(system, set.address, set.value);
        }
    for (const auto& entry : system.traffics)
        count(entry.first, never);
    return attempts;
}

std::string about(double count) {
    return count < 1e15 ? "about " + formatCount(std::llround(roundedToDigits(count, 3)))
                        : fmt::format("about {:.3g}", count);
}

} // namespace

double expectedRequests(const System& system, const std::string& name, TimeRange stretch) {
    const Traffic& traffic = system.traffics.at(name);
    if (traffic.users != unlimited)
        return 0;
    const Time end = std::min(traffic.until, system.duration);
    const auto requestsWithin = [&](TimeRange window) {
        const Time from = std::max({stretch.from, window.from, traffic.start});
        const Time until = std::min({stretch.until, window.until, end});
        if (until <= from)
            return 0.0;
        if (traffic.rampTo == noNumber)
            return inSeconds(until - from) * traffic.requestRate();
        const double along = inSeconds(std::midpoint(from, until) - traffic.start) / inSeconds(end - traffic.start);
        return inSeconds(until - from) *
               std::lerp(traffic.requestRate(), traffic.rampTo * static_cast<double>(traffic.batch), along);
    };
    double requests = requestsWithin({});
    for (const auto& [incidentName, incident] : system.incidents)
        if (incident.kind == IncidentKind::Surge && incident.traffic == name)
            requests += (incident.factor - 1) * requestsWithin(incident.window());
    return std::max(0.0, requests);
}

double attemptsPerRequest(const System& system, const std::string& traffic) {
    return totalOf(crossingsPerRequest(system, traffic));
}

double mostAttemptsPerRequest(const System& system, const std::string& traffic) {
    return totalOf(crossingsPerRequest(
        system, traffic,
        [&](const Link& link) {
            const CallPolicy& policy = system.policy(link);
            return static_cast<double>(policy.retries + 1) * (policy.hedgeAfter == never ? 1 : 2);
        },
        1));
}

double expectedAttempts(const World& world) {
    return attemptsOver(world, attemptsPerRequest);
}

std::int64_t mostUsers(const World& world) {
    std::int64_t total = 0;
    for (const auto& [name, traffic] : world.system.traffics) {
        std::int64_t most = traffic.users == unlimited ? 0 : traffic.users;
        for (const Change& change : world.changes)
            for (const auto& [address, value] : change.sets)
                if (address.is(&Traffic::users) && address.name == name && value != Value(unlimited))
                    most = std::max(most, std::get<std::int64_t>(value));
        total += most;
    }
    return total;
}

void requireWithinLimits(const World& world) {
    if (const std::int64_t users = mostUsers(world); users > limits::users)
        throw InputError(fmt::format(
            "the traffics have {} users in all, past the limit of {}; for a large crowd, give its rate instead",
            formatCount(users), formatCount(limits::users)));
    if (const double attempts = attemptsOver(world, sureAttemptsPerRequest); attempts > limits::attempts)
        throw InputError(fmt::format("the run needs {} attempts, past the limit of {}; shorten it or lower its traffic",
                                     about(attempts), formatCount(limits::attempts)));
    if (const double atOnce = requestsAtWork(world, world.system.duration); atOnce > limits::inFlight)
        throw InputError(fmt::format(
            "the run needs {} attempts in flight at once, past the limit of {}; lower its traffic or its latency",
            about(atOnce), formatCount(limits::inFlight)));
}

} // namespace lab
