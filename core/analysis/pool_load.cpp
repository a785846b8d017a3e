#include "core/analysis/pool_load.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace lab {
namespace {

double seconds(Time time) {
    return time == never ? noNumber : inSeconds(time);
}

/// How long a request holds a thread, and what it met.
struct Hold {
    double seconds = 0;
    bool affected = false;
    bool fails = false;
    double bulkhead = noNumber; ///< The tightest one between here and the dependency.
    const Link* via = nullptr;
    double share = 0; ///< Of the requests, those that meet the dependency.
};

/// One traffic's part of the graph by number, since it is walked once for each dependency.
class TrafficTree {
public:
    TrafficTree(const System& system, const Graph& graph, const std::string& traffic, Threat threat)
        : holds_(graph.services.size()) {
        const Traffic& settings = system.traffics.at(traffic);
        const double deadline = seconds(deadlineSent(system, traffic));
        std::map<std::string, double> visits;
        for (const auto& [link, crossings] : crossingsPerRequest(system, traffic))
            visits[link.callee] += crossings;
        const std::map<std::string, Time> cancelled = cancelledAfter(system, traffic);
        const std::vector<std::string> reached = servicesReached(system, traffic);
        for (const std::string& name : std::views::reverse(reached)) {
            const Service service = system.withHost(name);
            const bool capped =
                service.budget == Budget::Enforce || (service.budget == Budget::ClipRead && threat == Threat::Silence);
            const double mostAtOnce =
                settings.users == unlimited ? noNumber : static_cast<double>(settings.users * settings.batch);
            Node& node = nodes.emplace_back(Node{
                graph.serviceIndex(name), graph.serviceIndex(system.hostOf(name)), inSeconds(service.latency.mean()),
                std::min({capped ? deadline : noNumber, seconds(service.workTimeout), seconds(cancelled.at(name))}),
                visits[name] * settings.peakRequestRate(), mostAtOnce});
            for (const auto& step : system.route(traffic, name)) {
                auto& calls = node.steps.emplace_back();
                for (const std::string& callee : step)
                    if (const Link link{name, callee}; system.policy(link).isAwaited())
                        calls.push_back(edgeOf(system, graph, link, threat));
            }
        }
    }

    /// The hold at every service, by its number, while this one misbehaves.
    const std::vector<Hold>& holdsWhile(std::size_t broken) {
        for (const Node& node : nodes) {
            Hold hold{node.ownWork};
            for (auto step = node.steps.begin(); step != node.steps.end() && !hold.fails; ++step)
                addStep(hold, *step, broken);
            hold.seconds = std::min(hold.seconds, node.cap);
            holds_[node.service] = hold;
        }
        return holds_;
    }

    struct Edge {
        const Link* link;
        std::size_t callee;
        std::size_t host;
        double share;
        double handshake;
        double underThreat;
        double underSilence;
        double bulkhead;
        bool survivesFailure;
    };
    struct Node {
        std::size_t service;
        std::size_t host;
        double ownWork;
        double cap;
        double rate;
        double mostAtOnce;
        std::vector<std::vector<Edge>> steps{};
    };
    std::vector<Node> nodes; ///< Callees before callers.

private:
    static Edge edgeOf(const System& system, const Graph& graph, const Link& link, Threat threat) {
        const CallPolicy& policy = system.policy(link);
        const double silence = seconds(longestWait(system, link, Threat::Silence));
        // A work timeout answers for a callee in trouble, unless requests can pile up before they get a thread there.
        const Service callee = system.withHost(link.callee);
        const double endedByCallee =
            longestAcquire(system, link) == 0 && (callee.threads == unlimited || callee.queue == 0)
                ? seconds(callee.workTimeout) * static_cast<double>(policy.retries + 1)
                : noNumber;
        // A handshake that hangs never gets as far as the read.
        const double handshakes = inSeconds(std::min({policy.connectTimeout, policy.totalTimeout, systemTimeout})) *
                                  static_cast<double>(policy.retries + 1);
        return {&graph.links[graph.linkIndex(link)],
                graph.serviceIndex(link.callee),
                graph.serviceIndex(system.hostOf(link.callee)),
                policy.share,
                longestAcquire(system, link) > 0 ? 0 : inSeconds(system.host(link.callee).connect.mean()),
                threat == Threat::HungHandshake ? handshakes
                                                : std::min(endedByCallee, seconds(longestWait(system, link, threat))),
                silence,
                policy.bulkhead == unlimited ? noNumber : static_cast<double>(policy.bulkhead),
                !policy.fallback.isNone() || !policy.fallbackTo.empty() || policy.reconcileAfter != never};
    }

    void addStep(Hold& hold, const std::vector<Edge>& step, std::size_t broken) const {
        double slowest = 0;
        for (const Edge& edge : step) {
            const Hold& below = holds_[edge.callee];
            const bool direct = edge.callee == broken || edge.host == broken;
            const double wait = edge.handshake + below.seconds;
            slowest = std::max(slowest, edge.share * (direct ? edge.underThreat : std::min(edge.underSilence, wait)));
            if (!direct && !below.affected)
                continue;
            hold.affected = true;
            hold.via = edge.link;
            hold.share = std::max(hold.share, edge.share * (direct ? 1 : below.share));
            hold.fails |=
                edge.share == 1 && !edge.survivesFailure && (direct || below.fails || wait > edge.underSilence);
            hold.bulkhead = std::min({hold.bulkhead, edge.bulkhead, direct ? noNumber : below.bulkhead});
        }
        hold.seconds += slowest;
    }

    std::vector<Hold> holds_;
};

struct Demand {
    double free = 0;  ///< Threads held by requests that the dependency leaves alone.
    double stuck = 0; ///< And by those that wait on it.
    double rate = 0;
    double bulkhead = 0;
    const Link* via = nullptr;
};

std::vector<Demand> demandWhile(std::vector<TrafficTree>& trees, std::size_t services, std::size_t broken) {
    std::vector<Demand> demands(services);
    for (TrafficTree& tree : trees) {
        const std::vector<Hold>& holds = tree.holdsWhile(broken);
        for (const TrafficTree::Node& node : tree.nodes) {
            const Hold& hold = holds[node.service];
            Demand& demand = demands[node.host];
            if (node.rate == 0)
                continue;
            (hold.affected ? demand.stuck : demand.free) += std::min(node.mostAtOnce, node.rate * hold.seconds);
            if (hold.affected) {
                demand.rate += node.rate * hold.share;
                demand.bulkhead = std::max(demand.bulkhead, hold.bulkhead);
                demand.via = hold.via;
            }
        }
    }
    return demands;
}

} // namespace

std::map<std::string, PoolLoad> worstPoolLoads(const System& system, Threat threat) {
    const Graph graph(system);
    const std::size_t count = graph.services.size();
    std::vector<TrafficTree> trees;
    trees.reserve(graph.traffics.size());
    for (const std::string& traffic : graph.traffics)
        trees.emplace_back(system, graph, traffic, threat);
    const std::vector<Demand> healthy = demandWhile(trees, count, count);
    std::vector<PoolLoad> worst(count);
    for (std::size_t broken = 0; broken < count; ++broken) {
        const std::vector<Demand> demands = demandWhile(trees, count, broken);
        for (std::size_t pool = 0; pool < count; ++pool) {
            const Demand& demand = demands[pool];
            const double threads = demand.free + std::min(demand.stuck, demand.bulkhead);
            if (demand.via && threads > worst[pool].threads)
                worst[pool] = {graph.services[pool], graph.services[broken], *demand.via, threads, healthy[pool].free,
                               demand.rate};
        }
    }
    std::map<std::string, PoolLoad> loads;
    for (const PoolLoad& load : worst)
        if (!load.pool.empty() && system.services.at(load.pool).threads != unlimited)
            loads[load.pool] = load;
    return loads;
}

double callRate(const System& system, const Link& link) {
    double rate = 0;
    for (const auto& [name, traffic] : system.traffics)
        rate += crossingsPerRequest(system, name)[link] * traffic.peakRequestRate();
    return rate;
}

} // namespace lab
