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

/// One call into or out of the watched pool. Rates are per second.
struct CallSeries {
    Curve waiting;            ///< Attempts that their caller waits for, and calls held up before one.
    Curve awaitingConnection; ///< Of those.
    Curve timeouts;
    Curve secondsToTimeouts; ///< Over `timeouts`, this is how long each took.
    Curve retries;
    Curve hedges;
    Curve breakerRefusals;
    Curve bulkheadRefusals;
    Curve workTimeouts; ///< At the callee, as are the next.
    Curve cancellations;
    Curve closedConnections;
    Curve handshakesCutShort;
    Curve standIns;       ///< Answers that a fallback service gave for it.
    Time longestWait = 0; ///< Of those that ended.
};

/// When one traffic reached the watched pool: the first request of each beat, or never.
struct Arrivals {
    std::vector<Time> admitted;
    std::vector<Time> turnedAway;
};

/// A run reduced to what a figure can show. The size does not grow with the run. A curve that is all zero may be empty.
struct TimeSeries {
    static constexpr std::size_t slices = 300;
    static constexpr Time longWait = 3 * second;

    Focus focus;
    Time horizon = 0;

    // The watched pool.
    std::vector<Curve> threadsByTraffic;
    Curve leakedThreads;
    Curve queued;
    Curve turnedAway;

    Time longestStay = 0;                    ///< Of those that ended.
    std::map<std::size_t, CallSeries> calls; ///< By link.
    Time beat = 0;
    std::vector<Arrivals> arrivals; ///< By traffic.

    std::vector<Dot> dots;
    std::vector<Curve> answerRates; ///< By traffic.
    std::vector<Curve> lossRates;

    // The watched traffic.
    Curve rollingP50; ///< Of its successes. NaN where there were none.
    Curve rollingP99;
    std::array<Curve, allOutcomes.size()> outcomeRates;
    Curve requestRate;
    Curve longWaiting; ///< Requests that have had no answer for `longWait`.
    Curve attemptRate; ///< On the call that it repeats most. Empty when it repeats none.
    std::size_t repeatedLink = 0;
    double amplification = 1;

    const CallSeries& call(std::size_t link) const;
    Curve busyThreads() const;
};

/// The last few seconds before some instant, which is what "now" means wherever a rate is shown.
class Recent {
public:
    Recent(const TimeSeries& series, Time now);

    /// Less than that has passed if it is the start.
    Time period() const { return period_; }
    bool isStart() const { return first_ == 0; }
    double mean(const Curve& curve) const;
    double rateOf(Outcome outcome) const { return mean(series_->outcomeRates.at(static_cast<std::size_t>(outcome))); }
    /// Of the watched traffic's answers. Nothing if it had none.
    std::optional<double> percentOf(std::initializer_list<Outcome> outcomes) const;
    /// The watched traffic's requests that have waited long, if they are enough to make its answers misleading.
    std::int64_t stillWaiting() const;
    /// Nearly all the watched pool's threads were busy, nearly all the time.
    bool wasFull(const Service& pool) const;
    /// Of any traffic's answers.
    double percentLost(std::size_t traffic) const;
    /// The traffic besides the watched one that loses the largest share, if any loses enough to mention.
    std::optional<std::size_t> worstOtherTraffic() const;
    std::optional<double> successRate() const { return percentOf({Outcome::Served, Outcome::Degraded}); }

private:
    const TimeSeries* series_;
    std::size_t first_;
    std::size_t end_;
    Time period_;
};

/// The last time that the pool was at its busiest while requests still arrived, during an incident if there is one.
Time worstTimeOf(const TimeSeries& series, const System& system);

double degradedPercentOf(const TrafficTally& tally);

/// A setting's value from each time on.
using Steps = std::vector<std::pair<Time, std::int64_t>>;
Steps stepsOf(const World& world, const Address& address);

/// The pool that is full longest, and the traffic that suffers there without being hit by an incident itself. With no
/// run, it is a guess.
Focus naturalFocus(const Run* before, const Scenario& scenario, const Graph& graph);

/// The same, but for whichever of the two is named.
Focus focusOf(const Run* before, const Scenario& scenario, const Graph& graph, const std::string& pool,
              const std::string& traffic);

} // namespace lab
