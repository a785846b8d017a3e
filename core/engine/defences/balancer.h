#pragma once

#include "core/engine/random.h"
#include "core/scenario/system.h"

namespace lab {

/// Picks the replica for an attempt.
class Balancer {
public:
    /// `loadOf(replica)` is how many requests it has running or queued.
    template <class LoadOf>
    std::size_t pick(const Service& service, Luck luck, LoadOf loadOf) {
        const auto replicas = static_cast<std::size_t>(service.replicas);
        if (service.balance == Balance::Random)
            return luck.below(replicas);
        const std::size_t first = turn_++ % replicas;
        std::size_t best = first;
        // Starting the search at the next in turn shares ties out evenly.
        if (service.balance == Balance::LeastBusy)
            for (std::size_t step = 1; step < replicas; ++step)
                if (loadOf((first + step) % replicas) < loadOf(best))
                    best = (first + step) % replicas;
        return best;
    }

private:
    std::size_t turn_ = 0;
};

} // namespace lab
