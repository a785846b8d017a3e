#pragma once

#include "core/analysis/worst_case.h"
#include "ui/charts/bar_chart.h"
#include "ui/style/theme.h"

namespace lab {

/// Each chain's worst case as a stacked bar against its deadline, and a second bar where the budget cuts it.
BarChart::Content budgetBars(const std::vector<ChainBudget>& chains, const Theme& theme);

} // namespace lab
