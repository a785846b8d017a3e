#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace lab {

/// Nanoseconds: an instant from the start of the run, or a duration.
using Time = std::int64_t;

inline constexpr Time microsecond = 1'000;
inline constexpr Time millisecond = 1'000 * microsecond;
inline constexpr Time second = 1'000 * millisecond;
inline constexpr Time minute = 60 * second;
inline constexpr Time longestDuration = 100'000 * minute;

/// "none", for a time or a count. Being the largest value, it loses every min().
inline constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t unlimited = never;

/// Adds two times that are not negative; anything plus never is never.
constexpr Time plus(Time first, Time other) {
    const std::uint64_t sum = static_cast<std::uint64_t>(first) + static_cast<std::uint64_t>(other);
    return static_cast<Time>(std::min<std::uint64_t>(sum, never));
}

constexpr Time times(Time duration, std::int64_t count) {
    return count != 0 && duration > never / count ? never : duration * count;
}

/// Rounds a computed duration, and caps it so that adding it to the clock cannot overflow.
constexpr Time toTime(double nanoseconds) {
    constexpr double cap = 1e17;
    return static_cast<Time>((nanoseconds < cap ? nanoseconds : cap) + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

constexpr double inMilliseconds(Time time) {
    return static_cast<double>(time) / 1e6;
}

constexpr double inSeconds(Time time) {
    return static_cast<double>(time) / 1e9;
}

/// A stretch of a run; `until` is outside it.
struct TimeRange {
    Time from = 0;
    Time until = never;

    bool contains(Time time) const { return time >= from && time < until; }
    bool operator==(const TimeRange&) const = default;
};

std::optional<Time> parseUnit(std::string_view unit);
/// "300ms", "1.5 S" or "none".
Time parseDuration(std::string_view text);
/// Exact, as files spell it: "300ms".
std::string formatDuration(Time duration);
/// Rounded, as sentences spell it: "300 ms".
std::string describeDuration(Time duration);
/// A point in a run, in the timeline's own unit: "5.5 s".
std::string describeClockTime(Time time);
Time roundedDuration(Time duration, int digits);

} // namespace lab
