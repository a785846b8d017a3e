#pragma once

#include "core/engine/arena.h"
#include "core/engine/look_ahead.h"
#include "core/engine/recorder.h"
#include "core/engine/watchdog.h"

namespace lab::engine {

/// One run in progress. Each group of members below has a file of its own.
///
/// Work flows down the call graph by plain calls, so steps that take no time never touch the event queue. Answers
/// flow back up through a line that is emptied after each event, so no function is re-entered for the same request.
class Simulation {
public:
    Simulation(const World& world, const Graph& graph, const RunOptions& options, SupervisedRun& supervised);
    Run run();

private:
    // simulation.cpp: the clock.
    void runUntil(Time end);
    std::uint64_t countStep(Sleeper::Kind kind, const UserRequest& request);
    void keepHouse();
    void stopArrivalsAtBacklog();
    void countUnfinished();

    // changes.cpp: settings become plans, at the start and at each timed change.
    struct Moment {
        Time at;
        const Change* change; ///< Null for the edge of an incident's window.
    };
    void planAll(const World& world);
    void planTraffic(TrafficState& traffic);
    void planService(ServiceState& service);
    void planRoutes(ServiceState& service);
    RouteStep stepOver(const Link& link, std::uint64_t callsBefore, bool nextIsParallel);
    void planLink(LinkState& link);
    void planIncidents();
    void reach(const Moment& moment);
    void apply(const Override& set);
    void restart(ServiceState& service);
    void adoptAttempts(LinkState& link);
    std::vector<Attempt*> requestsAt(const ServiceState& service);

    // arrivals.cpp: traffic.
    void pace(TrafficState& traffic);
    void scheduleStream(TrafficState& traffic, Key luck);
    void scheduleSource(Source& source, Time at);
    void wake(Source& source);
    void deliverBetweenRequests();
    void think(Source& user);
    void rethink(Source& user);
    void join(Source& user);
    void answerUser(UserRequest& request, Outcome outcome);

    // calls.cpp: calls down, answers up.
    void makeCall(const Caller& caller, const RouteStep& step, Key parentKey, Call** inFlight);
    void lineUp(Call& call);
    void deliverAnswers();
    void deliver(Call& call);
    void abandon(Call& call);
    void release(UserRequest& request);
    void countOrphans(UserRequest& request);

    // guards.cpp: one call, through its defences.
    void startGuard(const Caller& caller, const RouteStep& step, Key parentKey, Call** inFlight);
    void tryRound(Guard& guard);
    bool admit(Guard& guard);
    void sendCopy(Guard& guard, bool hedge);
    void attemptEnded(Guard& guard, const Attempt& attempt);
    void conclude(Guard& guard, Outcome outcome);
    void answer(Guard& guard, Outcome outcome);
    void sleep(Guard& guard, Guard::State state, Time until);
    void wake(Guard& guard);
    void closeGuard(Guard& guard);
    void abandonGuard(Guard& guard);
    void abandonCopies(Guard& guard);
    void release(Guard& guard);

    // defences/*.cpp: the defences that steer a guard.
    bool retryLater(Guard& guard);
    void armHedge(Guard& guard);
    void sendHedge(Guard& guard);
    void fail(Guard& guard);
    bool answerFromCache(Guard& guard);
    static std::size_t cacheKeyOf(const Guard& guard);
    void awaitReconciliation(Guard& guard);
    void reconcile(Guard& guard);

    // attempts.cpp: the caller's side of an attempt.
    Attempt& newAttempt(const Caller& caller, LinkState& link, const CallPlan& plan, Key key);
    void send(Attempt& attempt);
    void sendThroughGates(Attempt& attempt);
    void sendHandshake(Attempt& attempt);
    void connected(Attempt& attempt);
    Attempt& arrive(Attempt& attempt) const;
    void setTimer(Attempt& attempt, Time after, Ending timer) const;
    void restartReadTimer(Attempt& attempt) const;
    void stopWaiting(Attempt& attempt, Ending ending, Outcome outcome);
    void wake(Attempt& attempt);
    void wakeOtherwise(Attempt& attempt);
    void rest(Attempt& attempt);
    void recycle(Attempt& attempt);

    // requests.cpp: the callee's side.
    void startWork(Attempt& attempt);
    void endInstantWork(Attempt& attempt);
    void endWork(Attempt& attempt);
    void proceed(Attempt& attempt);
    void callEnded(Attempt& attempt, Call& call);
    void succeedWithConsequences(Attempt& attempt);
    void finishEarly(Attempt& attempt, Outcome outcome, Finish why);
    void finish(Attempt& attempt, Outcome outcome, Finish why);

    // pools.cpp: threads and queues.
    void enterPool(Attempt& attempt);
    void turnAway(Attempt& attempt);
    void enqueue(Attempt& attempt);
    void dequeue(Attempt& attempt);
    void freeSlot(Attempt& attempt);
    void leak(Attempt& attempt);
    void reclaim(Attempt& leaked);
    void drain(ServiceState& service, Pool& pool);
    void noteFullness(ServiceState& service, Pool& pool);

    // incidents.cpp
    void findOpenIncidents(ServiceState& service) const;
    static bool strikes(const IncidentPlan& incident, Attempt& attempt);
    static bool struckBy(IncidentKind kind, Attempt& attempt);
    Time unevenWork(Attempt& attempt, Time work) const;
    double surgeOf(const TrafficState& traffic) const;
    void flushCaches();

    const Graph& graph_;
    bool stopsAtBacklog_;
    bool stoppedEarly_ = false;
    System system_;
    Recorder recorder_;
    EventQueue queue_;
    EventQueue arrivals_; ///< Apart, since there are few of them and they come last at any instant.
    Time now_ = 0;
    Time lastEvent_ = 0;
    Time lastTimeout_ = never;
    std::uint64_t attemptSteps_ = 0;
    std::uint64_t guardSteps_ = 0;
    Call* firstAnswer_ = nullptr;
    Call** lastAnswer_ = &firstAnswer_;

    std::vector<TrafficState> traffics_;
    std::vector<ServiceState> services_;
    std::vector<LinkState> links_;
    Watchdog watchdog_;
    std::vector<Moment> moments_;
    std::deque<CallPlan> callPlans_;
    std::deque<ServicePlan> servicePlans_;
    std::deque<std::vector<RouteStep>> routes_;

    Arena<UserRequest> requests_;
    Arena<Guard> guards_;
    Arena<Attempt> attempts_;
};

} // namespace lab::engine
