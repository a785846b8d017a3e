#include "core/engine/rules.h"

namespace lab::engine {

ThreadPool& pickAmongAll(ServiceState& host, Key key) {
    const Service& settings = host.plan->settings;
    const auto replicas = static_cast<std::size_t>(settings.replicas);
    if (settings.balance == Balance::Random)
        return *host.pools[Luck(key, Purpose::Replica).below(replicas)];
    const std::size_t first = host.balancer.nextInTurn++ % replicas;
    if (settings.balance == Balance::RoundRobin)
        return *host.pools[first];
    // Starting the search at the next in turn shares ties out evenly.
    const auto loadOf = [&](std::size_t replica) { return host.pools[replica]->load(); };
    return *host.pools[host.balancer.loads.find(replicas, first, loadOf)];
}

ThreadPool& pickReplica(const ServiceState& callee, Key key) {
    return callee.onlyPool ? *callee.onlyPool : pickAmongAll(*callee.host, key);
}

ThreadPool& pickReplicaAmong(const ServiceState& callee, Key key, std::span<const std::size_t> replicas) {
    ServiceState& host = *callee.host;
    const Balance balance = host.plan->settings.balance;
    if (balance == Balance::Random)
        return *host.pools[replicas[Luck(key, Purpose::Replica).below(replicas.size())]];
    const std::size_t first = host.balancer.nextInTurn++;
    std::size_t best = replicas[first % replicas.size()];
    for (std::size_t later = 1; balance == Balance::LeastBusy && later < replicas.size(); ++later)
        if (const std::size_t replica = replicas[(first + later) % replicas.size()];
            host.pools[replica]->load() < host.pools[best]->load())
            best = replica;
    return *host.pools[best];
}

} // namespace lab::engine
