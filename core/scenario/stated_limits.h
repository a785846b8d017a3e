#pragma once

#include <cstddef>
#include <cstdint>

/// Every stated limit. They lie far above real use and keep a mistake from eating the machine.
namespace lab::limits {

inline constexpr std::size_t fileBytes = 2'000'000;
inline constexpr std::size_t keyParts = 16;
inline constexpr std::size_t nesting = 16;
inline constexpr std::size_t nameBytes = 200;
inline constexpr std::size_t services = 1'000;
inline constexpr std::size_t traffics = 200;
inline constexpr std::size_t links = 10'000;
inline constexpr std::size_t incidents = 1'000;
inline constexpr std::size_t changes = 1'000;
inline constexpr std::size_t quantiles = 1'000;
inline constexpr std::int64_t attempts = 200'000'000;
inline constexpr std::size_t inFlight = 2'000'000;
inline constexpr std::int64_t users = 2'000'000;
inline constexpr std::size_t cacheEntries = 4'000'000;
/// Retries and hedges may add this many attempts freely. Past it they may multiply a run's attempts only so far.
inline constexpr std::int64_t freeRepeats = 10'000'000;
inline constexpr std::int64_t amplification = 1'000;
/// On average, for a closed loop that has been turned away `freeRepeats` times.
inline constexpr std::int64_t refusalsPerUserSecond = 100;
/// Attempts that one world's trials may be expected to make. Past it, the least exposed services are left out.
inline constexpr double trialWork = 100e6;
/// Attempts that may be spent on trying Advice's fixes, and on Protect's search.
inline constexpr double fixWork = 450e6;
inline constexpr double protectWork = 750e6;
inline constexpr std::size_t sweepRuns = 100'000;
inline constexpr std::size_t sweepFigures = 2'500'000;
inline constexpr std::size_t latencyFileBytes = 2'000'000'000;

} // namespace lab::limits
