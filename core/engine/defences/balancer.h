#pragma once

#include "core/engine/kernel/least_loads.h"
#include "core/engine/plans.h"

#include <span>

namespace lab::engine {

struct ThreadPool;

/// What a service remembers in order to share attempts among its replicas.
struct Balancer {
    std::size_t nextInTurn = 0;
    LeastLoads loads;

    void loadFell(std::size_t replica, std::int64_t load) { loads.update(replica, load); }
};

/// For the attempt with this key.
ThreadPool& pickReplica(const ServiceState& callee, Key key);
ThreadPool& pickAmongAll(ServiceState& host, Key key);
ThreadPool& pickReplicaAmong(const ServiceState& callee, Key key, std::span<const std::size_t> replicas);

} // namespace lab::engine
