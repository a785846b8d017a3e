#include "core/engine/record/recorder.h"

#include "core/engine/simulation.h"

namespace lab::engine {
namespace {

TrueState trueStateOf(const Attempt& attempt) {
    if (attempt.stage <= Attempt::Stage::Queued)
        return TrueState::NeverStarted;
    return attempt.stage >= Attempt::Stage::Trickling ? TrueState::Completed : TrueState::StillRunning;
}

RequestRecord recordOf(const UserRequest& user) {
    return {user.arrived, user.answered, user.key, user.record, user.traffic, user.outcome};
}

} // namespace

Run Recorder::finish(Simulation& sim) {
    countUnfinished(sim);
    Run run{{}, {}, {}, std::max<Time>(0, poolEnd_ - range_.from), lastEvent_, sim.stoppedEarly};
    for (const auto& [breaker, spell] : openSpells_)
        listener_->breakerSpellEnded(spell);
    for (LinkState& link : sim.links) {
        for (std::int64_t* count : {&link.tally.calls, &link.tally.handshakes, &link.callee->tally.requests})
            *count += link.tally.attempts;
        if (!run.links.emplace_back(std::move(link.tally)).sampled)
            continue;
        CallSamples& samples = *run.links.back().sampled;
        for (Latencies* latencies : {&samples.handshakes, &samples.replies, &samples.onThread, &samples.totals})
            latencies->seal();
        for (auto& [traffic, replies] : samples.repliesByTraffic)
            replies.seal();
    }
    for (TrafficState& traffic : sim.traffics)
        run.traffics.emplace_back(std::move(traffic.tally)).latencies.seal();
    for (ServiceState& service : sim.services)
        run.services.emplace_back(std::move(service.tally)).replies.seal();
    return run;
}

void Recorder::countUnfinished(Simulation& sim) {
    for (const Attempt* request :
         sim.attempts.select([](const Attempt& each) { return each.isAtCallee() || each.holdsThread(); }))
        requestStuck(*request);
    for (const Attempt* waiter :
         sim.attempts.select([](const Attempt& each) { return each.stage == Attempt::Stage::AwaitingConnection; }))
        gotNoReply(*waiter, Ending::StillWaiting);
    for (const Attempt* awaited : sim.attempts.select([](const Attempt& each) { return each.callerWaits(); }))
        ++awaited->link->tally.neverEnded;
    for (const Call* call : sim.calls.select([](const Call& each) { return !each.isOver; }))
        call->link->defences.tell([&](Defence& defence) { defence.callStuck(*call); });
    for (Attempt* attempt : sim.attempts.select([](const Attempt& each) { return each.span != nullptr; }))
        tellAttempt(*attempt);
    for (UserRequest* user : sim.users.select([](const UserRequest& each) { return each.holds > 0; })) {
        if (user->outcome == Outcome::Stuck)
            userAnswered(*user);
        if (user->commits)
            closeCommits(sim, *user);
        userRequestOver(*user);
    }
    for (ThreadPool& pool : sim.threadPools) {
        queueChanging(pool, never);
        fullSpellEnded(pool, never);
    }
}

void Recorder::requestStuck(const Attempt& request) const {
    if (request.holdsThread())
        threadFreed(request, never);
    if (!request.isAtCallee())
        return;
    request.link->callee->tally.leftQueued += request.holdsThread() ? 0 : 1;
    if (request.span)
        traceCallee(request, Outcome::Stuck, Finish::Unfinished, never);

    if (request.counted && !request.callerWaits() && request.holdsThread())
        addWaste(request, duration_);
}

void Recorder::callMade(Call& call) {
    call.link->tally.calls += call.caller.user->counted ? 1 : 0;
    const Actor& waiter = *call.caller.waiter;
    if (waiter.kind == Actor::Kind::Call)
        call.callerSpan = static_cast<const Call&>(waiter).callerSpan;
    else if (waiter.kind == Actor::Kind::Attempt && static_cast<const Attempt&>(waiter).span)
        call.callerSpan = static_cast<const Attempt&>(waiter).span->id;
}

void Recorder::callSends(const Call& call, bool hedge) {
    if (!call.caller.user->counted)
        return;
    --call.link->tally.calls;
    if (hedge || call.retry > 0)
        ++(hedge ? call.link->tally.hedges : call.link->tally.retries);
}

void Recorder::note(const Call& call, CallEvent event, TimeRange when) {
    const UserRequest& user = *call.caller.user;
    call.link->tally.events.at(static_cast<std::size_t>(event)) += user.counted ? 1 : 0;
    if (event == CallEvent::NoTimeLeft && user.counted && !call.sentAny)
        ++call.link->tally.cutsByTraffic[user.traffic];
    if (user.record != untraced)
        listener_->noted({when.from, when.until, user.key, call.callerSpan, call.link->index, event});
}

void Recorder::breakerTurned(LinkState& link, std::optional<std::size_t> replica, bool opened, Time now) {
    if (opened && range_.contains(now))
        ++link.tally.breakerOpenings;
    if (const auto open = openSpells_.extract({link.index, replica})) {
        open.mapped().ended = now;
        listener_->breakerSpellEnded(open.mapped());
    }
    if (opened && listener_)
        openSpells_[{link.index, replica}] = {link.index, replica, now, now + link.plan->policy.breakerOpenFor};
}

void Recorder::committed(const Attempt& request, bool duplicate, Time now) {
    mark(request, &Span::committed, now);
    if (!request.counted)
        return;
    ++request.link->callee->tally.writes;
    request.link->callee->tally.duplicateWrites += duplicate ? 1 : 0;
}

LAB_RARE void Recorder::countFailure(const Attempt& request, Outcome outcome, Finish finish) {
    ServiceTally& tally = request.link->callee->tally;

    tally.requests -= neverArrived(finish) ? 1 : 0;
    const int turnedAway = outcome == Outcome::Rejected && !request.isAtCallee() ? 1 : 0;
    tally.rejected += turnedAway;
    request.link->tally.turnedAway += turnedAway;
    tally.cancelled += finish == Finish::Cancelled ? 1 : 0;
    tally.workTimeouts += finish == Finish::WorkTimeout ? 1 : 0;
    tally.queueTimeouts += finish == Finish::QueueTimeout ? 1 : 0;
    tally.rateLimited += finish == Finish::RateLimited ? 1 : 0;
    if (finish == Finish::WorkTimeout && request.callerWaits()) {
        ++request.link->tally.workTimeoutReplies;
        ++request.link->tally.cutsByTraffic[request.caller.user->traffic];
    }
    request.link->tally.foundClosed += finish == Finish::FoundClosed ? 1 : 0;
}

LAB_RARE void Recorder::gotNoReply(const Attempt& attempt, Ending ending) {
    if (!attempt.counted)
        return;
    attempt.link->callee->tally.requests -= attempt.stage < Attempt::Stage::Queued ? 1 : 0;
    if (!isTimeout(ending))
        return;

    LinkTally& tally = attempt.link->tally;
    ++tally.trueStates.at(static_cast<std::size_t>(trueStateOf(attempt)));
    tally.falseTimeouts += attempt.touched ? 0 : 1;
    ++tally.endings.at(static_cast<std::size_t>(ending));
    ++tally.cutsByTraffic[attempt.caller.user->traffic];
}

LAB_RARE void Recorder::sample(const Attempt& attempt, Ending ending) const {
    std::shared_ptr<CallSamples>& sampled = attempt.link->tally.sampled;
    if (!sampled)
        sampled = std::make_shared<CallSamples>();
    CallSamples& samples = *sampled;
    if (samples.count == callSamples_ || ending != Ending::Reply || !succeeded(attempt.outcome))
        return;
    ++samples.count;
    samples.handshakes.add(attempt.callee->handshake.draw(attempt.key, Purpose::Handshake));
    samples.replies.add(attempt.left - attempt.arrived);
    samples.repliesByTraffic[attempt.caller.user->traffic].add(attempt.left - attempt.arrived);
    samples.onThread.add(attempt.left - attempt.started);
    samples.totals.add(attempt.left - attempt.sent);
}

LAB_RARE void Recorder::traceUser(UserRequest& user) {
    if (listener_->follows(recordOf(user)))
        user.record = usersTraced_++;
}

LAB_RARE void Recorder::tellUser(const UserRequest& user) {
    listener_->requestEnded(recordOf(user));
}

LAB_RARE void Recorder::traceAttempt(Attempt& attempt) {
    const UserRequest& user = *attempt.caller.user;
    Span& span = openSpans_.take(attempt.sent);
    attempt.span = &span;
    span.deadline = attempt.deadline;
    span.requestArrived = user.arrived;
    span.request = user.key;
    span.id = attemptsTraced_++;
    span.traffic = user.traffic;
    span.link = attempt.link->index;
    span.service = attempt.link->callee->index;
    span.host = attempt.pool->host->index;
    span.replica = attempt.pool->replica;
    if (const Call* call = attempt.call) {
        span.parent = call->callerSpan;
        span.retry = call->retry;
        span.hedge = &call->inFlight.front() != &attempt;
        span.deferred = call->deferred;
        span.standsIn = call->standsIn;
    } else if (attempt.caller.depth > 0) {
        span.parent = static_cast<const Attempt*>(attempt.caller.waiter)->span->id;
    }
}

LAB_RARE void Recorder::traceCaller(const Attempt& attempt, Ending ending) {
    attempt.span->left = attempt.left;
    attempt.span->ending = ending;
    attempt.span->trueState = trueStateOf(attempt);
}

LAB_RARE void Recorder::traceCallee(const Attempt& request, Outcome outcome, Finish finish, Time now) {
    Span& span = *request.span;
    const bool leaks = request.wasHitBy(IncidentKind::Leak) && finish != Finish::Restart;
    span.arrived = neverArrived(finish) ? never : request.arrived;
    span.started = request.holdsThread() ? request.started : never;
    span.finished = now;
    span.released = request.holdsThread() && !leaks ? now : never;
    span.outcome = outcome;
    span.finish = finish;
}

LAB_RARE void Recorder::tellAttempt(Attempt& attempt) {
    Span& span = *std::exchange(attempt.span, nullptr);
    span.acquired = attempt.acquired;
    span.incidents = attempt.incidents;
    listener_->attemptEnded(span);
    openSpans_.give(span);
}

} // namespace lab::engine
