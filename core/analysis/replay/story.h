#pragma once

#include "core/analysis/replay/waterfall.h"

namespace lab {

/// One plain sentence on what decided a request's outcome.
std::string storyOf(const RequestTrace& request, const Graph& graph, bool callerOnly);

} // namespace lab
