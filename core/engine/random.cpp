#include "core/engine/random.h"

#include <algorithm>

namespace lab {
namespace {

/// Between two bounds, with a density that grows in proportion to the value.
Time weightedBetween(Time low, Time high, Luck& luck) {
    const auto squared = [](Time time) { return static_cast<double>(time) * static_cast<double>(time); };
    return toTime(std::sqrt(squared(low) + luck.uniform() * (squared(high) - squared(low))));
}

/// Each stretch between two quantiles is uniform, and weighs its share times its mean.
Time weightedAmong(const Latency& measured, Luck& luck) {
    double weightLeft = luck.uniform() * static_cast<double>(measured.mean());
    Quantile below{0, measured.quantiles.front().value};
    for (const Quantile& above : measured.quantiles) {
        weightLeft -= (above.share - below.share) * static_cast<double>(above.value + below.value) / 2;
        if (weightLeft < 0)
            return weightedBetween(below.value, above.value, luck);
        below = above;
    }
    return below.value;
}

} // namespace

Time Sampler::drawInProgress(Key key, Purpose purpose) const {
    Luck luck(key, purpose);
    switch (latency_.shape) {
    case Latency::Shape::Exponential: {
        const double spent = luck.exponential();
        return toTime(scale_ * (spent + luck.exponential()));
    }
    case Latency::Shape::LogNormal:
        return toTime(scale_ * std::exp(sigma_ * (sigma_ + boost::random::normal_distribution<double>()(luck))));
    case Latency::Shape::Uniform:
        return weightedBetween(latency_.low, latency_.high, luck);
    case Latency::Shape::Measured:
        return weightedAmong(latency_, luck);
    default:
        return latency_.low;
    }
}

} // namespace lab
