#pragma once

#include "core/analysis/parallel.h"

namespace lab {

/// What one value of a setting would do, for the strip under its slider. Every strip means the same: a value is good
/// if the healthy day holds and the scenario's own incident is contained, or a hang if it has none.
struct StripPoint {
    double value = 0;
    bool isGood = false;
    double served = 0;     ///< The lowest success rate on the healthy day, and of any bystander in the incident.
    std::string verdict{}; ///< Empty if the value cannot be run.
};

/// At about thirty places along a slider, each for the whole run.
std::vector<StripPoint> computeStrip(const Scenario& scenario, const Address& address, Supervisor* supervisor);

} // namespace lab
