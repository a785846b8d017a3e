#pragma once

#include "core/analysis/worst_case.h"

namespace lab {

/// Fills in what no run exceeds, or why there is no such time.
void addTrueBound(ChainBudget& chain, const System& system);

} // namespace lab
