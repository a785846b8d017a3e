#pragma once

#include "core/engine/places.h"

#include <boost/container/deque.hpp>

// Kept connections. They lie below the chain of defences: an attempt that waits for one is already in flight, under its
// own timers. An idle connection sets no alarm, since only the next attempt can find out what has become of it.

namespace lab::engine {

class Connections;

/// The connections from one replica of a caller to one of a callee.
struct ConnectionPool {
    /// Connections that fell idle together. They keep the limits that held then.
    struct Idle {
        std::int64_t count;
        Time closedAt;  ///< By the callee.
        Time droppedAt; ///< By the caller, which closes it or hears that the callee has.
    };

    Connections* owner = nullptr;
    std::int64_t inUse = 0;
    boost::container::deque<Idle> idle{}; ///< The one that was used last is at the back.
    List<Attempt, Waiters, true> waiters{};

    /// The attempt is done with its connection, or with waiting for one.
    void giveBack(Attempt& attempt, bool reusable);
};

/// All the pools between two hosts.
class Connections {
public:
    Connections(Simulation& sim, Link hosts) : sim_(sim), hosts_(std::move(hosts)) {}

    /// Call whenever a link between these hosts has a new plan.
    void follow(const LinkState& link);
    void acquire(Attempt& attempt);
    void takeBack(ConnectionPool& pool, Attempt& attempt, bool reusable);
    /// They are all open and idle at the start.
    void warmUp();
    void closeIdle();
    const ServiceState& callee() const { return *callee_; }

private:
    ConnectionPool& poolOf(const Attempt& attempt);
    ConnectionPool::Idle fallIdle(std::int64_t count, Key key) const;
    bool canSupply(ConnectionPool& pool) const;
    void handOver(ConnectionPool& pool, Attempt& attempt);
    void serveWaitersSoon(ConnectionPool& pool);
    void closeSurplus(ConnectionPool& pool) const;
    void countThoseInUse(const LinkState& link);

    Simulation& sim_;
    Link hosts_;
    const ServiceState* callee_ = nullptr;
    std::int64_t size_ = 0; ///< Zero while none are kept.
    Time idleLimit_ = never;
    std::map<std::pair<std::size_t, std::size_t>, ConnectionPool> pools_; ///< By the two replicas, from first use.
    ConnectionPool unused_;                                               ///< Any other that was there at the start.
    std::pair<std::size_t, std::size_t> replicasAtStart_;
};

void planConnections(Simulation& sim, LinkState& link);
/// For a restart, once the requests that it had are ended.
void closeConnectionsTo(Simulation& sim, const ServiceState& host);

} // namespace lab::engine
