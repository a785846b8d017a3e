#pragma once

#include "core/engine/defences/connections.h"
#include "core/engine/defences/idempotency.h"
#include "core/engine/kernel/event_queue.h"
#include "core/engine/limits/watchdog.h"
#include "core/engine/record/recorder.h"

#include <functional>

namespace lab::engine {

/// Everything in one run in progress. The rules, in rules.h, act on it.
struct Simulation {
    Simulation(const World& world, const Graph& ofWorld, const RunOptions& options, SupervisedRun& supervised)
        : graph(ofWorld), system(world.system), traffics(graph.traffics.size()), services(graph.services.size()),
          links(graph.links.size()), recorder(options, system.duration), watchdog(*this, supervised),
          stopsAtBacklog(options.stopsAtBacklog) {}

    Time now = 0;
    Time lastTimeoutAt = never;
    std::uint32_t sequence = 0; ///< Numbers calls, attempts and timers as they are made, to settle ties.

    // What is due before the clock moves: first the answers, then the follow-ups, each in the order that they came.
    Awaited* firstAnswer = nullptr;
    Awaited** lastAnswer = &firstAnswer;
    std::vector<std::function<void()>> followUps;

    const Graph& graph;
    System system; ///< As the timed changes have left it.
    std::vector<TrafficState> traffics;
    std::vector<ServiceState> services;
    std::vector<LinkState> links;
    std::deque<ThreadPool> threadPools;
    std::map<Link, Connections> connections; ///< By the call between two hosts.
    std::map<std::string, const IncidentPlan*> incidents;

    // Every version, since work in flight may still use any.
    std::deque<CallPlan> callPlans;
    std::deque<ServicePlan> servicePlans;
    std::deque<IncidentPlan> incidentPlans;
    std::deque<std::vector<RouteStep>> routes;

    Arena<UserRequest> users;
    Arena<Call> calls;
    Arena<Attempt> attempts;
    Arena<Commits> commits;

    Recorder recorder;
    Watchdog watchdog;
    bool stopsAtBacklog;
    bool stoppedEarly = false;

    EventQueue alarms;
    EventQueue arrivals; ///< Apart, since they come last at any instant.
};

} // namespace lab::engine
