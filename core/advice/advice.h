#pragma once

#include "core/advice/finding.h"
#include "core/analysis/healthy_day.h"
#include "core/analysis/parallel.h"

namespace lab {

struct Advice {
    std::vector<Finding> findings;    ///< The worst first.
    std::vector<std::string> remarks; ///< What was not tried, and waivers that match nothing.

    std::ptrdiff_t count(Finding::Level level) const { return std::ranges::count(findings, level, &Finding::level); }
};

struct AdviceOptions {
    std::vector<Waiver> waivers{};
    bool withFixes = true;
    /// Hears of the findings as soon as they are known, and again as each gets its fix.
    std::function<void(const Advice&)> onProgress{};
};

/// On After. The same scenario always gets the same advice, on any number of threads.
Advice advise(const Scenario& scenario, HealthyDays& days, const Workers& workers, const AdviceOptions& options = {});

} // namespace lab
