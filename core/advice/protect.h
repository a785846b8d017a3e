#pragma once

#include "core/advice/finding.h"
#include "core/analysis/healthy_day.h"
#include "core/analysis/parallel.h"

namespace lab {

/// The defences that a search has found, on top of those that After has.
struct Protection {
    struct Measure {
        Remedy settings;

        std::string reason; ///< What it does, and the trial that shows it.
    };

    std::vector<Measure> measures;
    double servedBefore = 0; ///< The mean share of requests that is served, over the trials of Break it.
    double servedAfter = 0;
    std::size_t trials = 0;
    std::vector<std::string>
        remarks; ///< Targets that cannot be met, what only the owner can do, and what was not tried.
    bool meetsTargets = true;

    /// "Over 55 trials, 61 % of requests were served, and now 88 % are."
    std::string verdict() const;
};

/// Searches for the defences that serve most under every fault while the healthy day holds. It sets nothing that is the
/// owner's choice. The same scenario always gets the same answer.
Protection protect(const Scenario& scenario, HealthyDays& days, const Workers& workers);
/// With each measure in [after], under its reason.
ScenarioFile withProtection(const ScenarioFile& file, const Protection& protection);

} // namespace lab
