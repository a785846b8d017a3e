#include "core/engine/simulation.h"

#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::engine {

Simulation::Simulation(const World& world, const Graph& graph, const RunOptions& options)
    : graph_(graph), cancel_(options.cancel), system_(world.system), recorder_(options, world.system.duration),
      traffics_(graph.traffics.size()), services_(graph.services.size()), links_(graph.links.size()) {
    planAll(world);
}

Run Simulation::run() {
    // Any duration can be added to a clock below this without overflow.
    constexpr Time endOfTime = Time{1} << 62U;
    for (const Moment& moment : moments_) {
        runUntil(moment.at);
        now_ = moment.at;
        reach(moment);
        // A moment can move every alarm, and count no step.
        keepHouse();
    }
    runUntil(endOfTime);
    if (queue_.next().alarm != never)
        throw InputError("the run would go on past the limit of 146 simulated years");
    countUnfinished();
    return recorder_.finish(traffics_, services_, links_, lastEvent_);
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

std::uint64_t Simulation::countStep(std::uint64_t& steps) {
    if (++steps % 4096 == 0) [[unlikely]]
        keepHouse();
    return steps;
}

LAB_RARE void Simulation::keepHouse() {
    throwIfCancelled(cancel_);
    queue_.tidy();
    arrivals_.tidy();
    const auto refuse = [&](const std::string& limit) {
        throw InputError(
            fmt::format("at {} the run passed the limit of {}; shorten it, or lower its traffic or retries",
                        describeDuration(now_), limit));
    };
    if (std::max(attemptSteps_, guardSteps_) > limits::attempts)
        refuse(formatCount(limits::attempts) + " attempts");
    if (std::max(attempts_.capacity(), guards_.capacity()) > limits::inFlight)
        refuse(formatCount(limits::inFlight) + " attempts in flight at once");
}

LAB_RARE void Simulation::countUnfinished() {
    for (const Attempt* attempt :
         attempts_.select([](const Attempt& each) { return each.stage != Attempt::Stage::Over; }))
        recorder_.requestStuck(*attempt);
    for (const Guard* guard :
         guards_.select([](const Guard& each) { return each.state == Guard::State::Waiting && each.deferred; }))
        recorder_.note(*guard, CallEvent::DeferredFailed, never, never);
    for (UserRequest* request : requests_.select([](const UserRequest& each) { return each.holds > 0; })) {
        if (request->outcome == Outcome::Stuck)
            recorder_.userAnswered(*request, never);
        countOrphans(*request);
    }
    for (ServiceState& service : services_)
        for (Pool& pool : service.pools) {
            recorder_.queueChanging(service, pool, never);
            recorder_.poolWasFull(service, pool.fullSince, never);
        }
}

} // namespace lab::engine
