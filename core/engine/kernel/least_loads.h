#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

namespace lab {

/// Finds the least busy replica without looking at them all. It is a tree of the least load that each range of
/// replicas can have: it must be told when a load falls, and finds out by itself when one has risen.
class LeastLoads {
public:
    /// Of those that tie, the first from `start` on, round the end.
    template <class LoadOf>
    std::size_t find(std::size_t replicas, std::size_t start, LoadOf loadOf) {
        if (replicas != replicas_)
            reset(replicas);
        for (;;) {
            const std::size_t replica = firstLowest(start);
            const std::int64_t load = loadOf(replica);
            if (load == floors_[1])
                return replica;
            update(replica, load);
        }
    }

    void update(std::size_t replica, std::int64_t load) {
        if (replica >= replicas_)
            return;
        std::size_t at = leaves() + replica;
        for (floors_[at] = load; at > 1; at /= 2)
            floors_[at / 2] = std::min(floors_[at], floors_[at ^ 1U]);
    }

private:
    std::size_t leaves() const { return floors_.size() / 2; }

    void reset(std::size_t replicas) {
        replicas_ = replicas;
        floors_.assign(2 * std::bit_ceil(replicas), std::numeric_limits<std::int64_t>::max());
        for (std::size_t replica = 0; replica < replicas; ++replica)
            update(replica, 0);
    }

    std::size_t firstLowest(std::size_t start) const {
        std::size_t at = leaves() + start;
        // Each step is to the largest range that begins where this one ends. After the last, that is the whole.
        while (floors_[at] != floors_[1])
            at = (at + 1) >> std::countr_one(at);
        while (at < leaves())
            at = 2 * at + (floors_[2 * at] == floors_[1] ? 0 : 1);
        return at - leaves();
    }

    std::size_t replicas_ = 0;
    std::vector<std::int64_t> floors_;
};

} // namespace lab
