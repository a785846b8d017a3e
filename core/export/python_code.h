#pragma once

#include "core/scenario/scenario.h"

namespace lab {

/// The traffic with the most to protect: one with a deadline first, then the longest chain.
std::string mostProtectedTraffic(const System& system);

/// A Python module with After's calls for one traffic at its entry service. It uses requests, or, where the budget is
/// enforced, httpx under asyncio.timeout, since nothing in requests can hold a deadline.
std::string pythonCode(const ScenarioFile& file, const std::string& traffic);

} // namespace lab
