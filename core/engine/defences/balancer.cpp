#include "core/engine/rules.h"

namespace lab::engine {

namespace {

std::size_t takeTurn(const LinkState& link, std::uint16_t from) {
    Balancer& balancer = link.callee->host->balancer;
    return link.connections ? balancer.nextForPools.try_emplace({link.connections, from}, from).first->second++
                            : balancer.nextInTurn++;
}

} // namespace

ThreadPool& pickAmongAll(const LinkState& link, std::uint16_t from, Key key) {
    ServiceState& host = *link.callee->host;
    const Service& settings = host.plan->settings;
    const auto replicas = static_cast<std::size_t>(settings.replicas);
    if (settings.balance == Balance::Random)
        return *host.pools[Luck(key, Purpose::Replica).below(replicas)];
    const std::size_t first = takeTurn(link, from) % replicas;
    if (settings.balance == Balance::RoundRobin)
        return *host.pools[first];
    // Starting the search at the next in turn shares ties out evenly.
    const auto loadOf = [&](std::size_t replica) { return host.pools[replica]->load(); };
    return *host.pools[host.balancer.loads.find(replicas, first, loadOf)];
}

ThreadPool& pickReplica(const LinkState& link, std::uint16_t from, Key key) {
    return link.callee->onlyPool ? *link.callee->onlyPool : pickAmongAll(link, from, key);
}

ThreadPool& pickReplicaAmong(const LinkState& link, std::uint16_t from, Key key,
                             std::span<const std::size_t> replicas) {
    const ServiceState& host = *link.callee->host;
    const Balance balance = host.plan->settings.balance;
    if (balance == Balance::Random)
        return *host.pools[replicas[Luck(key, Purpose::Replica).below(replicas.size())]];
    const std::size_t first = takeTurn(link, from);
    std::size_t best = replicas[first % replicas.size()];
    for (std::size_t later = 1; balance == Balance::LeastBusy && later < replicas.size(); ++later)
        if (const std::size_t replica = replicas[(first + later) % replicas.size()];
            host.pools[replica]->load() < host.pools[best]->load())
            best = replica;
    return *host.pools[best];
}

} // namespace lab::engine
