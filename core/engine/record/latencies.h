#pragma once

#include "core/engine/kernel/inlining.h"
#include "core/scenario/duration.h"

#include <array>
#include <vector>

namespace lab {

/// A share as a fraction, so that ranks are computed in integers.
struct Share {
    std::int64_t parts;
    std::int64_t whole;

    /// The nearest rank, counted from 1.
    constexpr std::int64_t rankIn(std::int64_t count) const {
        const std::int64_t rank = (count * parts + whole - 1) / whole;
        return rank < 1 ? 1 : rank;
    }
    static Share of(double share) { return {toTime(share * 1e6), 1'000'000}; }
};

inline constexpr Share p50{50, 100};
inline constexpr Share p95{95, 100};
inline constexpr Share p99{99, 100};
inline constexpr Share p999{999, 1000};
inline constexpr Share p100{1, 1};

/// Latencies, exact to the microsecond. Once there are many, the common ones become a count for each microsecond and
/// only the far tail stays as samples, so memory follows the spread and not the number.
class Latencies {
public:
    /// They are counted in batches, since the counts are too many for the processor's cache.
    void add(Time latency) {
        const std::size_t at = batched_++;
        batch_[at] = latency;
        if (at == batch_.size() - 1) [[unlikely]]
            countBatch();
    }

    /// Call once, after the last add() and before any question.
    void seal();

    std::int64_t count() const { return counted() + static_cast<std::int64_t>(samples_.size()); }
    std::optional<Time> percentile(Share share) const;
    std::int64_t countAbove(Time limit) const;

private:
    void countBatch();
    void spill();
    std::int64_t counted() const { return counts_.empty() ? 0 : counts_.back(); }

    std::size_t batched_ = 0;
    std::array<Time, 64> batch_{};
    std::vector<std::uint32_t> counts_; ///< Cumulative once sealed.
    std::vector<std::uint64_t> samples_;
    std::size_t spillAt_ = std::size_t{1} << 16U;
};

} // namespace lab
