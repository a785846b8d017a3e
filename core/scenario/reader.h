#pragma once

#include "core/scenario/scenario.h"

namespace lab {

inline constexpr int formatVersion = 1;

/// Reads and validates UTF-8 text. An InputError names the line, the key and the cause.
ScenarioFile readScenario(std::string text);
/// In the middle of an edit, when its settings need not yet fit together.
Scenario readDraft(std::string text);

/// Whether text that may be cut short or broken sets `format` among its first keys, as a scenario or a lesson does.
bool startsLikeScenario(std::string_view text);

} // namespace lab
