#pragma once

#include "core/analysis/replay/time_series.h"

#include <unordered_set>

namespace lab {

/// Reduces a run to its charts as it goes by.
class TimeSeriesBuilder : public TraceListener {
public:
    /// A `crowded` run gets fewer dots.
    TimeSeriesBuilder(const Graph& graph, Focus focus, Time horizon, bool crowded);

    void attemptEnded(const Span& span) override;
    void noted(const CallNote& remark) override;
    void requestEnded(const RequestRecord& request) override;
    TimeSeries finish();

private:
    /// Averages how many intervals overlap each slice, at a fixed cost for each interval.
    class Overlap {
    public:
        void add(TimeRange interval, Time horizon);
        Curve curve() const;

    private:
        Curve changes_;
    };

    /// The successes of one slice. Once they are many, they are counted in buckets less than 1 % wide.
    struct SliceLatencies {
        std::vector<Time> samples;
        std::vector<std::uint32_t> buckets;

        void add(Time latency);
        void addTo(SliceLatencies& sum) const;
        void moveToBuckets();
        /// In milliseconds, or NaN if there are none.
        double percentile(Share share);
    };

    void addStay(const Span& span);
    void addCall(const Span& span, CallSeries& call);
    void addDot(const RequestRecord& request);
    void addToRate(Curve& rate, Time time, double amount = 1) const;
    void finishPercentiles();

    Focus focus_;
    bool crowded_;
    TimeSeries series_;
    std::vector<Overlap> threads_; ///< By traffic.
    Overlap leaked_;
    Overlap queued_;
    Overlap longWaiting_;
    std::vector<CallSeries*> calls_; ///< By link. Null unless it is into or out of the pool.
    std::vector<Overlap> waiting_;
    std::vector<Overlap> awaitingConnection_;
    std::unordered_set<std::uint64_t> cellsWithDots_;
    std::vector<SliceLatencies> latencies_;
    // Of the watched traffic.
    double requests_ = 0;
    bool repeats_ = false;
    std::vector<double> attempts_; ///< By link.
    std::vector<Curve> attemptRates_;
};

} // namespace lab
