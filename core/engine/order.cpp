#include "core/engine/state.h"

// At one instant: work ends and replies arrive; then timeouts fire from the outermost caller in, with a service's
// calls before its own deadline; then requests arrive, by the name of their traffic. Within a rank the older is first.

namespace lab::engine {
namespace {

constexpr std::uint64_t stepRank = 0;
constexpr std::uint64_t knockRank = 1;
constexpr std::uint64_t lastRank = 0xFFFF;

constexpr std::uint64_t attemptTimerRank(std::uint64_t depth) {
    return 4 * depth + 2;
}

constexpr std::uint64_t guardTimerRank(std::uint64_t depth) {
    return attemptTimerRank(depth) + 1;
}

std::uint64_t rankOf(const Attempt& attempt) {
    if (attempt.alarm == attempt.stepAt)
        return attempt.stage == Attempt::Stage::Knocking ? (attempt.knocksLast ? lastRank : knockRank) : stepRank;
    const std::uint32_t depth = attempt.caller.depth;
    return attempt.alarm == attempt.timerAt ? attemptTimerRank(depth) : guardTimerRank(depth + 1) + 1;
}

std::uint64_t rankOf(const Guard& guard) {
    const bool sleeps = guard.state == Guard::State::BackingOff || guard.state == Guard::State::FallingBack;
    return sleeps && guard.alarm == guard.wakeAt ? stepRank : guardTimerRank(guard.caller.depth);
}

} // namespace

std::uint64_t orderOf(const Sleeper& sleeper) {
    const auto order = [](std::uint64_t rank, std::uint64_t sequence) { return rank << 40U | sequence; };
    if (sleeper.kind == Sleeper::Kind::Attempt) {
        const auto& attempt = static_cast<const Attempt&>(sleeper);
        return order(rankOf(attempt), attempt.sequence);
    }
    if (sleeper.kind == Sleeper::Kind::Guard) {
        // After every attempt of the same rank, so that a retry finds the threads that this instant frees.
        const auto& guard = static_cast<const Guard&>(sleeper);
        return order(rankOf(guard), std::uint64_t{1} << 39U | guard.sequence);
    }
    const auto& source = static_cast<const Source&>(sleeper);
    return order(source.traffic->index, static_cast<std::uint64_t>(source.user + 1));
}

} // namespace lab::engine
