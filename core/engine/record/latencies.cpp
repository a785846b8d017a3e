#include "core/engine/record/latencies.h"

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>
#include <span>
#include <utility>

namespace lab {

LAB_RARE void Latencies::countBatch() {
    const std::span counts(counts_);
    for (const Time latency : std::span(batch_).first(std::exchange(batched_, 0))) {
        const std::uint64_t micros = (static_cast<std::uint64_t>(latency) + 500) / 1000;
        if (micros < counts.size())
            ++counts[micros];
        else
            samples_.push_back(micros);
    }
    if (samples_.size() >= spillAt_)
        spill();
}

void Latencies::spill() {
    // Counts take over the bulk of the samples, but only if that costs no more than a few times their memory.
    const auto bulk = samples_.begin() + static_cast<std::ptrdiff_t>(samples_.size() * 9 / 10);
    std::ranges::nth_element(samples_, bulk);
    const std::size_t affordable = counts_.size() + 8 * samples_.size();
    if (*bulk < affordable) {
        counts_.resize(std::min<std::uint64_t>(2 * *bulk + 1, affordable));
        std::erase_if(samples_, [&](std::uint64_t sample) { return sample < counts_.size() && ++counts_[sample] > 0; });
    }
    spillAt_ = std::max(spillAt_, 2 * samples_.size());
}

void Latencies::seal() {
    countBatch();
    std::partial_sum(counts_.begin(), counts_.end(), counts_.begin());
    boost::sort::spreadsort::integer_sort(samples_.begin(), samples_.end());
}

std::optional<Time> Latencies::percentile(Share share) const {
    if (count() == 0)
        return std::nullopt;
    const std::int64_t rank = share.rankIn(count());
    if (rank > counted())
        return static_cast<Time>(samples_[static_cast<std::size_t>(rank - counted() - 1)]) * microsecond;
    return (std::ranges::lower_bound(counts_, static_cast<std::uint32_t>(rank)) - counts_.begin()) * microsecond;
}

std::int64_t Latencies::countAbove(Time limit) const {
    const auto micros = static_cast<std::uint64_t>(limit / microsecond);
    if (micros < counts_.size())
        return count() - counts_[micros];
    return samples_.end() - std::ranges::upper_bound(samples_, micros);
}

} // namespace lab
