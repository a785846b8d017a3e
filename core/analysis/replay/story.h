#pragma once

#include "core/analysis/replay/waterfall.h"

namespace lab {

/// One plain sentence on what decided a request's outcome.
std::string storyOf(const RequestTrace& request, const Graph& graph, bool callerOnly);

std::string_view nameOf(Ending timer);
std::string_view nameOf(Finish finish);
std::string_view nameOf(CallEvent event);

} // namespace lab
