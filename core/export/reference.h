#pragma once

#include <string>

namespace lab {

/// Every setting, metric and advice rule as Markdown, from their tables. docs/reference.md is this text.
std::string referencePage();

} // namespace lab
