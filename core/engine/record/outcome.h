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
    ConnectionReset,
    ConnectTimeout,
    AcquireTimeout,
    ReadTimeout,
    TotalTimeout,
    SystemTimeout,
    KeptSystemTimeout,
    ClientDeadline,
    ClippedRead,
    EnforcedLimit
};

constexpr std::string_view nameOf(Ending ending) {
    constexpr auto names = std::to_array<std::string_view>(
        {"waiting", "reply", "abandoned", "connection closed by a restart", "connect timeout", "acquire timeout",
         "read timeout", "total timeout", "the system's 127 s limit", "the system's 925 s limit", "deadline",
         "read timeout, clipped by the budget", "enforced budget"});
    static_assert(names.size() == static_cast<std::size_t>(Ending::EnforcedLimit) + 1);
    return names.at(static_cast<std::size_t>(ending));
}

inline constexpr std::size_t endingCount = static_cast<std::size_t>(Ending::EnforcedLimit) + 1;

constexpr bool isTimeout(Ending ending) {
    return ending >= Ending::ConnectTimeout;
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
    Restart,
    FoundClosed,
    WorkTimeout,
    Cancelled
};

constexpr std::string_view nameOf(Finish finish) {
    constexpr auto names =
        std::to_array<std::string_view>({"unfinished", "done", "a call failed", "threads and queue full", "rate limit",
                                         "queue timeout", "deadline passed", "connection refused", "error", "restarted",
                                         "connection already closed", "work timeout", "cancelled"});
    static_assert(names.size() == static_cast<std::size_t>(Finish::Cancelled) + 1);
    return names.at(static_cast<std::size_t>(finish));
}

constexpr bool neverArrived(Finish finish) {
    return finish == Finish::Refused || finish == Finish::FoundClosed;
}

constexpr bool closesConnection(Finish finish) {
    return neverArrived(finish) || finish == Finish::Restart;
}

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
    SharedFetch,
    CacheHit,
    StaleHit,
    CachedError,
    FallbackService,
    Pending,
    FoundDone,
    FoundNotDone,
    DeferredFailed
};

constexpr std::string_view nameOf(CallEvent event) {
    constexpr auto names = std::to_array<std::string_view>(
        {"backoff", "fallback", "breaker open", "bulkhead full", "no time left", "no retry token", "shared fetch",
         "cache hit", "stale cache entry", "cached failure", "fallback service", "left pending",
         "look-up found it done", "look-up found it not done", "deferred call failed"});
    static_assert(names.size() == static_cast<std::size_t>(CallEvent::DeferredFailed) + 1);
    return names.at(static_cast<std::size_t>(event));
}

inline constexpr std::size_t callEventCount = static_cast<std::size_t>(CallEvent::DeferredFailed) + 1;

} // namespace lab
