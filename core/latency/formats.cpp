#include "core/latency/formats.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab::latency {

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        lines.push_back(trimmed(text.substr(start, end - start)));
        start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    return lines;
}

std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words(1);
    bool afterLower = false;
    for (const char letter : name) {
        const bool lower = (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
        const bool upper = letter >= 'A' && letter <= 'Z';
        if (!words.back().empty() && !lower && (!upper || afterLower))
            words.emplace_back();
        if (lower || upper)
            words.back() += lowered({&letter, 1});
        afterLower = lower;
    }
    std::erase(words, "");
    return words;
}

std::optional<Time> unitInName(std::string_view name) {
    const std::vector<std::string> words = wordsOf(name);
    // "min" is nearly always a minimum, and "requests/s" or "today's" names no unit of latency.
    if (words.empty() || words.back() == "min" || name.find("/s") != std::string_view::npos || name.ends_with("'s"))
        return std::nullopt;
    return parseUnit(words.back());
}

bool soundsLikeLatency(std::string_view name) {
    const std::vector<std::string> words = wordsOf(name);
    const auto hasAny = [&](std::initializer_list<std::string_view> wanted) {
        return std::ranges::find_first_of(words, wanted) != words.end();
    };
    if (hasAny({"timestamp", "stamp", "date", "start", "started", "end", "epoch", "offset", "code", "bytes", "size"}))
        return false;
    return hasAny({"latency", "latencies", "duration", "elapsed", "rtt", "took"}) || unitInName(name) ||
           (hasAny({"time"}) && words.size() > 1);
}

Time latencyOf(double value, Time unit, int line) {
    const Time latency = toTime(std::max(0.0, value) * static_cast<double>(unit));
    if (value < 0 || latency > longestDuration)
        throw InputError({.line = line}, fmt::format("{} is {} for a latency; check the column and the unit", value,
                                                     value < 0 ? "negative, which is impossible" : "too large"));
    return latency;
}

std::optional<Time> settleUnit(Measurement& result, std::optional<Time> fromFile) {
    if (!result.read.unit)
        result.read.unit = fromFile;
    if (!result.read.unit)
        result.ask(Measurement::Question::Unit, "the file does not say what unit its numbers are in");
    return result.read.unit;
}

} // namespace lab::latency
