#pragma once

#include "core/engine/simulate.h"

namespace lab {

/// Why moving this setting can change nothing, given the others. Empty when it can matter.
std::string whyInert(const System& system, const Address& address);
/// Why its present value did nothing in this run. Empty when it did something, or when that cannot be told.
std::string whyIdle(const System& system, const Address& address, const Run& run, const Graph& graph);
/// Whether the setting belongs with the others at all: a trickle has a gap, and a hang has none.
bool isRelevant(const System& system, const Address& address);

/// In words, the settings that an edit has dropped, and the incidents that it has left with no replica to hit.
std::vector<std::string> lostBetween(const Scenario& old, const Scenario& revised);

/// The sliders to show first when the author has chosen none.
std::vector<Address> naturalSliders(const Scenario& scenario);
/// The same while a trial breaks this service, with those of the author that are about it. Its fault has none.
std::vector<Address> slidersInTrial(const Scenario& staged, const std::string& service,
                                    const std::vector<Address>& authors);
/// Every setting of one traffic, service, call or incident that is relevant to it.
std::vector<Address> settingsOf(const System& system, Section section, const std::string& name,
                                const std::string& other = {});

/// Those of the run and of everything in it.
std::vector<Address> everySettingOf(const System& system, const Graph& graph);

} // namespace lab
