#include "core/engine/places.h"

// At one instant: work ends and replies arrive; then timeouts fire from the outermost caller in, with a service's
// calls before its own limits; then requests arrive, by the name of their traffic. Within a rank the older is first.
// A timer that could not start until a wait for a kept connection or a thread was over is as old as that moment.

namespace lab::engine {
namespace {

constexpr std::uint64_t stepRank = 0;
constexpr std::uint64_t arrivingRank = 1;
constexpr std::uint64_t lastRank = 0xFFFF;

constexpr std::uint64_t attemptTimerRank(std::uint64_t depth) {
    return 4 * depth + 2;
}

constexpr std::uint64_t callTimerRank(std::uint64_t depth) {
    return attemptTimerRank(depth) + 1;
}

constexpr std::uint64_t order(std::uint64_t rank, std::uint64_t sequence) {
    return rank << 40U | sequence;
}

std::uint64_t orderOf(const Attempt& attempt) {
    const std::uint32_t depth = attempt.caller.depth;
    if (attempt.alarm == attempt.stepAt) {
        const std::uint64_t arriving = attempt.followsTimeout ? lastRank : arrivingRank;
        return order(attempt.stage == Attempt::Stage::Arriving ? arriving : stepRank, attempt.sequence);
    }
    if (attempt.alarm != attempt.timerAt)
        return order(callTimerRank(depth + 1) + 1, std::max(attempt.sequence, attempt.sequenceOnThread));
    const bool setWhenSent = attempt.alarm == attempt.deadline && attempt.timer != Ending::ClippedRead;
    return order(attemptTimerRank(depth),
                 setWhenSent ? attempt.sequence : std::max(attempt.sequence, attempt.sequenceOnConnection));
}

/// After every attempt of the same rank, so that a retry finds the threads that this instant frees.
std::uint64_t orderOf(const Call& call) {
    return order(call.alarm == call.pauseEnds ? stepRank : callTimerRank(call.caller.depth),
                 std::uint64_t{1} << 39U | call.sequence);
}

} // namespace

std::uint64_t orderOf(const Event& event) {
    const auto& actor = static_cast<const Actor&>(event);
    if (actor.kind == Actor::Kind::Attempt)
        return orderOf(static_cast<const Attempt&>(actor));
    if (actor.kind == Actor::Kind::Call)
        return orderOf(static_cast<const Call&>(actor));
    const auto& source = static_cast<const Source&>(actor);
    return order(source.traffic->index, static_cast<std::uint64_t>(source.user + 1));
}

} // namespace lab::engine
