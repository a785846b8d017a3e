#pragma once

#include "core/scenario/edits.h"

/// The editor's edits, which change the system itself and so both worlds. Each carries through everything that
/// mentions the thing, keeps the file's comments, and throws an InputError rather than leave the scenario invalid.
namespace lab {

/// `wanted`, or that with a number after it if the name is taken.
std::string freeName(const System& system, const std::string& wanted);

ScenarioFile withService(const ScenarioFile& file, const std::string& name);
ScenarioFile withTraffic(const ScenarioFile& file, const std::string& name, const std::string& to);
ScenarioFile withIncident(const ScenarioFile& file, const std::string& name, const std::string& service,
                          TimeRange window);
/// Also adds whatever the new kind cannot do without.
ScenarioFile withIncidentKind(const ScenarioFile& file, const std::string& name, IncidentKind kind);
ScenarioFile withIncidentWindow(const ScenarioFile& file, const std::string& name, TimeRange window);

/// `section` is Service, Traffic or Incident.
ScenarioFile withRenamed(const ScenarioFile& file, Section section, const std::string& name,
                         const std::string& newName);
ScenarioFile withDuplicate(const ScenarioFile& file, Section section, const std::string& name,
                           const std::string& copyName);
ScenarioFile without(const ScenarioFile& file, Section section, const std::string& name);

/// From a service, a call after its others. From a traffic, the service where it enters.
ScenarioFile withCall(const ScenarioFile& file, const Link& link);
ScenarioFile withoutCall(const ScenarioFile& file, const Link& link);
/// Whether one traffic makes a call that its caller has.
ScenarioFile withCallInRoute(const ScenarioFile& file, const std::string& traffic, const Link& link, bool made);
/// Any setting of the system itself, with whatever has to follow from it.
ScenarioFile withDesign(const ScenarioFile& file, const Address& address, const Value& value);

ScenarioFile withPosition(const ScenarioFile& file, const std::string& name, double x, double y);

} // namespace lab
