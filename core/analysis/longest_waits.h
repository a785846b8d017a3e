#pragma once

#include "core/scenario/system.h"

namespace lab {

/// How a dependency misbehaves. Each is worse than the one before.
enum class Threat : std::uint8_t { Silence, HungHandshake, Trickle };

/// The longest wait for a kept connection. A dependency in trouble soon holds them all.
Time longestAcquire(const System& system, const Link& link);
/// The longest that a call's attempts and backoffs can take.
Time longestAttempts(const System& system, const Link& link, Threat threat);
/// The longest that a call can wait for a dependency, retries and fallbacks included, before any budget applies.
Time longestWait(const System& system, const Link& link, Threat threat);

// What those are made of.

Time scaled(Time time, double factor);
/// A service's own work with the scenario's slow incidents at their worst. `extent` reads a distribution's far end.
Time ownWork(const System& system, const std::string& name, Time (Latency::*extent)() const);
Time longestAttempt(const System& system, const Link& link, Threat threat);
/// The longest backoff before a retry, counted from 0.
Time longestBackoff(const CallPolicy& policy, std::int64_t retry);
/// With its hedges, retries and backoffs.
Time withRepeats(const CallPolicy& policy, Time attempt);
Time timeOfFallback(const CallPolicy& policy, Threat threat);
/// A call, and then those to its fallback services.
std::vector<Link> triedInTurn(const System& system, const Link& link);

} // namespace lab
