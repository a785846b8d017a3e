#include "core/analysis/replay/snapshot.h"

#include <algorithm>
#include <unordered_map>

namespace lab {
namespace {

Time calleeEnd(const Span& span) {
    return span.started != never ? span.released : span.arrived != never ? span.finished : 0;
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
    Snapshot snapshot{
        std::vector<PoolSnapshot>(graph.services.size()), {}, std::vector<BreakerState>(graph.links.size())};
    std::unordered_map<std::size_t, std::size_t> placeOfSpan;
    const auto visit = [&](std::size_t index, const Span& span) {
        const RequestRecord& request = trace.requests[static_cast<std::size_t>(span.request)];
        if (span.left > time) {
            snapshot.attempts.push_back(
                {span.link, request.traffic, time - span.sent, span.left == never ? never : span.left - span.sent});
            const auto parent = placeOfSpan.find(static_cast<std::size_t>(span.parent));
            if (parent != placeOfSpan.end() && !span.deferred)
                snapshot.pools[trace.spans[parent->first].service].running[parent->second].waitsOn = span.link;
        }
        if (span.arrived > time || calleeEnd(span) <= time)
            return;
        PoolSnapshot& pool = snapshot.pools[span.service];
        const bool running = span.started <= time;
        if (running && span.workEnded <= time)
            placeOfSpan[index] = pool.running.size();
        (running ? pool.running : pool.queued)
            .push_back({request.key, running ? span.started : span.arrived, request.traffic, span.replica, std::nullopt,
                        span.finished <= time, span.left <= time});
    };
    for (std::size_t block = 0; block < blockEnds_.size() && trace.spans[block * blockSize].sent <= time; ++block) {
        const std::size_t end = blockEnds_[block] > time ? std::min(trace.spans.size(), (block + 1) * blockSize) : 0;
        for (std::size_t index = block * blockSize; index < end && trace.spans[index].sent <= time; ++index)
            visit(index, trace.spans[index]);
    }
    for (const BreakerSpell& spell : trace.breakers)
        if (spell.opened <= time && time < spell.ended)
            snapshot.breakers[spell.link] = time < spell.probing ? BreakerState::Open : BreakerState::Probing;
    return snapshot;
}

} // namespace lab
