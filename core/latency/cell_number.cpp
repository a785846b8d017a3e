#include "core/latency/cell_number.h"

#include "core/scenario/text.h"

#include <algorithm>

namespace lab::latency {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Whether `separator` splits the digits into thousands: 1,234,567.
bool isGrouped(std::string_view digits, char separator) {
    const std::size_t first = digits.find(separator);
    if (first == 0 || first > 3 || digits.front() == '0' || (digits.size() - first) % 4 != 0)
        return false;
    for (std::size_t at = 0; at < digits.size(); ++at)
        if (at >= first && (at - first) % 4 == 0 ? digits[at] != separator : !isDigit(digits[at]))
            return false;
    return true;
}

/// The decimal mark, if this one number proves it.
std::optional<char> provenMark(std::string_view digits) {
    const std::size_t last = digits.find_last_of(".,");
    if (last == std::string_view::npos)
        return std::nullopt;
    const char mark = digits[last];
    if (!isGrouped(digits, mark))
        return mark;
    return digits.find(mark) == last ? std::nullopt : std::optional(mark == ',' ? '.' : ',');
}

} // namespace

std::optional<NumberCell> splitNumber(std::string_view cell) {
    std::string_view text = trimmed(cell);
    if (text.starts_with('+'))
        text.remove_prefix(1);
    std::size_t end = text.size();
    while (end > 0 && !isDigit(text[end - 1]))
        --end;
    const std::string_view digits = text.substr(0, end);
    const auto isPlain = [](char letter) { return isDigit(letter) || letter == '.' || letter == ','; };
    if (digits.empty() || (!isPlain(digits[0]) && digits[0] != '-'))
        return std::nullopt;
    // Beyond digits and marks it may hold an exponent, or spaces or apostrophes between thousands.
    if (!std::ranges::all_of(digits, isPlain) && !parseNumber(replaced(std::string(digits), ",", ".")) &&
        digits.find_first_not_of("0123456789.,' \u00a0\u202f") != std::string_view::npos)
        return std::nullopt;
    if (end == text.size())
        return NumberCell{digits, std::nullopt};
    const std::optional<Time> unit = parseUnit(replaced(std::string(text.substr(end)), "\u00a0", ""));
    return unit ? std::optional(NumberCell{digits, unit}) : std::nullopt;
}

bool isOneOf(std::string_view cell, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, lowered(cell)) > 0;
}

bool isBlank(std::string_view cell) {
    return isOneOf(cell, {"", "-", "na", "n/a", "#n/a", "null"});
}

NumberStyle::NumberStyle(const std::vector<std::string_view>& samples, bool commaIsUsual, std::optional<char> given)
    : mark_(given), commaIsUsual_(commaIsUsual) {
    for (auto sample = samples.begin(); sample != samples.end() && !mark_; ++sample)
        mark_ = provenMark(*sample);
    if (mark_)
        return;
    // "1.234" among whole numbers in a file with semicolons is as open as "1,234" anywhere else.
    const auto has = [](char mark) {
        return [mark](std::string_view sample) { return sample.find(mark) != std::string_view::npos; };
    };
    const auto unclear = std::ranges::find_if(samples, has(commaIsUsual ? '.' : ','));
    if (unclear != samples.end() && !(commaIsUsual && std::ranges::all_of(samples, has('.'))))
        ambiguity_ = *unclear;
}

std::optional<double> NumberStyle::parse(std::string_view digits) const {
    if (const std::optional<double> plain =
            mark_ == ',' && digits.find('.') != std::string_view::npos ? std::nullopt : parseNumber(digits))
        return plain;
    if (!mark_ && !commaIsUsual_ && digits.find(',') != std::string_view::npos)
        return std::nullopt;
    const char mark = mark_.value_or(',');
    const char separator = mark == ',' ? '.' : ',';
    const std::size_t point = std::min(digits.find(mark), digits.size());
    std::string whole(digits.substr(0, point));
    if (whole.find_first_not_of("0123456789") != std::string::npos) {
        for (const std::string_view gap : {" ", "'", "\u00a0", "\u202f"})
            whole = replaced(whole, gap, {&separator, 1});
        if (whole.find(separator) != std::string::npos && !isGrouped(whole, separator))
            return std::nullopt;
        std::erase(whole, separator);
    }
    if (point < digits.size())
        whole.append(".").append(digits.substr(point + 1));
    return parseNumber(whole);
}

} // namespace lab::latency
