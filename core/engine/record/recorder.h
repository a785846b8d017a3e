#pragma once

#include "core/engine/kernel/arena.h"
#include "core/engine/places.h"
#include "core/engine/simulate.h"

#include <algorithm>

namespace lab::engine {

/// Hears everything that the rules do. It always keeps the tallies, and tells the trace to a listener if there is one.
class Recorder {
public:
    Recorder(const RunOptions& options, Time duration)
        : range_(options.range), poolEnd_(std::min(options.range.until, duration)), duration_(duration),
          callSamples_(options.callSamples), replyTimes_(options.replyTimes), listener_(options.listener) {}

    /// Counts what will never end, and hands over the tallies.
    Run finish(Simulation& sim);
    void eventsRanUntil(Time time) { lastEvent_ = time; }

    void userArrived(UserRequest& user) {
        user.counted = range_.contains(user.arrived);
        if (listener_)
            traceUser(user);
    }

    static void userAnswered(const UserRequest& user) {
        if (!user.counted)
            return;
        TrafficTally& tally = user.source->traffic->tally;
        ++tally.outcomes[static_cast<std::size_t>(user.outcome)];
        if (succeeded(user.outcome))
            tally.latencies.add(user.answered - user.arrived);
        else if (user.outcome == Outcome::Timeout)
            tally.timeToTimeouts += static_cast<double>(user.answered - user.arrived);
    }

    void userRequestOver(const UserRequest& user) {
        if (user.record != untraced)
            tellUser(user);
    }

    // Nearly every attempt is also a call, a handshake and a request, so it is quicker to count those that are not.
    static void callMade(Call& call);
    static void callSends(const Call& call, bool hedge);
    void note(const Call& call, CallEvent event, TimeRange when);
    void breakerTurned(LinkState& link, std::optional<std::size_t> replica, bool opened, Time now);

    void attemptSent(Attempt& attempt) {
        attempt.counted = attempt.caller.user->counted;
        attempt.link->tally.attempts += attempt.counted ? 1 : 0;
        if (attempt.caller.user->record != untraced)
            traceAttempt(attempt);
    }

    static void connectionAskedFor(const Attempt& attempt) {
        attempt.link->tally.handshakes -= attempt.counted ? 1 : 0;
    }
    static void connectionAwaited(const Attempt& attempt, std::size_t waiters) {
        std::int64_t& most = attempt.link->tally.mostAwaitingConnection;
        most = std::max(most, static_cast<std::int64_t>(waiters));
    }
    static void connectionOpened(const Attempt& attempt) { attempt.link->tally.handshakes += attempt.counted ? 1 : 0; }

    static void connectionReused(const Attempt& attempt) {
        if (attempt.span)
            attempt.span->reused = true;
    }

    void callerLeft(const Attempt& attempt, Ending ending) const {
        if (ending != Ending::Reply)
            gotNoReply(attempt, ending);
        if (attempt.span)
            traceCaller(attempt, ending);
        if (callSamples_ > 0)
            sample(attempt, ending);
    }

    void requestFinished(const Attempt& request, Outcome outcome, Finish finish) const {
        if (request.span)
            traceCallee(request, outcome, finish, request.finished);
        if (!request.counted)
            return;

        if (finish != Finish::Done)
            countFailure(request, outcome, finish);
        if (replyTimes_ && request.isAtCallee())
            request.link->callee->tally.replies.add(request.finished - request.arrived);
        if (!request.callerWaits() && request.holdsThread())
            addWaste(request, request.finished);
    }

    void threadFreed(const Attempt& request, Time now) const {
        request.pool->host->tally.busyTime += measuredPart(request.started, now);
    }

    void fullSpellEnded(ThreadPool& pool, Time now) const {
        pool.host->tally.fullTime += measuredPart(std::exchange(pool.fullSince, never), now) /
                                     static_cast<double>(pool.host->plan->settings.replicas);
    }

    /// Call before the queue's length changes.
    void queueChanging(ThreadPool& pool, Time now) const {
        if (pool.queued() > pool.host->tally.queueMax && pool.queueSince < range_.until &&
            (now > range_.from || pool.queueSince >= range_.from))
            pool.host->tally.queueMax = pool.queued();
        pool.queueSince = now;
    }

    static void committed(const Attempt& request, bool duplicate, Time now);
    static void lastCommitted(const UserRequest& user, ServiceState& service) {
        service.tally.orphanWrites += user.counted && !succeeded(user.outcome) ? 1 : 0;
    }

    void attemptOver(Attempt& attempt) {
        if (attempt.span)
            tellAttempt(attempt);
    }

    static void mark(const Attempt& attempt, Time Span::* step, Time now) {
        if (attempt.span)
            attempt.span->*step = now;
    }

private:
    double measuredPart(Time from, Time until) const {
        return static_cast<double>(std::max<Time>(0, std::min(until, poolEnd_) - std::max(from, range_.from)));
    }

    static void addWaste(const Attempt& request, Time until) {
        const Time wasted = until - std::max(request.left, request.started);
        request.link->callee->tally.wastedTime += static_cast<double>(std::max<Time>(0, wasted));
    }

    static void countFailure(const Attempt& request, Outcome outcome, Finish finish);
    static void gotNoReply(const Attempt& attempt, Ending ending);
    void sample(const Attempt& attempt, Ending ending) const;
    void countUnfinished(Simulation& sim);
    void requestStuck(const Attempt& request) const;

    void traceUser(UserRequest& user);
    void tellUser(const UserRequest& user);
    void traceAttempt(Attempt& attempt);
    static void traceCaller(const Attempt& attempt, Ending ending);
    static void traceCallee(const Attempt& request, Outcome outcome, Finish finish, Time now);
    void tellAttempt(Attempt& attempt);

    TimeRange range_;
    Time poolEnd_;
    Time duration_;
    Time lastEvent_ = 0;
    std::int64_t callSamples_;
    bool replyTimes_;
    TraceListener* listener_;
    std::int32_t usersTraced_ = 0;
    std::int32_t attemptsTraced_ = 0;
    Arena<Span> openSpans_;
    std::map<std::pair<std::size_t, std::optional<std::size_t>>, BreakerSpell> openSpells_; ///< By link and replica.
};

} // namespace lab::engine
