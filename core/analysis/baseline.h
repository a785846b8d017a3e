#pragma once

#include "core/analysis/healthy_day.h"
#include "core/analysis/trial.h"

namespace lab {

/// After as it ends up, and how long its calls take on a healthy day.
struct Baseline {
    Baseline(const Scenario& scenario, HealthyDays& days, Supervisor* supervisor)
        : system(scenario.finalAfter()), plan(scenario), healthy(days.unlimited(system, supervisor)) {}

    System system;
    TrialPlan plan;
    std::shared_ptr<const HealthyDay> healthy;

    bool isService(const std::string& name) const { return system.services.contains(name); }
};

} // namespace lab
