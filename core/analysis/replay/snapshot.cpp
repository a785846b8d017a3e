#include "core/analysis/replay/snapshot.h"

#include <algorithm>
#include <unordered_map>

namespace lab {
namespace {

Time calleeEnd(const Span& span) {
    return span.started != never ? span.released : span.arrived != never ? span.finished : 0;
}

Occupant::State stateOf(const Span& span, Time time) {
    using enum Occupant::State;
    return time < span.started ? Queued : span.finished <= time ? Leaked : time < span.workEnded ? Working : Pausing;
}

void await(Occupant& caller, const Span& span, Time time) {
    if (caller.state == Occupant::State::Waiting && caller.wait.ends >= span.left)
        return;
    caller.state = Occupant::State::Waiting;
    caller.wait = {span.link,
                   span.sent,
                   span.acquired <= time ? span.acquired : never,
                   span.connected() <= time ? span.connected() : never,
                   span.left,
                   isTimeout(span.ending),
                   span.wasHitBy(IncidentKind::Trickle) && span.workEnded <= time,
                   span.retry};
}

void addBreakers(Snapshot& snapshot, const Trace& trace) {
    const Time time = snapshot.time;
    for (const BreakerSpell& spell : trace.breakers) {
        if (time < spell.opened || time >= spell.ended)
            continue;
        if (spell.replica)
            ++snapshot.replicasOut[spell.link];
        else
            snapshot.breakers[spell.link] = time < spell.probing ? BreakerState::Open : BreakerState::Probing;
    }
}

} // namespace

std::optional<ConnectionUse> connectionUseOf(const Snapshot& snapshot, const Graph& graph, const System& system,
                                             const Link& link) {
    const Link hosts = system.hostsOf(link);
    ConnectionUse use{system.policy(hosts).connections};
    if (use.size == unlimited)
        return std::nullopt;
    for (const std::string& end : {hosts.caller, hosts.callee})
        use.size *= system.services.contains(end) ? system.services.at(end).replicas : 1;
    for (std::size_t index = 0; index < graph.links.size(); ++index)
        if (graph.hostOf(graph.links[index].callee) == hosts.callee &&
            graph.hostOf(graph.links[index].caller) == hosts.caller) {
            use.waiting += snapshot.awaitingConnection[index];
            use.inUse += snapshot.inFlight[index] - snapshot.awaitingConnection[index];
        }
    return use;
}

TraceIndex::TraceIndex(const Trace& trace) : blockEnds_((trace.spans.size() + blockSize - 1) / blockSize) {
    std::size_t index = 0;
    for (const Span& span : trace.spans) {
        Time& end = blockEnds_[index++ / blockSize];
        end = std::max({end, span.left, calleeEnd(span)});
    }
    noteBlocks_.resize((trace.notes.size() + blockSize - 1) / blockSize, {never, 0});
    for (index = 0; const CallNote& remark : trace.notes)
        if (TimeRange& block = noteBlocks_[index++ / blockSize]; remark.isPause())
            block = {std::min(block.from, remark.from), std::max(block.until, remark.until)};
}

std::vector<const CallNote*> TraceIndex::pausesAt(const Trace& trace, Time time) const {
    std::vector<const CallNote*> pauses;
    for (std::size_t block = 0; block < noteBlocks_.size(); ++block) {
        const std::size_t end =
            noteBlocks_[block].contains(time) ? std::min(trace.notes.size(), (block + 1) * blockSize) : 0;
        for (std::size_t index = block * blockSize; index < end; ++index)
            if (const CallNote& remark = trace.notes[index]; remark.isPause() && remark.when().contains(time))
                pauses.push_back(&remark);
    }
    return pauses;
}

Snapshot TraceIndex::at(const Trace& trace, const Graph& graph, Time time) const {
    Snapshot snapshot{time,
                      std::vector<PoolSnapshot>(graph.services.size()),
                      {},
                      std::vector<std::int64_t>(graph.links.size()),
                      std::vector<std::int64_t>(graph.links.size()),
                      std::vector<BreakerState>(graph.links.size()),
                      std::vector<std::int64_t>(graph.links.size())};
    std::unordered_map<std::int32_t, std::pair<std::size_t, std::size_t>>
        callers; // By span: its pool, and its place there.
    const auto visit = [&](const Span& span) {
        if (span.awaited().contains(time)) {
            ++snapshot.inFlight[span.link];
            snapshot.awaitingConnection[span.link] += time < span.acquired ? 1 : 0;
            snapshot.attempts.push_back(
                {span.link, span.traffic, time - span.sent, span.left == never ? never : span.left - span.sent});
            if (const auto caller = callers.find(span.parent); caller != callers.end() && !span.deferred)
                await(snapshot.pools[caller->second.first].running[caller->second.second], span, time);
        }
        const bool running = span.onThread().contains(time);
        if (!running && !span.inQueue().contains(time))
            return;
        PoolSnapshot& pool = snapshot.pools[span.host];
        if (running && span.workEnded <= time)
            callers[span.id] = {span.host, pool.running.size()};
        ++(running ? pool.busy : pool.waiting);
        (running ? pool.running : pool.queued)
            .push_back({span.request, span.arrived, span.started, span.traffic, span.replica, span.service,
                        stateOf(span, time), span.left <= time});
    };
    for (std::size_t block = 0; block < blockEnds_.size() && trace.spans[block * blockSize].sent <= time; ++block) {
        const std::size_t end = blockEnds_[block] > time ? std::min(trace.spans.size(), (block + 1) * blockSize) : 0;
        for (std::size_t index = block * blockSize; index < end && trace.spans[index].sent <= time; ++index)
            visit(trace.spans[index]);
    }
    for (const CallNote* pause : pausesAt(trace, time))
        if (const auto caller = callers.find(pause->parent); caller != callers.end())
            snapshot.pools[caller->second.first].running[caller->second.second].pause = *pause;
    addBreakers(snapshot, trace);
    return snapshot;
}

} // namespace lab
