#pragma once

#include "core/scenario/settings.h"

namespace lab {

/// As a scenario file spells it.
std::string tomlText(const Setting& setting, const Value& value);
/// For a sentence or a label: "300 ms", "p50 60 ms, p99 143 ms".
std::string describeValue(const Setting& setting, const Value& value);
/// For a table's cell: a plain number in the setting's unit where there is one.
std::string cellText(const Setting& setting, const Value& value);
/// From the command line or a text box, where quotes are optional.
Value parseValue(const Setting& setting, std::string_view text);

/// A scalar setting's value as one number (times in nanoseconds, none as infinity), and back.
double toScalar(const Value& value);
/// A latency keeps the shape of `current`.
Value fromScalar(const Setting& setting, double scalar, const Value& current);
void requireInRange(const Setting& setting, const Value& value);

} // namespace lab
