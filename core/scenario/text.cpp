#include "core/scenario/text.h"

#include "core/scenario/input_error.h"

#include <algorithm>
#include <cmath>
#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace lab {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t substituted = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({substituted, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const auto blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; };
    while (!text.empty() && blank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && blank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& letter : result)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return result;
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    return done == 0 ? std::move(text) : result.append(text, done);
}

std::string escapedHtml(std::string text) {
    for (const auto& [from, to] : {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
        text = replaced(std::move(text), from, to);
    return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string listed(const std::vector<std::string>& parts, std::string_view conjunction) {
    if (parts.size() < 2)
        return joined(parts, "");
    return fmt::format("{} {} {}", fmt::join(parts.begin(), parts.end() - 1, ", "), conjunction, parts.back());
}

std::string listedBriefly(std::vector<std::string> parts, std::string_view conjunction) {
    constexpr std::ptrdiff_t mostNamed = 12;
    if (const std::ptrdiff_t more = std::ssize(parts) - mostNamed; more > 1) {
        parts.resize(mostNamed);
        parts.push_back(formatCount(more) + " more");
    }
    return listed(parts, conjunction);
}

std::optional<double> parseNumber(std::string_view text) {
    double number = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number))
        return std::nullopt;
    return number;
}

double parseTypedNumber(std::string_view text) {
    const std::string typed(trimmed(text));
    const std::string pointed = replaced(typed, ",", ".");
    const std::optional<double> number = parseNumber(pointed);
    if (!number)
        throw InputError(fmt::format("\"{}\" is not a number", typed));
    const std::size_t comma = typed.find(',');
    if (comma != std::string::npos && typed.size() - comma == 4 && comma <= 3 && typed.front() != '0')
        throw InputError(fmt::format("\"{}\" could mean {} or {}; write one of those", typed, replaced(typed, ",", ""),
                                     formatNumber(*number)));
    return *number;
}

std::string formatNumber(double number, int decimals) {
    std::string text = fmt::format("{:.{}f}", number, decimals);
    if (text.find('.') != std::string::npos) {
        text.erase(text.find_last_not_of('0') + 1);
        if (text.back() == '.')
            text.pop_back();
    }
    return text == "-0" ? "0" : text;
}

double roundedPercent(double percent, int decimals) {
    constexpr double hair = 1e-9;
    for (;; ++decimals) {
        const double scale = std::pow(10.0, decimals);
        const double rounded = std::round(percent * scale) / scale;
        const double toNearerEnd = std::min(std::abs(rounded), std::abs(100 - rounded));
        const bool isTarget = toNearerEnd <= 10 && std::abs(toNearerEnd - roundedToDigits(toNearerEnd, 1)) < hair;
        const bool flatters = toNearerEnd < std::min(std::abs(percent), std::abs(100 - percent)) - hair;
        if (!isTarget || !flatters || decimals >= mostPercentDecimals)
            return rounded;
    }
}

std::string formatPercent(double percent, int decimals) {
    return formatNumber(roundedPercent(percent, decimals), mostPercentDecimals);
}

std::string formatCount(long long count) {
    return fmt::format("{}", fmt::group_digits(count));
}

double roundedToDigits(double number, int digits) {
    return parseNumber(fmt::format("{:.{}g}", number, digits)).value_or(number);
}

std::string suggestion(std::string_view given, const std::vector<std::string>& candidates) {
    const std::string wanted = lowered(given.substr(0, 64));
    // A candidate that contains the word beats one that is merely short: "timeout" means "read_timeout".
    const auto nearest = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
        const std::size_t distance = editDistance(wanted, lowered(candidate));
        return wanted.size() > 2 && candidate.find(wanted) != std::string::npos ? distance / 3 : distance;
    });
    return nearest == candidates.end() ? "" : fmt::format("; did you mean {}?", *nearest);
}

} // namespace lab
