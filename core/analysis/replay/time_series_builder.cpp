#include "core/analysis/replay/time_series_builder.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace lab {
namespace {

constexpr std::size_t percentileSlices = 150;

std::size_t sliceOf(Time time, Time horizon, std::size_t slices) {
    const double at = static_cast<double>(time) / static_cast<double>(horizon) * static_cast<double>(slices);
    return std::min(static_cast<std::size_t>(std::min(at, 1e9)), slices - 1);
}

// A latency's bucket is its eight leading bits, and how far they are shifted.
constexpr std::size_t bucketsPerOctave = 128;
constexpr std::size_t bucketCount = 64 * bucketsPerOctave;

std::size_t bucketOf(Time latency) {
    const int shift = std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(latency))) - 8);
    return static_cast<std::size_t>(shift) * bucketsPerOctave + static_cast<std::size_t>(latency >> shift);
}

Time middleOf(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket / bucketsPerOctave, 1) - 1;
    return (static_cast<Time>(bucket - shift * bucketsPerOctave) << shift) + (Time{1} << shift) / 2;
}

} // namespace

void TimeSeriesBuilder::Overlap::add(TimeRange interval, Time horizon) {
    if (interval.from >= horizon || interval.until <= interval.from)
        return;
    changes_.resize(TimeSeries::slices + 2);
    for (const auto& [time, height] : {std::pair(interval.from, 1), {std::min(interval.until, horizon), -1}}) {
        const double at = static_cast<double>(time) / static_cast<double>(horizon) * TimeSeries::slices;
        const auto slice = static_cast<std::size_t>(at);
        const double late = at - static_cast<double>(slice);
        changes_[slice] += height * (1 - late);
        changes_[slice + 1] += height * late;
    }
}

Curve TimeSeriesBuilder::Overlap::curve() const {
    Curve levels;
    double level = 0;
    for (std::size_t slice = 0; slice + 2 < changes_.size(); ++slice)
        levels.push_back(std::max(0.0, level += changes_[slice]));
    return levels;
}

void TimeSeriesBuilder::SliceLatencies::add(Time latency) {
    samples.push_back(latency);
    if (samples.size() >= bucketCount / 2)
        moveToBuckets();
}

void TimeSeriesBuilder::SliceLatencies::addTo(SliceLatencies& sum) const {
    sum.samples.insert(sum.samples.end(), samples.begin(), samples.end());
    sum.buckets.resize(std::max(sum.buckets.size(), buckets.size()));
    std::ranges::transform(buckets, sum.buckets, sum.buckets.begin(), std::plus());
}

void TimeSeriesBuilder::SliceLatencies::moveToBuckets() {
    buckets.resize(bucketCount);
    for (const Time sample : samples)
        ++buckets[bucketOf(sample)];
    samples.clear();
}

double TimeSeriesBuilder::SliceLatencies::percentile(Share share) {
    if (!buckets.empty()) {
        moveToBuckets();
        std::int64_t rank = share.rankIn(std::reduce(buckets.begin(), buckets.end(), std::int64_t{0}));
        std::size_t bucket = 0;
        while ((rank -= buckets[bucket]) > 0)
            ++bucket;
        return inMilliseconds(middleOf(bucket));
    }
    if (samples.empty())
        return std::nan("");
    const auto ranked = samples.begin() + share.rankIn(std::ssize(samples)) - 1;
    std::ranges::nth_element(samples, ranked);
    return inMilliseconds(*ranked);
}

TimeSeriesBuilder::TimeSeriesBuilder(const Graph& graph, Focus focus, Time horizon, bool crowded)
    : focus_(focus), crowded_(crowded), threads_(graph.traffics.size()), latencies_(percentileSlices),
      attempts_(graph.links.size()), attemptRates_(graph.links.size()) {
    series_.focus = focus;
    series_.horizon = horizon;
    series_.outcomeRates.fill(Curve(TimeSeries::slices));
    series_.beat = std::max(100 * millisecond, horizon / 3000);
    series_.answerRates.resize(graph.traffics.size());
    series_.lossRates.resize(graph.traffics.size());
    series_.arrivals.resize(graph.traffics.size());
    calls_.resize(graph.links.size());
    waiting_.resize(graph.links.size());
    awaitingConnection_.resize(graph.links.size());
    for (std::size_t link = 0; link < graph.links.size(); ++link)
        if (const std::string& pool = graph.services[focus.service];
            graph.hostOf(graph.links[link].caller) == pool || graph.hostOf(graph.links[link].callee) == pool)
            calls_[link] = &series_.calls[link];
}

void TimeSeriesBuilder::attemptEnded(const Span& span) {
    if (span.traffic == focus_.traffic) {
        ++attempts_[span.link];
        repeats_ = repeats_ || span.retry > 0 || span.hedge;
        addToRate(attemptRates_[span.link], span.sent);
    }
    if (CallSeries* call = calls_[span.link])
        addCall(span, *call);
    if (span.host == focus_.service && span.arrived != never)
        addStay(span);
}

void TimeSeriesBuilder::addCall(const Span& span, CallSeries& call) {
    if (!span.deferred) {
        waiting_[span.link].add(span.awaited(), series_.horizon);
        awaitingConnection_[span.link].add(span.awaitingConnection(), series_.horizon);
    }
    if (span.finish == Finish::WorkTimeout)
        addToRate(call.workTimeouts, span.finished);
    else if (span.finish == Finish::Cancelled)
        addToRate(call.cancellations, span.finished);
    else if (span.finish == Finish::FoundClosed)
        addToRate(call.closedConnections, span.finished);
    else if (isTimeout(span.ending) && span.acquired != never && span.connected() == never)
        addToRate(call.handshakesCutShort, span.left);
    if (span.left != never)
        call.longestWait = std::max(call.longestWait, span.left - span.sent);
    if (span.hedge || span.retry > 0)
        addToRate(span.hedge ? call.hedges : call.retries, span.sent);
    if (isTimeout(span.ending)) {
        addToRate(call.timeouts, span.left);
        addToRate(call.secondsToTimeouts, span.left, inSeconds(span.left - span.sent));
    }
}

void TimeSeriesBuilder::noted(const CallNote& remark) {
    CallSeries* call = calls_[remark.link];
    if (call && (remark.event == CallEvent::BreakerRefusal || remark.event == CallEvent::BulkheadRefusal))
        addToRate(remark.event == CallEvent::BreakerRefusal ? call->breakerRefusals : call->bulkheadRefusals,
                  remark.from);
    if (call && remark.isPause() && remark.event != CallEvent::Fallback)
        waiting_[remark.link].add(remark.when(), series_.horizon);
    if (call && remark.event == CallEvent::FallbackService)
        addToRate(call->standIns, remark.from);
}

void TimeSeriesBuilder::addStay(const Span& span) {
    const bool turnedAway = span.finish == Finish::QueueFull || span.finish == Finish::RateLimited;
    if (turnedAway)
        addToRate(series_.turnedAway, span.arrived);
    if (span.arrived < series_.horizon) {
        std::vector<Time>& firsts =
            turnedAway ? series_.arrivals[span.traffic].turnedAway : series_.arrivals[span.traffic].admitted;
        const auto beat = static_cast<std::size_t>(span.arrived / series_.beat);
        firsts.resize(std::max(firsts.size(), beat + 1), never);
        firsts[beat] = std::min(firsts[beat], span.arrived);
    }
    if (span.finished != never)
        series_.longestStay = std::max(series_.longestStay, span.finished - span.arrived);
    queued_.add(span.inQueue(), series_.horizon);
    if (span.started != never) {
        threads_[span.traffic].add({span.started, span.finished}, series_.horizon);
        leaked_.add({span.finished, span.released}, series_.horizon);
    }
}

void TimeSeriesBuilder::requestEnded(const RequestRecord& request) {
    addDot(request);
    const Time ended = request.answered == never ? request.arrived : request.answered;
    addToRate(series_.answerRates[request.traffic], ended);
    if (!succeeded(request.outcome))
        addToRate(series_.lossRates[request.traffic], ended);
    if (request.traffic != focus_.traffic)
        return;
    ++requests_;
    longWaiting_.add({request.arrived + TimeSeries::longWait, request.answered}, series_.horizon);
    addToRate(series_.requestRate, request.arrived);
    addToRate(series_.outcomeRates.at(static_cast<std::size_t>(request.outcome)), ended);
    if (succeeded(request.outcome) && request.answered <= series_.horizon)
        latencies_[sliceOf(request.answered, series_.horizon, percentileSlices)].add(request.answered -
                                                                                     request.arrived);
}

/// Of requests that would be drawn on top of one another, one is enough.
void TimeSeriesBuilder::addDot(const RequestRecord& request) {
    const bool stuck = request.answered == never;
    const Time time = stuck ? request.arrived : request.answered;
    const double latency = stuck ? noNumber : inMilliseconds(request.answered - request.arrived);
    const auto row = static_cast<std::uint64_t>(std::log2(std::clamp(latency * 1000, 1.0, 1e15)) * (crowded_ ? 4 : 8));
    const std::uint64_t column = sliceOf(time, series_.horizon, crowded_ ? 200 : 400);
    const std::uint64_t cell =
        column << 32U | row << 16U | std::uint64_t{request.traffic} << 3U | static_cast<std::uint64_t>(request.outcome);
    if (time <= series_.horizon && cellsWithDots_.insert(cell).second)
        series_.dots.push_back({inSeconds(time), latency, request.key, request.traffic, request.outcome});
}

void TimeSeriesBuilder::addToRate(Curve& rate, Time time, double amount) const {
    constexpr std::size_t slices = TimeSeries::slices;
    rate.resize(slices);
    if (time <= series_.horizon)
        rate[sliceOf(time, series_.horizon, slices)] += amount * slices / inSeconds(series_.horizon);
}

void TimeSeriesBuilder::finishPercentiles() {
    constexpr std::size_t window = 5;
    SliceLatencies recent;
    for (std::size_t slice = 0; slice < percentileSlices; ++slice) {
        recent.samples.clear();
        recent.buckets.clear();
        for (std::size_t back = 0; back < window && back <= slice; ++back)
            latencies_[slice - back].addTo(recent);
        series_.rollingP50.push_back(recent.percentile(p50));
        series_.rollingP99.push_back(recent.percentile(p99));
    }
}

TimeSeries TimeSeriesBuilder::finish() {
    for (const Overlap& overlap : threads_)
        series_.threadsByTraffic.push_back(overlap.curve());
    series_.leakedThreads = leaked_.curve();
    series_.queued = queued_.curve();
    series_.longWaiting = longWaiting_.curve();
    for (auto& [link, call] : series_.calls) {
        call.waiting = waiting_[link].curve();
        call.awaitingConnection = awaitingConnection_[link].curve();
    }
    finishPercentiles();
    if (repeats_) {
        series_.repeatedLink = static_cast<std::size_t>(std::ranges::max_element(attempts_) - attempts_.begin());
        series_.amplification = attempts_[series_.repeatedLink] / requests_;
        series_.attemptRate = attemptRates_[series_.repeatedLink];
    }
    return std::move(series_);
}

} // namespace lab
