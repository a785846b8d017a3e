#include "core/export/latency_summary.h"

#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lab {

std::string latencySummary(const Measurement& measurement) {
    const LatencyChoices& read = measurement.read;
    std::string text = "Read as " + measurement.format;
    if (measurement.columns.size() > 1)
        text += ", from " + read.column;
    if (!read.label.empty())
        text += ", for " + read.label;
    if (read.unit)
        text += ", in " + std::string(*read.unit == 1             ? "ns"
                                      : *read.unit == microsecond ? "us"
                                      : *read.unit == millisecond ? "ms"
                                      : *read.unit == second      ? "s"
                                                                  : "min");
    text += fmt::format(".\n{} succeeded; {} failed and were left out.\np50 {}, p99 {}, p99.9 {}.\n",
                        formatCount(measurement.count()), formatCount(measurement.failed), measurement.describe(p50),
                        measurement.describe(p99), measurement.describe(p999));
    for (const std::string& note : measurement.notes)
        text += note + "\n";
    return text;
}

std::string latencyLine(const Measurement& measurement) {
    return "latency = " + tomlText(settingOf(&Service::latency), measurement.toLatency()) + "\n";
}

std::string latencyJson(const Measurement& measurement) {
    using Json = nlohmann::ordered_json;
    const auto milliseconds = [](Time time) { return time == never ? Json() : Json(inMilliseconds(time)); };
    Json json{{"count", measurement.count()}, {"failed", measurement.failed}};
    Json ranges;
    for (const auto& [name, share] : {std::pair("p50", p50), {"p99", p99}, {"p999", p999}}) {
        const auto [low, high] = measurement.percentile(share);
        json[name] = milliseconds(high);
        ranges[name] = {milliseconds(low), milliseconds(high)};
    }
    if (!measurement.buckets.empty())
        json["ranges"] = ranges;
    json["notes"] = measurement.notes;
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace lab
