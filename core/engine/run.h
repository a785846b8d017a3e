#pragma once

#include "core/engine/latencies.h"
#include "core/engine/outcome.h"
#include "core/scenario/system.h"

#include <deque>

namespace lab {

struct TrafficTally {
    std::array<std::int64_t, allOutcomes.size()> outcomes{};
    Latencies latencies; ///< Of successes.

    std::int64_t count(Outcome outcome) const { return outcomes.at(static_cast<std::size_t>(outcome)); }
    std::int64_t successes() const { return count(Outcome::Served) + count(Outcome::Degraded); }
    std::int64_t offered() const {
        return successes() + count(Outcome::Rejected) + count(Outcome::Timeout) + count(Outcome::Failed) +
               count(Outcome::Stuck);
    }
};

/// Times are sums of nanoseconds, which can outgrow an integer.
struct ServiceTally {
    std::int64_t requests = 0;
    std::int64_t rejected = 0;
    double busyTime = 0;
    double fullTime = 0; ///< Averaged over replicas.
    double wastedTime = 0;
    std::int64_t queueMax = 0;
    Latencies replies;
    std::int64_t writes = 0;
    std::int64_t duplicateWrites = 0;
    std::int64_t orphanWrites = 0;
};

/// Successful attempts, kept only when a run is asked to measure its calls.
struct CallSamples {
    std::int64_t count = 0;
    Latencies handshakes;
    Latencies replies; ///< From the end of the handshake: what a read timeout sees.
    Latencies totals;
};

struct LinkTally {
    std::int64_t calls = 0;
    std::int64_t attempts = 0;
    std::int64_t retries = 0;
    std::int64_t hedges = 0;
    std::array<std::int64_t, 3> trueStates{};
    std::int64_t falseTimeouts = 0;
    std::int64_t clipped = 0;
    std::int64_t breakerOpenings = 0;
    std::array<std::int64_t, callEventCount> events{};
    CallSamples samples;

    std::int64_t count(TrueState state) const { return trueStates.at(static_cast<std::size_t>(state)); }
    std::int64_t count(CallEvent event) const { return events.at(static_cast<std::size_t>(event)); }
    std::int64_t timeouts() const { return trueStates[0] + trueStates[1] + trueStates[2]; }
};

inline constexpr std::int32_t untraced = -1;

struct RequestRecord {
    Time arrived = 0;
    Time answered = never;
    std::uint64_t key = 0; ///< The same in both worlds.
    std::uint16_t traffic = 0;
    Outcome outcome = Outcome::Stuck;
};

/// One attempt, from both ends. A step that never came is at `never`.
struct Span {
    Time sent = 0;
    Time arrived = never;
    Time started = never;
    Time workEnded = never;
    Time finished = never;
    Time released = never; ///< Later than `finished` when the slot leaked.
    Time left = never;     ///< When the caller stopped waiting.
    Time committed = never;
    Time deadline = never;
    std::int32_t request = untraced;
    std::int32_t parent = untraced;
    std::uint16_t link = 0;
    std::uint16_t service = 0;
    std::uint16_t replica = 0;
    std::uint16_t retry = 0;
    std::uint16_t incidents = 0;
    Ending ending = Ending::StillWaiting;
    Finish finish = Finish::Unfinished;
    Outcome outcome = Outcome::Stuck; ///< The callee's own.
    TrueState trueState = TrueState::NeverStarted;
    bool hedge = false;
    bool deferred = false;

    bool wasHitBy(IncidentKind kind) const { return (incidents & bitOf(kind)) != 0; }
    static constexpr std::uint16_t bitOf(IncidentKind kind) {
        return static_cast<std::uint16_t>(1U << static_cast<unsigned>(kind));
    }
};

struct CallNote {
    Time from = 0;
    Time until = 0;
    std::int32_t request = untraced;
    std::int32_t parent = untraced;
    std::uint16_t link = 0;
    CallEvent event = CallEvent::Backoff;
};

/// A breaker refuses from `opened`, probes from `probing`, and closes or opens anew at `ended`.
struct BreakerSpell {
    std::size_t link = 0;
    Time opened = 0;
    Time probing = 0;
    Time ended = never;
};

/// Everything that happened, each list in order of its first time.
struct Trace {
    static constexpr std::size_t mostSpans = 3'000'000;

    std::deque<RequestRecord> requests;
    std::deque<Span> spans;
    std::deque<CallNote> notes;
    std::vector<BreakerSpell> breakers;
    Time fullAt = never; ///< Nothing that began later was kept.
};

/// The result of one simulation. The lists follow the Graph's numbering.
struct Run {
    std::vector<TrafficTally> traffics;
    std::vector<ServiceTally> services;
    std::vector<LinkTally> links;
    Time measuredTime = 0; ///< What the pools' averages are taken over.
    Time lastEvent = 0;
    Trace trace;
};

} // namespace lab
