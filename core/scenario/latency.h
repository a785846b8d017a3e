#pragma once

#include "core/scenario/duration.h"

#include <vector>

namespace lab {

struct Quantile {
    double share = 0;
    Time value = 0;
    bool operator==(const Quantile&) const = default;
};

/// A distribution of durations.
struct Latency {
    enum class Shape : std::uint8_t { None, Fixed, LogNormal, Exponential, Uniform, Measured };

    Shape shape = Shape::Fixed;
    Time low = 0;  ///< The fixed value, p50, mean or minimum.
    Time high = 0; ///< The p99 or maximum.
    std::vector<Quantile> quantiles{};

    static Latency none() { return {Shape::None}; }
    static Latency fixed(Time value) { return {Shape::Fixed, value}; }

    bool isNone() const { return shape == Shape::None; }
    /// The figure that a slider moves: the fixed value, the mean of an exponential, otherwise the median.
    Time typical() const;
    Time p99() const;
    Time mean() const;
    /// Never, for a shape with an endless tail.
    Time longest() const;
    /// The same shape, stretched to have this typical value.
    Latency scaledTo(Time value) const;
    /// Of the underlying normal distribution, for a log-normal.
    double sigma() const;
    /// Straight lines join the stored quantiles; the ends are flat.
    Time measuredAt(double share) const;

    bool operator==(const Latency&) const = default;
};

} // namespace lab
