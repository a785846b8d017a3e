#include "core/scenario/latency.h"

#include <algorithm>
#include <cmath>

namespace lab {

Time Latency::typical() const {
    switch (shape) {
    case Shape::None:
        return never;
    case Shape::Uniform:
        return (low + high) / 2;
    case Shape::Measured:
        return measuredAt(0.5);
    default:
        return low;
    }
}

Time Latency::p99() const {
    switch (shape) {
    case Shape::LogNormal:
        return high;
    case Shape::Exponential:
        return toTime(static_cast<double>(low) * std::log(100.0));
    case Shape::Uniform:
        return high - (high - low) / 100;
    case Shape::Measured:
        return measuredAt(0.99);
    default:
        return low;
    }
}

Time Latency::mean() const {
    if (shape == Shape::LogNormal)
        return toTime(static_cast<double>(low) * std::exp(sigma() * sigma() / 2));
    if (shape != Shape::Measured)
        return isNone() ? 0 : typical();
    Quantile previous{0, quantiles.front().value};
    double area = 0;
    for (const Quantile& point : quantiles) {
        area += (point.share - previous.share) * static_cast<double>(point.value + previous.value) / 2;
        previous = point;
    }
    return toTime(area + (1 - previous.share) * static_cast<double>(previous.value));
}

Time Latency::longest() const {
    switch (shape) {
    case Shape::LogNormal:
        return low == high ? low : never;
    case Shape::Exponential:
        return low == 0 ? 0 : never;
    case Shape::Measured:
        return quantiles.back().value;
    default:
        return std::max(low, high);
    }
}

Latency Latency::scaledTo(Time value) const {
    if (value == never)
        return none();
    if (isNone() || shape == Shape::Fixed || typical() == 0 || value == 0)
        return fixed(value);
    const double factor = static_cast<double>(value) / static_cast<double>(typical());
    const auto scale = [&](Time time) {
        return std::min(longestDuration, roundedDuration(toTime(static_cast<double>(time) * factor), 4));
    };
    Latency result{shape, scale(low), scale(high), quantiles};
    for (Quantile& point : result.quantiles)
        point.value = scale(point.value);
    return result;
}

double Latency::sigma() const {
    constexpr double normalP99 = 2.3263478740408408;
    return std::log(static_cast<double>(high) / static_cast<double>(low)) / normalP99;
}

Time Latency::measuredAt(double share) const {
    const auto above = std::ranges::lower_bound(quantiles, share, {}, &Quantile::share);
    if (above == quantiles.end())
        return quantiles.back().value;
    if (above == quantiles.begin())
        return above->value;
    const Quantile& below = *(above - 1);
    const double along = (share - below.share) / (above->share - below.share);
    return below.value + toTime(along * static_cast<double>(above->value - below.value));
}

} // namespace lab
