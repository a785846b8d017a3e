#include "core/scenario/duration.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab {

std::optional<Time> parseUnit(std::string_view unit) {
    const std::string name = lowered(trimmed(unit));
    if (name == "ns" || name == "nanoseconds")
        return 1;
    if (name == "us" || name == "µs" || name == "μs" || name == "microseconds")
        return microsecond;
    if (name == "ms" || name == "millis" || name == "milliseconds")
        return millisecond;
    if (name == "s" || name == "sec" || name == "seconds")
        return second;
    if (name == "min" || name == "minutes")
        return minute;
    return std::nullopt;
}

Time parseDuration(std::string_view text) {
    // Word processors put a no-break space between a number and its unit.
    const std::string typed(trimmed(replaced(std::string(text), "\u00a0", " ")));
    if (lowered(typed) == "none")
        return never;
    const std::size_t unitStart = typed.find_last_of("0123456789") + 1;
    if (unitStart == 0)
        throw InputError(fmt::format(R"("{}" is not a duration; write one like "300ms")", typed));
    const double number = parseTypedNumber(typed.substr(0, unitStart));
    if (number < 0)
        throw InputError(fmt::format("a time cannot be negative, and this is {}", typed));
    if (unitStart == typed.size())
        throw InputError(fmt::format(R"({0} has no unit; write "{0}ms" or "{0}s")", typed));
    const std::optional<Time> unit = parseUnit(typed.substr(unitStart));
    if (!unit)
        throw InputError(fmt::format("\"{}\" has an unknown unit; use us, ms, s or min", typed));
    const Time duration = toTime(number * static_cast<double>(*unit));
    if (duration > longestDuration)
        throw InputError(
            fmt::format("{} is past the limit of {} for a time", typed, describeDuration(longestDuration)));
    return duration;
}

std::string formatDuration(Time duration) {
    if (duration == never)
        return "none";
    if (duration >= 10 * minute && duration % minute == 0)
        return fmt::format("{}min", duration / minute);
    if (duration >= second && duration % (duration < 2 * second ? second : 100 * millisecond) == 0)
        return formatNumber(inSeconds(duration)) + "s";
    return formatNumber(inMilliseconds(duration), 6) + "ms";
}

std::string describeDuration(Time duration) {
    if (duration == never)
        return "none";
    if (duration >= 10 * minute)
        return formatNumber(inSeconds(duration) / 60, 1) + " min";
    if (duration >= 10 * second || (duration >= second && duration % second == 0))
        return formatNumber(inSeconds(duration), 2) + " s";
    const int decimals = duration >= 100 * millisecond ? 0 : duration >= millisecond ? 1 : 3;
    return formatNumber(inMilliseconds(duration), decimals) + " ms";
}

std::string describeClockTime(Time time) {
    return time < 10 * minute ? formatNumber(inSeconds(time), 3) + " s" : describeDuration(time);
}

Time roundedDuration(Time duration, int digits) {
    return duration == never ? never : toTime(roundedToDigits(static_cast<double>(duration), digits));
}

} // namespace lab
