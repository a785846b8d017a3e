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
        if (service.balance == Balance::RoundRobin)
            return first;
        // Starting the search at the next in turn shares ties out evenly. Nothing beats an idle replica.
        std::size_t best = first;
        std::int64_t least = loadOf(first);
        for (std::size_t step = 1; step < replicas && least > 0; ++step) {
            const std::size_t replica = first + step < replicas ? first + step : first + step - replicas;
            if (const std::int64_t load = loadOf(replica); load < least) {
                least = load;
                best = replica;
            }
        }
        return best;
    }

private:
    std::size_t turn_ = 0;
};

} // namespace lab
