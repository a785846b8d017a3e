#pragma once

#include "core/latency/measurement.h"

namespace lab {

std::string latencySummary(const Measurement& measurement);
/// The line to paste into a scenario.
std::string latencyLine(const Measurement& measurement);
/// For a histogram each percentile is its bucket's upper end, and "ranges" has both ends.
std::string latencyJson(const Measurement& measurement);

} // namespace lab
