#include "core/engine/rules.h"

namespace lab::engine {

void Connections::warmUp() {
    const System& system = sim_.system;
    const auto replicasOf = [&](const std::string& name) {
        return system.services.contains(name) ? static_cast<std::size_t>(system.services.at(name).replicas) : 1;
    };
    replicasAtStart_ = {replicasOf(hosts_.caller), replicasOf(hosts_.callee)};
    unused_.idle.clear();
    if (size_ > 0)
        unused_.idle.push_back(fallIdle(size_, keyOf(keyOf("start"), static_cast<std::uint64_t>(system.seed))));
}

ConnectionPool& Connections::poolOf(const Attempt& attempt) {
    const std::pair<std::size_t, std::size_t> replicas(attempt.caller.replica, attempt.pool->replica);
    const auto [entry, isNew] = pools_.try_emplace(replicas);
    ConnectionPool& pool = entry->second;
    if (isNew) {
        pool.owner = this;
        if (replicas.first < replicasAtStart_.first && replicas.second < replicasAtStart_.second)
            pool.idle = unused_.idle;
    }
    return pool;
}

/// The caller hears of a close one handshake's time after it.
ConnectionPool::Idle Connections::fallIdle(std::int64_t count, Key key) const {
    const ServicePlan& callee = *callee_->plan;
    const Time closedAt = plus(sim_.now, callee.settings.keepalive);
    const Time heardAt = closedAt == never ? never : plus(closedAt, callee.handshake.draw(key, Purpose::Close));
    return {count, closedAt, std::min(heardAt, plus(sim_.now, idleLimit_))};
}

void Connections::acquire(Attempt& attempt) {
    ConnectionPool& pool = poolOf(attempt);
    attempt.connectionPool = &pool;
    Recorder::connectionAskedFor(attempt);
    if (pool.waiters.empty() && canSupply(pool)) {
        handOver(pool, attempt);
        return;
    }
    pool.waiters.push_back(attempt);
    Recorder::connectionAwaited(attempt, pool.waiters.size());
    attempt.stage = Attempt::Stage::AwaitingConnection;
    setTimer(attempt, plus(sim_.now, attempt.policy().acquireTimeout), Ending::AcquireTimeout);
    setAlarm(sim_, attempt);
}

/// An idle one, or room to open one. It first forgets those that the caller has dropped.
bool Connections::canSupply(ConnectionPool& pool) const {
    while (!pool.idle.empty() && pool.idle.back().droppedAt <= sim_.now)
        pool.idle.pop_back();
    return !pool.idle.empty() || pool.inUse < size_ || size_ == 0;
}

void Connections::handOver(ConnectionPool& pool, Attempt& attempt) {
    ++pool.inUse;
    attempt.stage = Attempt::Stage::Connecting;
    attempt.sequenceOnConnection = ++sim_.sequence;
    if (pool.idle.empty()) {

        Recorder::connectionOpened(attempt);
        openConnection(sim_, attempt);
        return;
    }
    const bool closed = pool.idle.back().closedAt <= sim_.now;
    if (--pool.idle.back().count == 0)
        pool.idle.pop_back();
    attempt.acquired = sim_.now;
    Recorder::connectionReused(attempt);
    if (closed)
        cutShort(sim_, attempt, Outcome::Failed, Finish::FoundClosed);
    else
        sendOnKeptConnection(sim_, attempt);
}

void ConnectionPool::giveBack(Attempt& attempt, bool reusable) {
    owner->takeBack(*this, attempt, reusable);
}

void Connections::takeBack(ConnectionPool& pool, Attempt& attempt, bool reusable) {
    attempt.connectionPool = nullptr;
    if (attempt.stage == Attempt::Stage::AwaitingConnection) {
        pool.waiters.erase(pool.waiters.iterator_to(attempt));
        return;
    }
    if (--pool.inUse < size_ && reusable)
        pool.idle.push_back(fallIdle(1, attempt.key));
    serveWaitersSoon(pool);
}

/// Not at once: the callee has yet to free the thread that went with the connection.
void Connections::serveWaitersSoon(ConnectionPool& pool) {
    if (pool.waiters.empty())
        return;
    sim_.followUps.emplace_back([this, &pool] {
        while (!pool.waiters.empty() && canSupply(pool)) {
            Attempt& first = pool.waiters.front();
            pool.waiters.pop_front();
            handOver(pool, first);
        }
    });
}

void Connections::follow(const LinkState& link) {
    const CallPolicy& policy = link.plan->policy;
    callee_ = link.callee->host;
    size_ = policy.connections == unlimited ? 0 : policy.connections;
    idleLimit_ = policy.connectionIdle;
    if (size_ > 0 && !link.connections && link.attemptsInFlight > 0)
        countThoseInUse(link);
    closeSurplus(unused_);
    for (auto& [replicas, pool] : pools_) {
        closeSurplus(pool);
        serveWaitersSoon(pool);
    }
}

/// A pool that is switched on in mid-run takes over the connections that attempts have opened for themselves.
void Connections::countThoseInUse(const LinkState& link) {
    for (Attempt* attempt : sim_.attempts.select(
             [&](const Attempt& each) { return each.link == &link && each.callerWaits() && !each.connectionPool; })) {
        attempt->connectionPool = &poolOf(*attempt);
        ++attempt->connectionPool->inUse;
    }
}

/// Oldest first.
void Connections::closeSurplus(ConnectionPool& pool) const {
    std::int64_t room = size_ - pool.inUse;
    boost::container::deque<ConnectionPool::Idle> kept;
    for (auto idle = pool.idle.rbegin(); idle != pool.idle.rend() && room > 0; ++idle)
        if (idle->droppedAt > sim_.now) {
            kept.push_front({std::min(idle->count, room), idle->closedAt, idle->droppedAt});
            room -= idle->count;
        }
    pool.idle = std::move(kept);
}

void Connections::closeIdle() {
    unused_.idle.clear();
    for (auto& [replicas, pool] : pools_)
        pool.idle.clear();
}

void planConnections(Simulation& sim, LinkState& link) {
    const bool areKept = link.plan->policy.connections != unlimited;
    if (!areKept && !link.connections)
        return;
    const Link hosts = sim.system.hostsOf(sim.graph.links[link.index]);
    Connections& connections = sim.connections.try_emplace(hosts, sim, hosts).first->second;
    connections.follow(link);
    link.connections = areKept ? &connections : nullptr;
}

void closeConnectionsTo(Simulation& sim, const ServiceState& host) {
    for (auto& [hosts, connections] : sim.connections)
        if (&connections.callee() == &host)
            connections.closeIdle();
    // Those that are still in use carry a request or a reply that was lost.
    std::vector<Attempt*> cutOff = sim.attempts.select([&](const Attempt& each) {
        return each.connectionPool && each.pool->host == &host && each.stage >= Attempt::Stage::RequestDropped;
    });
    std::ranges::sort(cutOff, {}, &Attempt::sequence);
    for (Attempt* attempt : cutOff) {
        stopWaiting(sim, *attempt, Ending::ConnectionReset, Outcome::Failed);
        setAlarm(sim, *attempt);
    }
}

} // namespace lab::engine
