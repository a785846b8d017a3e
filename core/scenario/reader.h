#pragma once

#include "core/scenario/scenario.h"

namespace lab {

inline constexpr int formatVersion = 1;

/// Reads and validates UTF-8 text. An InputError names the line, the key and the cause.
ScenarioFile readScenario(std::string text);

} // namespace lab
