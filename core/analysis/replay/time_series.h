#pragma once

#include "core/engine/simulate.h"

namespace lab {

/// The pool and the traffic that the live charts follow.
struct Focus {
    std::size_t service = 0;
    std::size_t traffic = 0;
    bool operator==(const Focus&) const = default;
};

/// Equal slices of the run from 0 to the horizon. Times are in seconds and latencies in milliseconds, ready to plot.
using Curve = std::vector<double>;

struct Dot {
    double time = 0;    ///< When it was answered, or when it arrived if it never was.
    double latency = 0; ///< Infinite for a stuck request.
    std::uint64_t key = 0;
    std::uint16_t traffic = 0;
    Outcome outcome = Outcome::Served;
};

/// A run reduced to what a chart can show. The size does not grow with the run.
struct TimeSeries {
    static constexpr std::size_t fineSlices = 300;
    static constexpr std::size_t coarseSlices = 60;

    Focus focus;
    Time horizon = 0;
    std::vector<Curve> threadsByTraffic; ///< Empty for a traffic that never comes to the pool.
    Curve leakedThreads;
    Curve queued;
    Time firstFull = never;

    std::vector<Dot> dots;
    Curve rollingP50; ///< Of the watched traffic's successes. NaN where there were none.
    Curve rollingP99;

    std::array<Curve, allOutcomes.size()> outcomeRates; ///< Of the watched traffic, per second, in coarse slices.
    Curve requestRate;
    Curve attemptRate; ///< On the call that it repeats most. Empty when it repeats none.
    std::size_t repeatedLink = 0;
    double amplification = 1;
};

/// The percentage of the watched traffic's answers in the last few seconds that were successes.
struct RecentSuccess {
    std::optional<double> rate;
    double degraded; ///< The part of that rate that was degraded.
    Time period;
};
RecentSuccess recentSuccessOf(const TimeSeries& series, Time now);
double degradedPercentOf(const TrafficTally& tally);

/// A setting's value from each time on.
using Steps = std::vector<std::pair<Time, std::int64_t>>;
Steps stepsOf(const World& world, const Address& address);

/// The pool that is full longest, and the traffic that suffers there without being hit by an incident itself. With no
/// run, it is a guess.
Focus naturalFocus(const Run* before, const Scenario& scenario, const Graph& graph);

} // namespace lab
