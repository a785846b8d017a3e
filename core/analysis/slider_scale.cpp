#include "core/analysis/slider_scale.h"

#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

/// Values that people would type, about evenly spaced by ratio, and ending at `high`.
std::vector<double> roundValues(double low, double high, bool whole) {
    const auto stride = [](int digits) { return digits < 200 ? 5 : digits < 500 ? 10 : digits < 800 ? 25 : 50; };
    std::vector<double> values;
    for (auto power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) <= high; ++power)
        for (int digits = 100; digits < 1000; digits += stride(digits)) {
            const double value = roundedToDigits(digits * std::pow(10, power - 2), 3);
            if (value >= low && value < high && (!whole || value == std::floor(value)))
                values.push_back(value);
        }
    values.push_back(high);
    return values;
}

} // namespace

SliderScale::SliderScale(const Setting& setting, Time duration)
    : low_(setting.range.sliderMin), high_(setting.range.sliderMax),
      linear_(setting.has(Trait::OnTheClock) || setting.is(&System::seed) ||
              (setting.type() == ValueType::Count && high_ <= 20)) {
    constexpr double endZone = 0.05;
    const bool whole = setting.type() == ValueType::Count;
    if (linear_) {
        low_ = setting.range.min;
        high_ = whole ? high_ : static_cast<double>(duration);
        const double step = whole ? 1 : std::max(1.0, roundedToDigits(high_ / 120, 1));
        for (int index = 0; low_ + index * step <= high_; ++index)
            stops_.push_back(low_ + index * step);
    } else {
        low_ = std::max(low_, whole ? 1.0 : low_);
        if (setting.range.min == 0) {
            stops_.push_back(0);
            start_ = endZone;
        }
        std::ranges::copy(roundValues(low_, high_, whole), std::back_inserter(stops_));
    }
    if (setting.range.allowsNone) {
        stops_.push_back(noNumber);
        end_ = 1 - endZone;
    }
}

double SliderScale::placeOf(double value) const {
    if (std::isinf(value))
        return 1;
    if (value <= 0)
        return 0;
    const double along = linear_ ? (value - low_) / (high_ - low_) : std::log(value / low_) / std::log(high_ / low_);
    return std::lerp(start_, end_, std::clamp(along, 0.0, 1.0));
}

int SliderScale::stopAt(double place) const {
    const auto nearest =
        std::ranges::min_element(stops_, {}, [&](double stop) { return std::abs(placeOf(stop) - place); });
    return static_cast<int>(nearest - stops_.begin());
}

int SliderScale::stopNearest(double value) const {
    return stopAt(placeOf(value));
}

Axis axisAlongSlider(const Scenario& scenario, const Address& address, int places) {
    const SliderScale scale(*address.setting, scenario.system.duration);
    const Value current = valueAt(scenario.world(Side::After).system, address);
    Axis axis{address, {}};
    for (int place = 0; place < places; ++place)
        axis.values.push_back(
            fromScalar(*address.setting, scale.valueAt(scale.stopAt(place / (places - 1.0))), current));
    axis.values.erase(std::ranges::unique(axis.values).begin(), axis.values.end());
    return axis;
}

} // namespace lab
