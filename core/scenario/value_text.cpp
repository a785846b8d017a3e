#include "core/scenario/value_text.h"

#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/toml_values.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

std::string durationToml(Time duration) {
    return quotedText(formatDuration(duration));
}

std::string latencyToml(const Latency& latency) {
    const std::string low = durationToml(latency.low);
    switch (latency.shape) {
    case Latency::Shape::LogNormal:
        return fmt::format("{{ p50 = {}, p99 = {} }}", low, durationToml(latency.high));
    case Latency::Shape::Exponential:
        return fmt::format("{{ mean = {} }}", low);
    case Latency::Shape::Uniform:
        return fmt::format("{{ min = {}, max = {} }}", low, durationToml(latency.high));
    case Latency::Shape::Measured: {
        std::vector<std::string> points;
        points.reserve(latency.quantiles.size());
        for (const Quantile& point : latency.quantiles)
            points.push_back(fmt::format("[{}, {}]", point.share, durationToml(point.value)));
        return fmt::format("{{ quantiles = [{}] }}", joined(points, ", "));
    }
    default:
        return durationToml(latency.typical());
    }
}

std::string describeLatency(const Latency& latency) {
    std::string typical = describeDuration(latency.typical());
    switch (latency.shape) {
    case Latency::Shape::LogNormal:
        return fmt::format("p50 {}, p99 {}", typical, describeDuration(latency.p99()));
    case Latency::Shape::Measured:
        return fmt::format("measured, p50 {}, p99 {}", typical, describeDuration(latency.p99()));
    case Latency::Shape::Exponential:
        return "mean " + typical;
    case Latency::Shape::Uniform:
        return fmt::format("{} to {}", describeDuration(latency.low), describeDuration(latency.high));
    default:
        return typical;
    }
}

std::string routeToml(const Route& route) {
    std::vector<std::string> steps;
    for (std::vector<std::string> step : route) {
        std::ranges::transform(step, step.begin(), quotedText);
        steps.push_back(step.size() == 1 ? step[0] : "[" + joined(step, ", ") + "]");
    }
    return "[" + joined(steps, ", ") + "]";
}

std::string describeRoute(const Route& route) {
    std::vector<std::string> steps;
    for (const auto& step : route)
        steps.push_back(joined(step, " + "));
    return steps.empty() ? "no calls" : joined(steps, ", ");
}

} // namespace

std::string tomlText(const Setting& setting, const Value& value) {
    if (value == noneOf(setting))
        return quotedText("none");
    switch (setting.type()) {
    case ValueType::Duration:
        return durationToml(std::get<Time>(value));
    case ValueType::Distribution:
        return latencyToml(std::get<Latency>(value));
    case ValueType::Calls:
        return routeToml(std::get<Route>(value));
    case ValueType::Choice:
    case ValueType::Name:
        return quotedText(cellText(setting, value));
    default:
        return cellText(setting, value);
    }
}

std::string cellText(const Setting& setting, const Value& value) {
    if (value == noneOf(setting))
        return "none";
    switch (setting.type()) {
    case ValueType::Duration:
        return formatNumber(inMilliseconds(std::get<Time>(value)), 6);
    case ValueType::Count:
        return std::to_string(std::get<std::int64_t>(value));
    case ValueType::Number:
        return fmt::format("{}", std::get<double>(value));
    case ValueType::Switch:
        return std::get<bool>(value) ? "true" : "false";
    case ValueType::Choice:
        return setting.range.choices.at(static_cast<std::size_t>(std::get<std::int64_t>(value)));
    case ValueType::Name:
        return std::get<std::string>(value);
    case ValueType::Calls:
        return describeRoute(std::get<Route>(value));
    case ValueType::Distribution:
        break;
    }
    const auto& latency = std::get<Latency>(value);
    return latency.shape == Latency::Shape::Fixed ? formatNumber(inMilliseconds(latency.low), 6)
                                                  : describeLatency(latency);
}

std::string describeValue(const Setting& setting, const Value& value) {
    switch (setting.type()) {
    case ValueType::Duration:
        return describeDuration(std::get<Time>(value));
    case ValueType::Distribution:
        return describeLatency(std::get<Latency>(value));
    case ValueType::Switch:
        return std::get<bool>(value) ? "on" : "off";
    default:
        const bool hasUnit = !setting.range.unit.empty() && value != noneOf(setting);
        return cellText(setting, value) + (hasUnit ? " " + std::string(setting.range.unit) : "");
    }
}

Value parseValue(const Setting& setting, std::string_view text) {
    const std::string typed(trimmed(text));
    const bool isToml = typed.find_first_of("\"'[{") == 0;
    const std::string line = "value = " + (isToml ? typed : quotedText(typed));
    try {
        return readValue(setting, *parseToml(line).get("value"));
    } catch (const InputError& error) {
        throw InputError(error.cause());
    }
}

double toScalar(const Value& value) {
    if (const auto* number = std::get_if<double>(&value))
        return *number;
    const auto* latency = std::get_if<Latency>(&value);
    const std::int64_t whole = latency ? latency->typical() : std::get<std::int64_t>(value);
    return whole == never ? noNumber : static_cast<double>(whole);
}

Value fromScalar(const Setting& setting, double scalar, const Value& current) {
    if (std::isinf(scalar))
        return noneOf(setting);
    if (setting.type() == ValueType::Number)
        return scalar;
    const std::int64_t whole = std::llround(scalar);
    if (setting.type() == ValueType::Distribution)
        return std::get<Latency>(current).scaledTo(whole);
    return whole;
}

void requireInRange(const Setting& setting, const Value& value) {
    const Setting::Range& range = setting.range;
    if (value == noneOf(setting)) {
        if (!range.allowsNone)
            throw InputError("this is not a limit, so it cannot be \"none\"");
        return;
    }
    if (!setting.isScalar() || (toScalar(value) >= range.min && toScalar(value) <= range.max))
        return;
    const std::string switchOff = range.allowsNone ? ", or \"none\"" : "";
    if (setting.type() == ValueType::Duration)
        throw InputError("it must be above zero" + switchOff);
    throw InputError(fmt::format("it must be from {} to {}{}, and this is {}", formatNumber(range.min),
                                 formatNumber(range.max), switchOff, cellText(setting, value)));
}

} // namespace lab
