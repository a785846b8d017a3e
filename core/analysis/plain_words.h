#pragma once

#include "core/engine/record/outcome.h"
#include "core/scenario/graph.h"

/// How settings, incidents and outcomes are put to someone who does not know their keys.
namespace lab {

/// Like labelOf(), with as much more as tells it from every other setting: "pricing read timeout, from cart".
std::string distinctLabelOf(const System& system, const Graph& graph, const Address& address);

/// What an incident strikes: a service, or the traffic of a surge.
const std::string& victimOf(const Incident& incident);
/// What it then does: "takes 3 s", "is unreachable".
std::string symptomOf(const Incident& incident);
/// The two together: "shipping takes 3 s", "replica 2 of api hangs on 10 % of calls".
std::string describeIncident(const Incident& incident);

/// An incident as it is in each part of its window, since timed changes can alter it.
std::vector<Incident> phasesOf(const Scenario& scenario, const std::string& incident);

/// As a label puts it: "turned away".
std::string_view plainNameOf(Outcome outcome);

} // namespace lab
