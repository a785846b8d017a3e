#pragma once

#include <CLI/CLI.hpp>

namespace lab::app {

/// What may stand in place of the last of these words, which follow the program's name. Files are left to the shell.
std::vector<std::string> completionsOf(const CLI::App& program, const std::vector<std::string>& words);

} // namespace lab::app
