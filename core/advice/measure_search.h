#pragma once

#include "core/advice/measures.h"

namespace lab::advice {

/// From 100 down: requests served, with a say for rare traffics and more for bystanders, less what is worse than a
/// failed request.
double scoreOf(Evidence& evidence, const TrialRun& run);
/// Without those that the file has already, or that a later one replaces.
Remedy settingsOf(const System& system, const Measures& measures);
Measures without(Measures measures, std::size_t index);

struct MeasuresFound {
    Measures measures;
    bool ranOut = false; ///< Of work, before it had tried everything once.
};

MeasuresFound searchForMeasures(const Scenario& scenario, HealthyDays& days, const Workers& workers);

} // namespace lab::advice
