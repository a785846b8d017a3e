#pragma once

#include "core/engine/defences/least_loads.h"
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
        // Starting the search at the next in turn shares ties out evenly.
        return loads_.find(replicas, first, loadOf);
    }

    void loadFell(std::size_t replica, std::int64_t load) { loads_.update(replica, load); }

private:
    std::size_t turn_ = 0;
    LeastLoads loads_;
};

} // namespace lab
