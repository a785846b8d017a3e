#pragma once

#include "core/advice/evidence.h"

namespace lab::advice {

/// Puts into words what a remedy gains and costs, starting with the trial that its finding quotes.
Fix accountOf(const Remedy& remedy, Evidence& old, Evidence& changed, const std::optional<Quote>& quote);
/// Those that the remedy's settings are about.
std::set<std::string> servicesOf(const Remedy& remedy, const Evidence& evidence);

} // namespace lab::advice
