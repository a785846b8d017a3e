#pragma once

#include "core/engine/simulation.h"

/// The rules, in the order of a request's life. Read the files in this order too.
///
/// Work goes down the call graph by plain function calls, so a step that takes no time sets no alarm. Answers come back
/// up through a line, which is emptied after each alarm, so no request is entered again while it is taking a step.
namespace lab::engine {

// arrivals.cpp: a user sends a request, and may think and send another.
void pace(Simulation& sim, TrafficState& traffic);
void sendUserRequests(Simulation& sim, Source& source);
void answerUser(Simulation& sim, UserRequest& user, Outcome outcome);
void stopArrivals(Simulation& sim);

// calls.cpp: a call passes its defences, which are in defences/, and sends attempts.
void makeCall(Simulation& sim, const Caller& caller, const RouteStep& step, Key callerKey);
Call& newCall(Simulation& sim, const Caller& caller, const RouteStep& step, Key callerKey);
void sendAttempt(Simulation& sim, Call& call, const Try& next);

// attempts.cpp: an attempt gets a connection and reaches the callee, under the caller's timers.
void send(Simulation& sim, Attempt& attempt, ThreadPool& replica);
void openConnection(Simulation& sim, Attempt& attempt);
void sendHandshake(Simulation& sim, Attempt& attempt);
void sendOnKeptConnection(Simulation& sim, Attempt& attempt);
void connected(Simulation& sim, Attempt& attempt, Time readFrom);
void setTimer(Attempt& attempt, Time at, Ending timer);
void startReadTimer(Attempt& attempt, Time from);
void stopWaiting(Simulation& sim, Attempt& attempt, Ending ending, Outcome outcome);

// threads.cpp: it takes a thread there, or queues, or is turned away.
void admit(Simulation& sim, Attempt& request);
void enterPool(Simulation& sim, Attempt& request);
void leavePool(Simulation& sim, Attempt& request, Finish why);
void reclaimLeak(Simulation& sim, Attempt& leaked);
void serveQueue(Simulation& sim, ThreadPool& pool);
void noteFullness(Simulation& sim, ThreadPool& pool);

// requests.cpp: it does its own work, makes its calls, commits and replies, unless something ends it first.
void startWork(Simulation& sim, Attempt& request);
void endWork(Simulation& sim, Attempt& request);
void callAnswered(Simulation& sim, Attempt& request, Outcome outcome);
void expire(Simulation& sim, Attempt& request);
void cutShort(Simulation& sim, Attempt& request, Outcome outcome, Finish why);
void finish(Simulation& sim, Attempt& request, Outcome outcome, Finish why);

// answers.cpp: the answer goes back up, unless nobody waits for it, and what is over is let go.
void answer(Simulation& sim, Awaited& awaited, Outcome outcome);
void deliverAnswers(Simulation& sim);
void abandonInFlight(Simulation& sim, Attempt& request);
void abandonInFlight(Simulation& sim, Call& call);
void release(Simulation& sim, Attempt& attempt);
void release(Simulation& sim, Call& call);

// incidents.cpp: what goes wrong on the way.
void openIncidents(Simulation& sim);
bool isStruckBy(IncidentKind kind, Attempt& attempt);
Time hamperedWork(const Simulation& sim, Attempt& request, Time work);
double surgeOf(const Simulation& sim, const TrafficState& traffic);
void flushCaches(Simulation& sim);

// planning.cpp and changes.cpp: settings become plans, at the start and at each timed change.
void planAll(Simulation& sim);
void planTraffic(Simulation& sim, TrafficState& traffic);
void planService(Simulation& sim, ServiceState& service);
void planRoutes(Simulation& sim, ServiceState& service);
void planLink(Simulation& sim, LinkState& link);
void planIncident(Simulation& sim, const std::string& name);
void applyChange(Simulation& sim, const Change& change);
void settleChanges(Simulation& sim);

// clock.cpp: alarms ring in order of time. ties.cpp orders those of one instant.
void setAlarm(Simulation& sim, Attempt& attempt);
Run runToEnd(Simulation& sim, const std::vector<Change>& changes);

} // namespace lab::engine

#include "core/engine/kernel/compile_plan.h"
