#pragma once

#include "core/engine/arena.h"
#include "core/engine/simulate.h"
#include "core/engine/state.h"

#include <algorithm>
#include <span>

namespace lab::engine {

/// Hears everything that the engine does. It always keeps the tallies, and tells the trace to a listener if there is
/// one.
class Recorder {
public:
    Recorder(const RunOptions& options, Time duration)
        : range_(options.range), poolEnd_(std::min(options.range.until, duration)), duration_(duration),
          callSamples_(options.callSamples), replyTimes_(options.replyTimes), listener_(options.listener),
          watching_(listener_ || callSamples_ > 0) {}

    Run finish(std::span<TrafficState> traffics, std::span<ServiceState> services, std::span<LinkState> links,
               Time lastEvent);

    void userArrived(UserRequest& request) {
        request.counted = range_.contains(request.arrived);
        request.record = listener_ ? traceRequest(request) : untraced;
    }

    void userAnswered(UserRequest& request, Time now) {
        if (request.counted) [[likely]] {
            TrafficTally& tally = request.source->traffic->tally;
            ++tally.outcomes[static_cast<std::size_t>(request.outcome)];
            if (succeeded(request.outcome))
                tally.latencies.add(now - request.arrived);
            else if (request.outcome == Outcome::Timeout)
                tally.timeToTimeouts += static_cast<double>(now - request.arrived);
        }
        if (request.record != untraced) [[unlikely]]
            request.answered = now;
    }

    void requestOver(const UserRequest& request) {
        if (request.record != untraced) [[unlikely]]
            tellRequest(request);
    }

    static void guardStarted(const Guard& guard) { guard.link->tally.calls += guard.caller.request->counted ? 1 : 0; }
    static void guardSends(const Guard& guard, bool hedge);
    void note(const Guard& guard, CallEvent event, Time from, Time until);
    void breakerTurned(LinkState& link, Breaker::Turn turn, Time now);

    void attemptSent(Attempt& attempt) {
        attempt.counted = attempt.caller.request->counted;
        attempt.link->tally.attempts += attempt.counted ? 1 : 0;
        attempt.watched = watching_;
        if (watching_) [[unlikely]]
            traceAttempt(attempt);
    }

    void attemptOver(Attempt& attempt) {
        if (attempt.watched) [[unlikely]]
            tellAttempt(attempt);
    }

    void callerLeft(const Attempt& attempt, Ending ending, Time now) {
        if (isTimeout(ending))
            timedOut(attempt, ending);
        if (attempt.watched) [[unlikely]]
            watchCallerLeave(attempt, ending, now);
    }

    /// A service's requests are the attempts sent to it, less these.
    static void neverArrived(const Attempt& attempt) { attempt.service->tally.requests -= attempt.counted ? 1 : 0; }

    void requestFinished(const Attempt& attempt, Outcome outcome, Finish finish, Time now) const {

        if (attempt.watched) [[unlikely]]
            traceCallee(attempt, outcome, finish, now);
        if (!attempt.counted) [[unlikely]]
            return;
        ServiceTally& tally = attempt.service->tally;
        if (attempt.stage < Attempt::Stage::Queued)
            tally.rejected += outcome == Outcome::Rejected ? 1 : 0;
        else if (replyTimes_)
            tally.replies.add(now - attempt.arrived);
        if (!attempt.callerWaits() && attempt.holdsSlot())
            addWaste(attempt, now);
    }

    /// It is queued or holds a slot, and nothing will ever end it.
    void requestStuck(const Attempt& attempt) const;

    void slotReleased(const Attempt& attempt, Time now) const {
        attempt.service->tally.busyTime += measuredPart(attempt.started, now);
    }

    void poolWasFull(ServiceState& service, Time from, Time until) const {
        service.tally.fullTime += measuredPart(from, until) / static_cast<double>(service.plan->settings.replicas);
    }

    /// Call before the queue's length changes.
    void queueChanging(ServiceState& service, Pool& pool, Time now) const {
        if (pool.queued > service.tally.queueMax && pool.queueSince < range_.until &&
            (now > range_.from || pool.queueSince >= range_.from))
            service.tally.queueMax = pool.queued;
        pool.queueSince = now;
    }

    void committed(const Attempt& attempt, bool duplicate, Time now);

    static void mark(const Attempt& attempt, Time Span::* step, Time now) {
        if (attempt.watched) [[unlikely]]
            traceStep(attempt, step, now);
    }

private:
    double measuredPart(Time from, Time until) const {
        return static_cast<double>(std::max<Time>(0, std::min(until, poolEnd_) - std::max(from, range_.from)));
    }

    static void addWaste(const Attempt& attempt, Time until) {
        const Time wasted = until - std::max(attempt.left, attempt.started);
        attempt.service->tally.wastedTime += static_cast<double>(std::max<Time>(0, wasted));
    }

    std::int32_t traceRequest(UserRequest& request);
    void tellRequest(const UserRequest& request);
    void tellAttempt(Attempt& attempt);
    void traceAttempt(Attempt& attempt);
    static void traceStep(const Attempt& attempt, Time Span::* step, Time now);
    static void traceCallee(const Attempt& attempt, Outcome outcome, Finish finish, Time now);
    void watchCallerLeave(const Attempt& attempt, Ending ending, Time now) const;
    static void timedOut(const Attempt& attempt, Ending ending);

    TimeRange range_;
    Time poolEnd_;
    Time duration_;
    std::int64_t callSamples_;
    bool replyTimes_;
    TraceListener* listener_;
    bool watching_;
    std::int32_t requestsTraced_ = 0;
    std::int32_t attemptsTraced_ = 0;
    Arena<OpenSpan> openSpans_;
    std::map<std::size_t, BreakerSpell> openSpells_; ///< By link.
};

} // namespace lab::engine
