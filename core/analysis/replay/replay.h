#pragma once

#include "core/analysis/replay/request_finder.h"
#include "core/analysis/replay/time_series.h"
#include "core/analysis/replay/trace_sampler.h"

namespace lab {

/// One finished run, to be looked at in any way, in memory that does not grow with its length. A small run is kept
/// whole. Of a large one it keeps frames, and anything else is found by running it again, which gives the same run.
class Replay {
public:
    struct Options {
        TimeRange range{};
        /// The charts that will probably be asked for. A right guess saves a large run from being run twice.
        Focus focus{};
        Time horizon = second;
        std::int64_t mostAttemptsKept = 1'000'000;
    };

    Replay(World world, Graph graph, const Options& options, Supervisor* supervisor = nullptr);

    const World& world() const { return world_; }
    const Run& run() const { return run_; }
    bool isWhole() const { return !sampler_; }
    std::size_t attemptsKept() const { return trace_.spans.size(); }
    std::int64_t requests() const { return requests_; }
    const std::vector<BreakerSpell>& breakerSpells() const { return trace_.breakers; }
    std::optional<std::uint64_t> slowestRequest(std::optional<std::size_t> traffic, Time by = never) const {
        return slowest_.of(traffic, by);
    }
    /// Of a large run, the last frame by this time.
    Snapshot at(Time time) const;

    // These take as long as the run itself, unless it is whole.
    std::shared_ptr<const TimeSeries> series(Focus focus, Time horizon, Supervisor* supervisor = nullptr) const;
    std::optional<RequestTrace> find(const RequestQuery& query, Supervisor* supervisor = nullptr) const;

private:
    bool keepWhole(const Options& options, Supervisor* supervisor);
    void keepFrames(const Options& options, Supervisor* supervisor);
    void tell(TraceListener& listener, Supervisor* supervisor) const;

    World world_;
    Graph graph_;
    Run run_;
    Trace trace_;
    TraceIndex index_{trace_};
    std::int64_t requests_ = 0;
    SlowestRequests slowest_;
    std::optional<TraceSampler> sampler_;
    std::shared_ptr<const TimeSeries> guessedSeries_;
};

} // namespace lab
