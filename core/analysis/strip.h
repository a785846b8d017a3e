#pragma once

#include "core/analysis/sweep.h"

namespace lab {

/// What one value of a setting would do, for the strip under its slider.
struct StripPoint {
    double value = 0;
    std::optional<double> inIncident{};  ///< The watched traffic's success rate.
    std::optional<double> whenHealthy{}; ///< The lowest success rate of any traffic on a healthy day.
};

/// The outcome at about thirty places along a slider, each for the whole run.
std::vector<StripPoint> computeStrip(const Scenario& scenario, const Address& address, const std::string& traffic,
                                     Supervisor* supervisor);

} // namespace lab
