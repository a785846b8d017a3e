#pragma once

#include "core/engine/kernel/least_loads.h"
#include "core/engine/plans.h"

#include <span>

namespace lab::engine {

class Connections;
struct ThreadPool;

/// What a service remembers in order to share attempts among its replicas.
struct Balancer {
    std::size_t nextInTurn = 0;
    /// A caller's replica that keeps connections takes its own turns. With one turn for all, each could fall into step
    /// with one replica here, and leave its other pools unused.
    std::map<std::pair<const Connections*, std::uint16_t>, std::size_t> nextForPools;
    LeastLoads loads;

    void loadFell(std::size_t replica, std::int64_t load) { loads.update(replica, load); }
};

/// For the attempt with this key, from this replica of the caller.
ThreadPool& pickReplica(const LinkState& link, std::uint16_t from, Key key);
ThreadPool& pickAmongAll(const LinkState& link, std::uint16_t from, Key key);
ThreadPool& pickReplicaAmong(const LinkState& link, std::uint16_t from, Key key, std::span<const std::size_t> replicas);

} // namespace lab::engine
