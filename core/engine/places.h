#pragma once

#include "core/engine/defences/balancer.h"
#include "core/engine/defences/defence.h"
#include "core/engine/defences/rate_limit.h"
#include "core/engine/record/run.h"

#include <boost/container/small_vector.hpp>
#include <deque>

// What stays put in a run: its traffics, its services, and the links between them.

namespace lab::engine {

class Connections;

struct LinkState {
    const CallPlan* plan = nullptr;
    ServiceState* callee = nullptr;
    Connections* connections = nullptr; ///< Null while each attempt opens its own.
    std::int64_t attemptsInFlight = 0;
    std::uint16_t index = 0;
    LinkTally tally;
    DefenceChain defences;
};

/// The threads and queue of one replica.
struct ThreadPool {
    ServiceState* host = nullptr;
    std::uint16_t replica = 0;
    bool draining = false;
    std::int64_t busy = 0;
    std::int64_t leaked = 0; ///< Of those that are busy.
    List<Attempt, Waiters, true> queue{};
    Time fullSince = never;
    Time queueSince = 0;

    std::int64_t queued() const { return std::ssize(queue); }
    std::int64_t load() const { return busy + queued(); }
};

struct ServiceState {
    const ServicePlan* plan = nullptr;
    ServiceState* host = nullptr;                               ///< Itself, unless it is a part.
    ThreadPool* onlyPool = nullptr;                             ///< Its host's, while that has one replica.
    std::vector<const IncidentPlan*> incidents;                 ///< Those that are on now, its host's among them.
    boost::container::small_vector<const RouteStep*, 8> routes; ///< By traffic.
    std::vector<ThreadPool*> pools;                             ///< By replica. A part has none.
    Balancer balancer;
    ServiceTally tally;
    RateLimit rateLimit;
    std::vector<ServiceState*> parts;
    std::uint16_t index = 0;
};

struct TrafficState {
    const Traffic* settings = nullptr;
    TrafficTally tally;
    RouteStep entry;
    std::uint16_t index = 0;
    std::int64_t sent = 0;
    std::int64_t usersTurnedAway = 0;
    Time end = 0;
    Time rampFrom = 0;
    double surge = 1;
    double meanGap = 0;
    std::optional<Traffic> paced; ///< The settings that the waiting arrivals were timed with.
    Sampler think{Latency::none()};
    Source stream;
    std::deque<Source> users;
};

} // namespace lab::engine
