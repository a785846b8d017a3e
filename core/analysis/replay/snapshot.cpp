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
                   span.arrived <= time ? span.arrived : never,
                   span.left,
                   isTimeout(span.ending),
                   span.wasHitBy(IncidentKind::Trickle) && span.workEnded <= time,
                   span.retry};
}

} // namespace

TraceIndex::TraceIndex(const Trace& trace) : blockEnds_((trace.spans.size() + blockSize - 1) / blockSize) {
    std::size_t index = 0;
    for (const Span& span : trace.spans) {
        Time& end = blockEnds_[index++ / blockSize];
        end = std::max({end, span.left, calleeEnd(span)});
    }
}

Snapshot TraceIndex::at(const Trace& trace, const Graph& graph, Time time) const {
    Snapshot snapshot{time,
                      std::vector<PoolSnapshot>(graph.services.size()),
                      {},
                      std::vector<std::int64_t>(graph.links.size()),
                      std::vector<BreakerState>(graph.links.size())};
    std::unordered_map<std::int32_t, std::pair<std::size_t, std::size_t>>
        callers; // By span: its pool, and its place there.
    const auto visit = [&](const Span& span) {
        if (span.awaited().contains(time)) {
            ++snapshot.inFlight[span.link];
            snapshot.attempts.push_back(
                {span.link, span.traffic, time - span.sent, span.left == never ? never : span.left - span.sent});
            if (const auto caller = callers.find(span.parent); caller != callers.end() && !span.deferred)
                await(snapshot.pools[caller->second.first].running[caller->second.second], span, time);
        }
        const bool running = span.onThread().contains(time);
        if (!running && !span.inQueue().contains(time))
            return;
        PoolSnapshot& pool = snapshot.pools[span.service];
        if (running && span.workEnded <= time)
            callers[span.id] = {span.service, pool.running.size()};
        ++(running ? pool.busy : pool.waiting);
        (running ? pool.running : pool.queued)
            .push_back({span.request, span.arrived, span.started, span.traffic, span.replica, stateOf(span, time),
                        span.left <= time});
    };
    for (std::size_t block = 0; block < blockEnds_.size() && trace.spans[block * blockSize].sent <= time; ++block) {
        const std::size_t end = blockEnds_[block] > time ? std::min(trace.spans.size(), (block + 1) * blockSize) : 0;
        for (std::size_t index = block * blockSize; index < end && trace.spans[index].sent <= time; ++index)
            visit(trace.spans[index]);
    }
    for (const BreakerSpell& spell : trace.breakers)
        if (spell.opened <= time && time < spell.ended)
            snapshot.breakers[spell.link] = time < spell.probing ? BreakerState::Open : BreakerState::Probing;
    return snapshot;
}

} // namespace lab
