#pragma once

#include "core/latency/measurement.h"

namespace lab::latency {

bool isPrometheus(std::string_view head);
void readPrometheus(std::string_view text, Measurement& result);

bool isPercentileOutput(std::string_view head);
void readPercentileOutput(std::string_view text, Measurement& result);

void readTable(std::string head, const TextSource& source, Measurement& result);

std::vector<std::string_view> linesOf(std::string_view text);
/// The words of a name: "responseTime_ms" has response, time and ms.
std::vector<std::string> wordsOf(std::string_view name);
std::optional<Time> unitInName(std::string_view name);
bool soundsLikeLatency(std::string_view name);
/// Refuses a value that no latency could have.
Time latencyOf(double value, Time unit, int line);
/// Asks, and returns nothing, if neither the user nor the file has named one.
std::optional<Time> settleUnit(Measurement& result, std::optional<Time> fromFile);

} // namespace lab::latency
