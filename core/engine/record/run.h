#pragma once

#include "core/engine/record/latencies.h"
#include "core/engine/record/outcome.h"
#include "core/scenario/system.h"

#include <memory>
#include <vector>

namespace lab {

struct TrafficTally {
    std::array<std::int64_t, allOutcomes.size()> outcomes{};
    Latencies latencies;       ///< Of successes.
    double timeToTimeouts = 0; ///< Summed over the requests that timed out, in nanoseconds.

    std::int64_t count(Outcome outcome) const { return outcomes.at(static_cast<std::size_t>(outcome)); }
    std::int64_t successes() const { return count(Outcome::Served) + count(Outcome::Degraded); }
    /// As a percentage. With no requests, none was lost.
    double percentServed() const {
        return offered() == 0 ? 100 : 100 * static_cast<double>(successes()) / static_cast<double>(offered());
    }
    std::int64_t offered() const {
        return successes() + count(Outcome::Rejected) + count(Outcome::Timeout) + count(Outcome::Failed) +
               count(Outcome::Stuck);
    }
};

/// Times are sums of nanoseconds, which can outgrow an integer.
struct ServiceTally {
    std::int64_t requests = 0;
    std::int64_t rejected = 0;
    std::int64_t cancelled = 0;
    std::int64_t workTimeouts = 0;
    std::int64_t queueTimeouts = 0;
    std::int64_t rateLimited = 0;
    std::int64_t leftQueued = 0; ///< When nothing more could happen.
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
    Latencies handshakes; ///< Also those that a kept connection saved.
    Latencies replies;    ///< From the end of the handshake: what a read timeout sees.
    Latencies onThread;   ///< What a work timeout sees.
    Latencies totals;
    std::map<std::size_t, Latencies> repliesByTraffic; ///< A rare traffic vanishes in the p99 of all.
};

struct LinkTally {
    std::int64_t calls = 0;
    std::int64_t attempts = 0;
    std::int64_t retries = 0;
    std::int64_t hedges = 0;
    std::int64_t handshakes = 0;
    std::int64_t mostAwaitingConnection = 0;
    std::int64_t neverEnded = 0;
    std::int64_t foundClosed = 0;
    std::int64_t workTimeoutReplies = 0;
    std::int64_t turnedAway = 0; ///< By the callee, before it did any work.
    std::array<std::int64_t, 3> trueStates{};
    std::int64_t falseTimeouts = 0;

    std::int64_t breakerOpenings = 0;
    std::array<std::int64_t, callEventCount> events{};
    std::array<std::int64_t, endingCount> endings{};   ///< Of timeouts only.
    std::map<std::size_t, std::int64_t> cutsByTraffic; ///< Timeouts, work timeouts and calls with no time left.
    std::shared_ptr<CallSamples> sampled;              ///< Null in most runs, of which trials keep hundreds.

    const CallSamples& samples() const {
        static const CallSamples none;
        return sampled ? *sampled : none;
    }

    std::int64_t count(TrueState state) const { return trueStates.at(static_cast<std::size_t>(state)); }
    std::int64_t count(CallEvent event) const { return events.at(static_cast<std::size_t>(event)); }
    std::int64_t count(Ending ending) const { return endings.at(static_cast<std::size_t>(ending)); }
    std::int64_t acquireTimeouts() const { return count(Ending::AcquireTimeout); }
    /// By the caller's budget, ahead of the call's own timers.
    std::int64_t clipped() const { return count(Ending::ClippedRead) + count(Ending::EnforcedLimit); }
    std::int64_t timeouts() const { return trueStates[0] + trueStates[1] + trueStates[2]; }
};

/// The result of one simulation. The lists follow the Graph's numbering.
struct Run {
    std::vector<TrafficTally> traffics;
    std::vector<ServiceTally> services;
    std::vector<LinkTally> links;
    Time measuredTime = 0; ///< What the pools' averages are taken over.
    Time lastEvent = 0;
    bool stoppedEarly = false; ///< At a backlog, as RunOptions asked.
};

} // namespace lab
