#pragma once

#include "core/advice/evidence.h"

/// Defences worth trying, with values from the healthy day. None of them is known to help until it has been tried.
namespace lab::advice {

/// The course's margin between one layer's limit and the next.
inline constexpr Time comfortableMargin = 500 * millisecond;
/// Twice the p99; above the slowest healthy call; three and nine times that; and above the slowest in the incident.
inline constexpr int generosities = 5;

template <class Choice>
Value choice(Choice chosen) {
    return static_cast<std::int64_t>(chosen);
}

Remedy operator+(Remedy first, const Remedy& later);
/// Drops what is set already, and any that is left empty or is the same as an earlier one.
Remedies worthTrying(const System& system, const Remedies& remedies);

/// The most that a timeout on the way to this service can usefully be: under 30 s, and inside the longest deadline.
Time longestUsefulAt(const Evidence& evidence, const std::string& service);
Time timeoutFor(const Evidence& evidence, const Link& link, int generosity);
/// As long as the read timeout and at most the course's 1 s, unless healthy handshakes need more.
Time connectTimeoutFor(const Evidence& evidence, const Link& link, Time readTimeout);
/// What a limit leaves its caller, so that the caller can report it in time.
Time marginAbove(Time limit, Time callerWork);
/// A limit for each of these calls, from the inside out, so that each outlasts those of them that lie below it.
std::map<Link, Time> layeredLimits(const Evidence& evidence, const std::vector<Link>& links, int generosity);

/// What has to come with a timeout on this call: a write is left pending and has a key, a job is retried, and an
/// optional answer gets a fallback.
Remedy safeguardsFor(const Evidence& evidence, const Link& link);
/// Sets whichever of its read and total timeouts applies, with its safeguards if that shortens it.
Remedy withLimit(const Evidence& evidence, const Link& link, Time limit);
Remedy withLimits(const Evidence& evidence, const std::map<Link, Time>& limits);
/// For every write that this call can lead to.
Remedy keysFor(const Evidence& evidence, const Link& link);
/// With backoff, jitter, a budget and keys.
Remedy retriesOn(const Evidence& evidence, const Link& link, std::int64_t retries);
/// A statement timeout, which frees the thread as well as the caller.
Remedy workTimeoutOn(const Evidence& evidence, const std::string& service, int generosity);
Remedy breakerOn(const Link& link);
/// The service stops at the deadline that it is given, and keeps some back if it has a lesser answer to give.
Remedy enforcedAt(const Evidence& evidence, const std::string& service);
/// The same at the callee of each of these calls.
Remedy enforcedAlong(const Evidence& evidence, const std::vector<Link>& links);
/// Over all its replicas.
std::int64_t threadsOf(const System& system, const std::string& service);
/// Those that this call shares with other parts. Unlimited, if it shares none.
std::int64_t sharedConnectionsOf(const System& system, const Link& link);
/// Sizes for a bulkhead that leave part of the pool to others, the largest first.
std::vector<std::int64_t> bulkheadsWithin(std::int64_t pool);

} // namespace lab::advice
