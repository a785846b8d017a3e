#include "core/engine/recorder.h"

namespace lab::engine {
namespace {

TrueState trueStateOf(const Attempt& attempt) {
    if (attempt.stage <= Attempt::Stage::Queued)
        return TrueState::NeverStarted;
    return attempt.stage >= Attempt::Stage::Trickling ? TrueState::Completed : TrueState::StillRunning;
}

RequestRecord recordOf(const UserRequest& request) {
    return {request.arrived, request.answered, request.key, request.record, static_cast<std::uint16_t>(request.traffic),
            request.outcome};
}

} // namespace

LAB_RARE Run Recorder::finish(std::span<TrafficState> traffics, std::span<ServiceState> services,
                              std::span<LinkState> links, Time lastEvent) {
    Run run{{}, {}, {}, std::max<Time>(0, poolEnd_ - range_.from), lastEvent};
    for (const auto& [link, spell] : openSpells_)
        listener_->breakerSpellEnded(spell);
    for (LinkState& link : links) {
        link.callee->tally.requests += link.tally.attempts;
        link.tally.calls += link.tally.attempts;
        CallSamples& samples = run.links.emplace_back(std::move(link.tally)).samples;
        for (Latencies* latencies : {&samples.handshakes, &samples.replies, &samples.totals})
            latencies->seal();
    }
    for (TrafficState& traffic : traffics)
        run.traffics.emplace_back(std::move(traffic.tally)).latencies.seal();
    for (ServiceState& service : services)
        run.services.emplace_back(std::move(service.tally)).replies.seal();
    return run;
}

/// In the end every attempt counts as a call, so a guard's own are taken off here.
void Recorder::guardSends(const Guard& guard, bool hedge) {
    if (!guard.caller.request->counted)
        return;
    LinkTally& tally = guard.link->tally;
    --tally.calls;
    if (hedge || guard.retry > 0)
        ++(hedge ? tally.hedges : tally.retries);
}

LAB_RARE void Recorder::note(const Guard& guard, CallEvent event, Time from, Time until) {
    const UserRequest& request = *guard.caller.request;
    guard.link->tally.events.at(static_cast<std::size_t>(event)) += request.counted ? 1 : 0;
    if (request.record != untraced)
        listener_->noted({from, until, request.key, guard.parentSpan, guard.link->index, event});
}

LAB_RARE void Recorder::breakerTurned(LinkState& link, Breaker::Turn turn, Time now) {
    if (turn == Breaker::Turn::Opened && range_.contains(now))
        ++link.tally.breakerOpenings;
    if (const auto open = openSpells_.extract(link.index)) {
        open.mapped().ended = now;
        listener_->breakerSpellEnded(open.mapped());
    }
    if (turn == Breaker::Turn::Opened && listener_)
        openSpells_[link.index] = {link.index, now, now + link.plan->policy.breakerOpenFor};
}

void Recorder::requestStuck(const Attempt& attempt) const {
    if (attempt.stage != Attempt::Stage::Leaked && attempt.watched)
        traceCallee(attempt, Outcome::Stuck, Finish::Unfinished, never);
    if (!attempt.holdsSlot())
        return;
    if (attempt.counted && !attempt.callerWaits() && attempt.stage != Attempt::Stage::Leaked)
        addWaste(attempt, duration_);
    slotReleased(attempt, never);
}

LAB_RARE void Recorder::committed(const Attempt& attempt, bool duplicate, Time now) {
    mark(attempt, &Span::committed, now);
    if (!attempt.counted)
        return;
    ++attempt.service->tally.writes;
    attempt.service->tally.duplicateWrites += duplicate ? 1 : 0;
}

LAB_RARE void Recorder::timedOut(const Attempt& attempt, Ending ending) {
    if (!attempt.counted)
        return;
    LinkTally& tally = attempt.link->tally;
    ++tally.trueStates.at(static_cast<std::size_t>(trueStateOf(attempt)));
    tally.falseTimeouts += attempt.touched ? 0 : 1;
    tally.clipped += isClipped(ending) ? 1 : 0;
}

LAB_RARE std::int32_t Recorder::traceRequest(UserRequest& request) {
    request.answered = never;
    return listener_->follows(recordOf(request)) ? requestsTraced_++ : untraced;
}

LAB_RARE void Recorder::tellRequest(const UserRequest& request) {
    listener_->requestEnded(recordOf(request));
}

LAB_RARE void Recorder::traceAttempt(Attempt& attempt) {
    const UserRequest& request = *attempt.caller.request;
    if (request.record == untraced)
        return;
    attempt.span = &openSpans_.take();
    Span& span = *attempt.span;
    span = {.sent = attempt.sent,
            .deadline = attempt.deadline,
            .requestArrived = request.arrived,
            .request = request.key,
            .id = attemptsTraced_++,
            .traffic = static_cast<std::uint16_t>(request.traffic),
            .link = attempt.link->index,
            .service = attempt.service->index};
    if (const Guard* guard = attempt.guard) {
        span.parent = guard->parentSpan;
        span.retry = guard->retry;
        span.hedge = guard->copies[1] == &attempt;
        span.deferred = guard->deferred;
    } else if (attempt.caller.depth > 0) {
        span.parent = static_cast<const Attempt*>(attempt.caller.parent)->span->id;
    }
}

LAB_RARE void Recorder::tellAttempt(Attempt& attempt) {
    if (OpenSpan* span = std::exchange(attempt.span, nullptr)) {
        listener_->attemptEnded(*span);
        openSpans_.give(*span);
    }
}

LAB_RARE void Recorder::traceStep(const Attempt& attempt, Time Span::* step, Time now) {
    if (Span* span = attempt.span)
        span->*step = now;
}

LAB_RARE void Recorder::traceCallee(const Attempt& attempt, Outcome outcome, Finish finish, Time now) {
    Span* span = attempt.span;
    if (!span)
        return;
    span->arrived = finish == Finish::Refused ? never : attempt.arrived;
    span->started = attempt.holdsSlot() ? attempt.started : never;
    span->finished = now;
    span->released =
        attempt.holdsSlot() && (!attempt.wasHitBy(IncidentKind::Leak) || finish == Finish::Restart) ? now : never;
    span->replica = attempt.pool->replica;
    span->incidents = attempt.incidents;
    span->outcome = outcome;
    span->finish = finish;
}

LAB_RARE void Recorder::watchCallerLeave(const Attempt& attempt, Ending ending, Time now) const {
    if (Span* span = attempt.span) {
        span->left = now;
        span->ending = ending;
        span->incidents = attempt.incidents;
        span->trueState = trueStateOf(attempt);
    }
    CallSamples& samples = attempt.link->tally.samples;
    if (samples.count == callSamples_ || ending != Ending::Reply || !succeeded(attempt.outcome))
        return;
    ++samples.count;
    samples.handshakes.add(attempt.arrived - attempt.sent);
    samples.replies.add(now - attempt.arrived);
    samples.totals.add(now - attempt.sent);
}

} // namespace lab::engine
