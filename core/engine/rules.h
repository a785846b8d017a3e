#pragma once

#include "core/engine/simulation.h"

/// The rules, in the order of a request's life. Read the files in this order too.
///
/// Work goes down the call graph by plain function calls, so a step that takes no time sets no alarm. Answers come back
/// up through a line, which is emptied after each alarm, so no request is entered again while it is taking a step. What
/// must wait for those answers, such as handing on a freed connection, is a follow-up, and comes before the next alarm.
namespace lab::engine {

// arrivals.cpp: a user sends a request, and in the end gets its answer.
void sendUserRequests(Simulation& sim, Source& source);
void answerUser(Simulation& sim, UserRequest& user, Outcome outcome);

// calls.cpp: a call passes its defences, which are in defences/, and sends attempts.
void makeCall(Simulation& sim, const Caller& caller, const RouteStep& step, Key callerKey);
Call& newCall(Simulation& sim, const Caller& caller, const RouteStep& step, Key callerKey);
void sendAttempt(Simulation& sim, Call& call, const NextAttempt& next);

// attempts.cpp: an attempt gets a connection and reaches the callee, under the caller's timers.
void send(Simulation& sim, Attempt& attempt, ThreadPool& replica);
void openConnection(Simulation& sim, Attempt& attempt);
void sendHandshake(Simulation& sim, Attempt& attempt);
void awaitHandshake(Simulation& sim, Attempt& attempt, bool dropped, Time handshake);
void sendOnKeptConnection(Simulation& sim, Attempt& attempt);
void connected(Simulation& sim, Attempt& attempt, Time readFrom);
void setTimer(Attempt& attempt, Time at, Ending timer);
void startReadTimer(Attempt& attempt, Time from);
void timeOut(Simulation& sim, Attempt& attempt);
void stopWaiting(Simulation& sim, Attempt& attempt, Ending ending, Outcome outcome);

// threads.cpp: it takes a thread there, or queues, or is turned away.
void admit(Simulation& sim, Attempt& request);
void enterPool(Simulation& sim, Attempt& request);
void turnAway(Simulation& sim, Attempt& request);
void leavePool(Simulation& sim, Attempt& request, Finish why);
void leak(Simulation& sim, Attempt& request);
void reclaimLeak(Simulation& sim, Attempt& leaked);
void serveQueue(Simulation& sim, ThreadPool& pool);
void noteFullness(Simulation& sim, ThreadPool& pool);

// requests.cpp: it does its own work, makes its calls, commits and replies, unless something ends it first.
void startWork(Simulation& sim, Attempt& request);
void endWork(Simulation& sim, Attempt& request);
bool makeNextCalls(Simulation& sim, Attempt& request);
void callAnswered(Simulation& sim, Attempt& request, Outcome outcome);
void succeed(Simulation& sim, Attempt& request);
void trickleReply(Simulation& sim, Attempt& request);
void finish(Simulation& sim, Attempt& request, Outcome outcome, Finish why);
void expire(Simulation& sim, Attempt& request);
void cancel(Simulation& sim, Attempt& request);
void cutShort(Simulation& sim, Attempt& request, Outcome outcome, Finish why);

// answers.cpp: the answer goes back up, unless nobody waits for it, and what is over is let go.
void answer(Simulation& sim, Awaited& awaited, Outcome outcome);
void deliverAnswers(Simulation& sim);
void deliverToCall(Call& call, Awaited& awaited);
void runFollowUps(Simulation& sim);
void abandonInFlight(Simulation& sim, Attempt& request);
void abandonInFlight(Simulation& sim, Call& call);
void release(Simulation& sim, Attempt& attempt);
void release(Simulation& sim, Call& call);

// pacing.cpp: when the next requests come, in a stream or from users who think.
void pace(Simulation& sim, TrafficState& traffic);
void scheduleStream(Simulation& sim, TrafficState& traffic, Key luck);
void think(Simulation& sim, Source& user);
void stopArrivals(Simulation& sim);

// incidents.cpp: what goes wrong on the way.
void openIncidents(Simulation& sim);
void markTouched(Awaited& awaited);
bool strikes(const IncidentPlan& incident, Attempt& attempt);
bool isStruckBy(IncidentKind kind, Attempt& attempt);
Time workUnderTrouble(const Simulation& sim, Attempt& request, Time work);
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
void endWait(Simulation& sim, Attempt& attempt);
void ringUntil(Simulation& sim, Time end);
Run runToEnd(Simulation& sim, const std::vector<Change>& changes);

} // namespace lab::engine

#include "core/engine/kernel/compile_plan.h"
