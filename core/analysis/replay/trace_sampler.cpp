#include "core/analysis/replay/trace_sampler.h"

#include <bit>
#include <numeric>

namespace lab {
namespace {

constexpr std::uint16_t mostKeptAtWork = 512;
constexpr std::uint16_t mostKeptInQueue = 128;

/// Fewer for a large graph, since each lane has a count for each frame.
std::size_t framesFor(const Graph& graph) {
    constexpr std::size_t mostCounts = 8'000'000;
    return std::bit_floor(
        std::min<std::size_t>(16'384, mostCounts / (2 * graph.services.size() + 2 * graph.links.size())));
}

} // namespace

TraceSampler::TraceSampler(const Graph& graph, Time end, std::size_t mostAttempts)
    : mostAttempts_(mostAttempts), frames_(framesFor(graph)),
      countSpacing_(static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(end) / frames_))),
      keptSpacing_(countSpacing_), threads_(graph.services.size()), queues_(graph.services.size()),
      calls_(graph.links.size()), connectionWaits_(graph.links.size()), pauses_(graph.links.size()),
      lastSpells_(graph.links.size(), never) {}

std::size_t TraceSampler::firstFrameFrom(Time time, unsigned spacing) const {
    const std::uint64_t frame = (static_cast<std::uint64_t>(time) + (std::uint64_t{1} << spacing) - 1) >> spacing;
    return static_cast<std::size_t>(std::min<std::uint64_t>(frame, frames_ >> (spacing - countSpacing_)));
}

void TraceSampler::count(Lane& lane, TimeRange stay) const {
    const std::size_t first = firstFrameFrom(stay.from, countSpacing_);
    const std::size_t end = firstFrameFrom(stay.until, countSpacing_);
    if (first >= end)
        return;
    lane.counts.resize(frames_ + 1);
    ++lane.counts[first];
    --lane.counts[end];
}

/// Whether any frame of its stay has room for it.
bool TraceSampler::admit(Lane& lane, TimeRange stay, std::uint16_t room) const {
    const std::size_t first = firstFrameFrom(stay.from, keptSpacing_);
    const std::size_t end = firstFrameFrom(stay.until, keptSpacing_);
    if (first >= end)
        return false;
    if (lane.kept.empty()) {
        lane.kept.resize(firstFrameFrom(never, keptSpacing_));
        lane.hasRoom.resize(lane.kept.size(), true);
    }
    bool admitted = false;
    for (std::size_t frame = lane.hasRoom[first] ? first : lane.hasRoom.find_next(first); frame < end;
         frame = lane.hasRoom.find_next(frame)) {
        admitted = true;
        lane.hasRoom[frame] = ++lane.kept[frame] < room;
    }
    return admitted;
}

bool TraceSampler::admit(const Span& span) {
    const bool onThread = admit(threads_[span.host], span.onThread(), mostKeptAtWork);
    const bool inQueue = admit(queues_[span.host], span.inQueue(), mostKeptInQueue);
    return admit(calls_[span.link], span.awaited(), mostKeptAtWork) || onThread || inQueue;
}

void TraceSampler::attemptEnded(const Span& span) {
    constexpr std::size_t fewestFrames = 8;
    count(threads_[span.host], span.onThread());
    count(queues_[span.host], span.inQueue());
    count(calls_[span.link], span.awaited());
    count(connectionWaits_[span.link], span.awaitingConnection());
    if (!admit(span))
        return;
    trace_.spans.push_back(span);
    while (trace_.spans.size() > mostAttempts_ && firstFrameFrom(never, keptSpacing_) > fewestFrames)
        dropEveryOtherFrame();
}

void TraceSampler::noted(const CallNote& remark) {
    if (remark.isPause() && trace_.notes.size() < mostAttempts_ &&
        admit(pauses_[remark.link], remark.when(), mostKeptAtWork))
        trace_.notes.push_back(remark);
}

void TraceSampler::dropEveryOtherFrame() {
    ++keptSpacing_;
    for (std::vector<Lane>* lanes : {&threads_, &queues_, &calls_, &pauses_})
        for (Lane& lane : *lanes) {
            lane.kept.clear();
            lane.hasRoom.clear();
        }
    trace_.spans.erase(std::ranges::remove_if(trace_.spans, [&](const Span& span) { return !admit(span); }).begin(),
                       trace_.spans.end());
    const auto isLeftOut = [&](const CallNote& pause) {
        return !admit(pauses_[pause.link], pause.when(), mostKeptAtWork);
    };
    trace_.notes.erase(std::ranges::remove_if(trace_.notes, isLeftOut).begin(), trace_.notes.end());
}

/// Of a breaker that flaps between two frames, the first spell stands for all.
void TraceSampler::breakerSpellEnded(const BreakerSpell& spell) {
    const std::size_t frame = firstFrameFrom(spell.opened, countSpacing_);
    Time& last = lastSpells_[spell.link];
    if (last != never && firstFrameFrom(last, countSpacing_) == frame &&
        firstFrameFrom(spell.ended, countSpacing_) == frame)
        return;
    last = spell.opened;
    trace_.breakers.push_back(spell);
}

Trace TraceSampler::takeTrace() {
    for (std::vector<Lane>* lanes : {&threads_, &queues_, &calls_, &connectionWaits_})
        for (Lane& lane : *lanes)
            std::partial_sum(lane.counts.begin(), lane.counts.end(), lane.counts.begin());
    std::ranges::sort(trace_.spans, {}, &Span::id);
    return std::move(trace_);
}

Time TraceSampler::lastFrameBy(Time time) const {
    return static_cast<Time>(firstFrameFrom(plus(time, 1), keptSpacing_) - 1) << keptSpacing_;
}

void TraceSampler::correctCounts(Snapshot& snapshot) const {
    const auto countIn = [&](const Lane& lane) {
        return lane.counts.empty() ? 0 : lane.counts[static_cast<std::size_t>(snapshot.time >> countSpacing_)];
    };
    for (std::size_t service = 0; service < threads_.size(); ++service) {
        snapshot.pools[service].busy = countIn(threads_[service]);
        snapshot.pools[service].waiting = countIn(queues_[service]);
    }
    std::ranges::transform(calls_, snapshot.inFlight.begin(), countIn);
    std::ranges::transform(connectionWaits_, snapshot.awaitingConnection.begin(), countIn);
}

} // namespace lab
