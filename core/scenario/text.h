#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lab {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
/// For the start of a sentence or a label. Only ASCII letters change.
std::string capitalised(std::string text);
std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string escapedHtml(std::string text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& parts, std::string_view conjunction = "and");
/// For a list of any length: "a, b, c or 59,997 more".
std::string listedBriefly(std::vector<std::string> parts, std::string_view conjunction = "and");

/// The whole text as a finite number with a decimal point, in any locale.
std::optional<double> parseNumber(std::string_view text);
/// As people type it: a decimal comma is accepted, unless it could be a thousands separator.
double parseTypedNumber(std::string_view text);
/// Without trailing zeros or an exponent.
std::string formatNumber(double number, int decimals = 3);
/// Rounds a percentage, with more decimals wherever it would land on a target that it misses: a round
/// figure near either end, such as 95, 99.9 or 0.05. So 99.87 stays 99.87, and 99.9996 is never 100.
double roundedPercent(double percent, int decimals);
/// That as text, without the sign.
std::string formatPercent(double percent, int decimals = 1);
inline constexpr int mostPercentDecimals = 8;
/// 50000 as "50,000", for sentences.
std::string formatCount(long long count);
double roundedToDigits(double number, int digits);

/// "; did you mean x?" for the nearest candidate, or nothing when there are none.
std::string suggestion(std::string_view given, const std::vector<std::string>& candidates);

} // namespace lab
