#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lab {

enum class Outcome : std::uint8_t { Served, Degraded, Rejected, Timeout, Failed, Stuck };

inline constexpr std::array allOutcomes{Outcome::Served,  Outcome::Degraded, Outcome::Rejected,
                                        Outcome::Timeout, Outcome::Failed,   Outcome::Stuck};

constexpr bool succeeded(Outcome outcome) {
    return outcome <= Outcome::Degraded;
}

constexpr std::string_view nameOf(Outcome outcome) {
    constexpr std::array<std::string_view, 6> names{"served", "degraded", "rejected", "timeout", "failed", "stuck"};
    return names.at(static_cast<std::size_t>(outcome));
}

/// Why the caller of an attempt stopped waiting. Those from ConnectTimeout on are timeouts.
enum class Ending : std::uint8_t {
    StillWaiting,
    Reply,
    Abandoned,
    ConnectTimeout,
    ReadTimeout,
    TotalTimeout,
    SystemTimeout,
    ClientDeadline,
    ClippedRead,
    EnforcedLimit
};

constexpr bool isTimeout(Ending ending) {
    return ending >= Ending::ConnectTimeout;
}

constexpr bool isClipped(Ending ending) {
    return ending >= Ending::ClippedRead;
}

/// Why the callee stopped working on a request.
enum class Finish : std::uint8_t {
    Unfinished,
    Done,
    CallFailed,
    QueueFull,
    RateLimited,
    QueueTimeout,
    Deadline,
    Refused,
    Error,
    Restart
};

/// What the callee was really doing when its caller timed out.
enum class TrueState : std::uint8_t { NeverStarted, StillRunning, Completed };

/// Something that a call did other than send an attempt.
enum class CallEvent : std::uint8_t {
    Backoff,
    Fallback,
    BreakerRefusal,
    BulkheadRefusal,
    NoTimeLeft,
    NoRetryToken,
    CacheHit,
    StaleHit,
    CachedError,
    Pending,
    FoundDone,
    FoundNotDone,
    DeferredFailed
};
inline constexpr std::size_t callEventCount = static_cast<std::size_t>(CallEvent::DeferredFailed) + 1;

} // namespace lab
