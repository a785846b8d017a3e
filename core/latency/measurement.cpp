#include "core/latency/measurement.h"

#include "core/analysis/healthy_day.h"
#include "core/latency/formats.h"
#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

/// Appends until the text has this many bytes, and says whether the source ran out first.
bool fill(std::string& text, const TextSource& source, std::size_t bytes) {
    while (text.size() < bytes) {
        const std::string piece = source();
        if (piece.empty())
            return true;
        text += piece;
    }
    return false;
}

void noteThinTail(Measurement& result) {
    for (const auto& [name, share] : {std::pair("p99", p99), std::pair("p99.9", p999)})
        if (result.count() < samplesNeededFor(share)) {
            result.notes.push_back(fmt::format("Too few samples for a {}: there are {}, and it takes about {}.", name,
                                               formatCount(result.count()), formatCount(samplesNeededFor(share))));
            return;
        }
}

} // namespace

void Measurement::ask(Question what, std::string text) {
    question = what;
    questionText = std::move(text);
}

Measurement::Bounds Measurement::percentile(Share share) const {
    if (buckets.empty()) {
        const Time exact = samples.percentile(share).value_or(0);
        return {exact, exact};
    }
    const auto bucket = std::ranges::lower_bound(buckets, share.rankIn(count()), {}, &Bucket::cumulative);
    return {bucket == buckets.begin() ? 0 : (bucket - 1)->upper, bucket->upper};
}

std::string Measurement::describe(Share share) const {
    const auto [low, high] = percentile(share);
    const auto text = [](Time time) { return formatNumber(inMilliseconds(time)); };
    if (high == never)
        return fmt::format("above {} ms", text(low));
    return low == high ? text(high) + " ms" : fmt::format("{} to {} ms", text(low), text(high));
}

Latency Measurement::toLatency() const {
    Latency latency{Latency::Shape::Measured};
    // A histogram takes each bucket's upper end, which errs on the safe side. The last has none, and a note says so.
    for (const double share :
         {0.0,  0.01, 0.05, 0.1,   0.2,  0.3,   0.4,   0.5,   0.6,   0.7,   0.8,    0.85,   0.9,    0.925,   0.95,
          0.96, 0.97, 0.98, 0.985, 0.99, 0.993, 0.995, 0.997, 0.998, 0.999, 0.9995, 0.9998, 0.9999, 0.99999, 1.0}) {
        const auto [low, high] = percentile(Share::of(share));
        latency.quantiles.push_back({share, high == never ? low : high});
    }
    return latency;
}

Measurement readLatencies(const TextSource& source, const LatencyChoices& choices) {
    constexpr std::size_t headBytes = 256'000;
    constexpr std::size_t histogramBytes = 50'000'000;
    Measurement result;
    result.read = choices;
    std::string text;
    fill(text, source, headBytes);
    const bool prometheus = latency::isPrometheus(text);
    if (prometheus || latency::isPercentileOutput(text)) {
        if (!fill(text, source, histogramBytes))
            throw InputError(fmt::format("a histogram file is past the limit of {} MB", histogramBytes / 1'000'000));
        (prometheus ? latency::readPrometheus : latency::readPercentileOutput)(text, result);
    } else {
        latency::readTable(std::move(text), source, result);
    }
    result.samples.seal();
    if (result.question != Measurement::Question::None)
        return result;
    if (result.count() == 0)
        throw InputError(result.failed > 0
                             ? fmt::format("all {} requests failed, so there is no latency to use", result.failed)
                             : "there are no latencies in this file");
    noteThinTail(result);
    return result;
}

} // namespace lab
