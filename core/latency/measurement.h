#pragma once

#include "core/engine/record/latencies.h"
#include "core/scenario/latency.h"

#include <functional>

namespace lab {

/// What the user has said about a file. Anything left out is read from the file, or asked about.
struct LatencyChoices {
    std::optional<Time> unit{};
    std::string column{};
    std::string label{};
    std::optional<char> decimalMark{};
};

/// Latencies read from a file: each one, or a histogram of them.
struct Measurement {
    enum class Question : std::uint8_t { None, Column, Label, Unit, DecimalMark };
    struct Bucket {
        Time upper; ///< Never, for the open bucket at the end.
        std::int64_t cumulative;
    };
    /// The two are equal unless the file is a histogram.
    struct Bounds {
        Time low;
        Time high;
    };

    std::string format;
    std::vector<std::string> columns;
    std::vector<std::string> labels;
    LatencyChoices read; ///< What was used, whether given or found.
    /// Reading stops at the first thing that the file leaves open.
    Question question = Question::None;
    std::string questionText;

    Latencies samples;
    std::vector<Bucket> buckets;
    std::int64_t failed = 0;
    std::vector<std::string> notes;

    void ask(Question what, std::string text);
    std::int64_t count() const { return buckets.empty() ? samples.count() : buckets.back().cumulative; }
    Bounds percentile(Share share) const;
    /// "143 ms", or "100 ms to 250 ms".
    std::string describe(Share share) const;
    /// As quantiles that are densest in the tail.
    Latency toLatency() const;
};

/// Gives the next piece of UTF-8 text, or nothing at the end.
using TextSource = std::function<std::string()>;

/// Streams tables, so their size costs no memory. An InputError names the line and the cause.
Measurement readLatencies(const TextSource& source, const LatencyChoices& choices);

} // namespace lab
