#include "core/engine/simulation.h"

#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"

namespace lab::engine {

Simulation::Simulation(const World& world, const Graph& graph, const RunOptions& options, SupervisedRun& supervised)
    : graph_(graph), stopsAtBacklog_(options.stopsAtBacklog), system_(world.system),
      recorder_(options, world.system.duration), traffics_(graph.traffics.size()), services_(graph.services.size()),
      links_(graph.links.size()), watchdog_(system_, graph, traffics_, services_, links_, supervised) {
    planAll(world);
}

Run Simulation::run() {
    // Any duration can be added to a clock below this without overflow.
    constexpr Time endOfTime = Time{1} << 62U;
    for (const Moment& moment : moments_) {
        const auto change =
            std::ranges::find_if(moments_, [&](const Moment& each) { return each.change && &each >= &moment; });
        watchdog_.beginStretch({now_, moment.at}, change == moments_.end() ? never : change->at);
        runUntil(moment.at);
        now_ = moment.at;
        reach(moment);
        // A moment can move every alarm, and count no step.
        keepHouse();
    }
    watchdog_.beginStretch({now_, endOfTime}, never);
    runUntil(endOfTime);
    if (queue_.next().alarm != never)
        throw InputError("the run would go on past the limit of 146 simulated years");
    countUnfinished();
    Run run = recorder_.finish(traffics_, services_, links_, lastEvent_);
    run.stoppedEarly = stoppedEarly_;
    return run;
}

LAB_STAGE void Simulation::runUntil(Time end) {
    const Time start = now_;
    for (;;) {
        Sleeper& sleeper = queue_.next();
        Sleeper& source = arrivals_.next();
        const Time next = std::min(sleeper.alarm, source.alarm);
        if (next >= end)
            break;
        now_ = next;
        if (sleeper.alarm != next)
            wake(static_cast<Source&>(source));
        else if (sleeper.kind == Sleeper::Kind::Attempt)
            wake(static_cast<Attempt&>(sleeper));
        else
            wake(static_cast<Guard&>(sleeper));
        deliverAnswers();
    }
    if (now_ > start)
        lastEvent_ = now_;
}

std::uint64_t Simulation::countStep(Sleeper::Kind kind, const UserRequest& request) {
    std::uint64_t& steps = kind == Sleeper::Kind::Attempt ? attemptSteps_ : guardSteps_;
    if (++steps % Watchdog::stepsPerLook == 0) [[unlikely]] {
        watchdog_.sawStep(kind, request);
        keepHouse();
    }
    return steps;
}

LAB_RARE void Simulation::keepHouse() {
    queue_.tidy();
    arrivals_.tidy();
    watchdog_.check({now_, std::max(attemptSteps_, guardSteps_), std::max(attempts_.capacity(), guards_.capacity()),
                     requests_.capacity()});
    if (stopsAtBacklog_ && !stoppedEarly_)
        stopArrivalsAtBacklog();
}

void Simulation::stopArrivalsAtBacklog() {
    constexpr std::int64_t mostQueued = 20'000;
    constexpr std::size_t mostInFlight = limits::inFlight / 8;
    std::int64_t queued = 0;
    for (const ServiceState& service : services_)
        queued += service.firstPool->queued * std::ssize(service.pools);
    if (queued <= mostQueued && attempts_.capacity() <= mostInFlight)
        return;
    stoppedEarly_ = true;
    for (TrafficState& traffic : traffics_) {
        traffic.end = now_;
        arrivals_.cancel(traffic.stream);
        for (Source& user : traffic.users)
            arrivals_.cancel(user);
    }
}

LAB_RARE void Simulation::countUnfinished() {
    for (const Attempt* attempt :
         attempts_.select([](const Attempt& each) { return each.stage != Attempt::Stage::Over; }))
        recorder_.requestStuck(*attempt);
    for (const Guard* guard :
         guards_.select([](const Guard& each) { return each.state == Guard::State::Waiting && each.deferred; }))
        recorder_.note(*guard, CallEvent::DeferredFailed, never, never);
    for (Attempt* attempt : attempts_.select([](const Attempt& each) { return each.span != nullptr; }))
        recorder_.attemptOver(*attempt);
    for (UserRequest* request : requests_.select([](const UserRequest& each) { return each.holds > 0; })) {
        if (request->outcome == Outcome::Stuck)
            recorder_.userAnswered(*request, never);
        countOrphans(*request);
        recorder_.requestOver(*request);
    }
    for (ServiceState& service : services_)
        for (Pool& pool : service.pools) {
            recorder_.queueChanging(service, pool, never);
            recorder_.poolWasFull(service, pool.fullSince, never);
        }
}

} // namespace lab::engine
