#pragma once

#include "core/analysis/sweep.h"

namespace lab {

/// The values that a slider stops at: round figures, evenly spaced by ratio, with zero before them and "none" after
/// them where the setting allows. Values are scalars, as value_text.h defines them.
class SliderScale {
public:
    /// An instant of the run is linear, from 0 to its duration.
    SliderScale(const Setting& setting, Time duration);

    int lastStop() const { return static_cast<int>(stops_.size()) - 1; }
    double valueAt(int stop) const { return stops_.at(static_cast<std::size_t>(stop)); }
    int stopNearest(double value) const;
    /// From 0 to 1 along the track.
    double placeOf(double value) const;
    int stopAt(double place) const;
    /// The end of the track, before "none".
    double highest() const { return high_; }

private:
    std::vector<double> stops_;
    double low_;
    double high_;
    bool linear_;
    double start_ = 0;
    double end_ = 1;
};

/// About this many of a slider's stops, evenly spaced along its track.
Axis axisAlongSlider(const Scenario& scenario, const Address& address, int places);

} // namespace lab
