#pragma once

#include "core/scenario/scenario.h"

/// How large a run will be, as far as the file alone can tell.
namespace lab {

/// Of one traffic, in a stretch of the run. A closed loop paces itself, so it gives zero.
double expectedRequests(const System& system, const std::string& name, TimeRange stretch);

/// When nothing fails, and when every call uses all its retries and hedges.
double attemptsPerRequest(const System& system, const std::string& traffic);
double mostAttemptsPerRequest(const System& system, const std::string& traffic);

/// The attempts that a run makes if nothing fails, closed loops left out.
double expectedAttempts(const World& world);
/// Of all closed loops together, each at its largest.
std::int64_t mostUsers(const World& world);

/// Throws an InputError that names the limit, if the run is sure to pass one.
void requireWithinLimits(const World& world);

} // namespace lab
