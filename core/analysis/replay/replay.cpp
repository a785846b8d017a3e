#include "core/analysis/replay/replay.h"

#include "core/analysis/replay/time_series_builder.h"
#include "core/engine/limits/workload.h"

namespace lab {
namespace {

/// All that is learnt from a large run the first time through.
struct FirstLook : TraceListener {
    FirstLook(TraceSampler& frames, TimeSeriesBuilder& charts, SlowestRequests& slowestOnes)
        : sampler(frames), builder(charts), slowest(slowestOnes) {}

    void attemptEnded(const Span& span) override {
        sampler.attemptEnded(span);
        builder.attemptEnded(span);
        slowest.attemptEnded(span);
    }
    void noted(const CallNote& remark) override {
        sampler.noted(remark);
        builder.noted(remark);
    }
    void requestEnded(const RequestRecord& request) override {
        ++requests;
        builder.requestEnded(request);
    }
    void breakerSpellEnded(const BreakerSpell& spell) override { sampler.breakerSpellEnded(spell); }

    TraceSampler& sampler;
    TimeSeriesBuilder& builder;
    SlowestRequests& slowest;
    std::int64_t requests = 0;
};

} // namespace

Replay::Replay(World world, Graph graph, const Options& options, Supervisor* supervisor)
    : world_(std::move(world)), graph_(std::move(graph)), slowest_(graph_.traffics.size(), world_.system.duration) {
    if (expectedAttempts(world_) > static_cast<double>(options.mostAttemptsKept) || !keepWhole(options, supervisor))
        keepFrames(options, supervisor);
    index_ = TraceIndex(trace_);
}

bool Replay::keepWhole(const Options& options, Supervisor* supervisor) {
    TraceKeeper keeper(options.mostAttemptsKept);
    try {
        run_ = simulate(world_, graph_, {.range = options.range, .listener = &keeper, .supervisor = supervisor});
    } catch (const TraceKeeper::TooLarge&) {
        return false;
    }
    trace_ = std::move(keeper.trace);
    requests_ = std::ssize(trace_.requests);
    for (const Span& span : trace_.spans)
        slowest_.attemptEnded(span);
    return true;
}

void Replay::keepFrames(const Options& options, Supervisor* supervisor) {
    TraceSampler& sampler =
        sampler_.emplace(graph_, 2 * world_.system.duration, static_cast<std::size_t>(options.mostAttemptsKept / 2));
    TimeSeriesBuilder builder(graph_, options.focus, options.horizon, true);
    FirstLook look(sampler, builder, slowest_);
    run_ = simulate(world_, graph_, {.range = options.range, .listener = &look, .supervisor = supervisor});
    trace_ = sampler.takeTrace();
    requests_ = look.requests;
    guessedSeries_ = std::make_shared<TimeSeries>(builder.finish());
}

void Replay::tell(TraceListener& listener, Supervisor* supervisor) const {
    if (isWhole())
        trace_.tell(listener);
    else // An empty range spares it the tallies.
        simulate(world_, graph_, {.range = {0, 0}, .listener = &listener, .supervisor = supervisor});
}

Snapshot Replay::at(Time time) const {
    Snapshot snapshot = index_.at(trace_, graph_, sampler_ ? sampler_->lastFrameBy(time) : time);
    if (sampler_)
        sampler_->correctCounts(snapshot);
    return snapshot;
}

std::shared_ptr<const TimeSeries> Replay::series(Focus focus, Time horizon, Supervisor* supervisor) const {
    if (guessedSeries_ && guessedSeries_->focus == focus && guessedSeries_->horizon == horizon)
        return guessedSeries_;
    TimeSeriesBuilder builder(graph_, focus, horizon, !isWhole() || requests_ > 5000);
    tell(builder, supervisor);
    return std::make_shared<TimeSeries>(builder.finish());
}

std::optional<RequestTrace> Replay::find(const RequestQuery& query, Supervisor* supervisor) const {
    RequestFinder finder(query);
    try {
        tell(finder, supervisor);
    } catch (const RequestFinder::Found&) {
        return std::move(finder.found);
    }
    return std::move(finder.found);
}

} // namespace lab
