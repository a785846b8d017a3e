#pragma once

#include "core/scenario/duration.h"

#include <vector>

namespace lab::latency {

/// A cell split into its digits and the unit after them, if it has one.
struct NumberCell {
    std::string_view digits;
    std::optional<Time> unit;
};

/// Nothing, unless the cell looks like a number in some locale.
std::optional<NumberCell> splitNumber(std::string_view cell);

/// Ignoring case. The words are in lower case.
bool isOneOf(std::string_view cell, std::initializer_list<std::string_view> words);
/// Empty, or one of the ways to write "no value".
bool isBlank(std::string_view cell);

/// How one column writes its numbers.
class NumberStyle {
public:
    /// `commaIsUsual` holds for a file with semicolons, which is what a spreadsheet with decimal commas writes.
    NumberStyle(const std::vector<std::string_view>& samples, bool commaIsUsual, std::optional<char> given);

    /// A sample such as "1,234" that nothing else in the column explains.
    const std::string& ambiguity() const { return ambiguity_; }
    std::optional<double> parse(std::string_view digits) const;

private:
    std::optional<char> mark_;
    bool commaIsUsual_;
    std::string ambiguity_;
};

} // namespace lab::latency
