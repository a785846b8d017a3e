#pragma once

#include "core/scenario/scenario.h"

#include <functional>
#include <rapidcheck.h>

namespace lab::test {

/// Checks a property on this many cases, always the same ones, and prints the scenario that fails.
bool holdsFor(int cases, const std::function<void()>& property);

// These draw from RapidCheck, so they work only inside a property.

int pick(int low, int high);
bool chance(int percent);

template <class List>
auto oneOf(const List& list) {
    return *std::next(list.begin(), pick(0, static_cast<int>(list.size()) - 1));
}

/// Times come from a few round values, so that many events meet at one instant.
Value randomValue(const Setting& setting);

struct Allowed {
    bool overrides = true;
    bool changes = true;
};
/// A small graph with any of the settings and incidents, written in a mix of TOML's forms, with comments.
ScenarioFile randomScenario(Allowed allowed = {});
/// A defence of something in the scenario, with a value for it.
Override randomDefence(const Scenario& scenario);

} // namespace lab::test
