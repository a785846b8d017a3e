#pragma once

#include "core/scenario/graph.h"
#include "core/scenario/path.h"
#include "core/scenario/scenario.h"

namespace lab {

struct Fault {
    Path path; ///< Where in the file. Changes are counted from 1.
    std::string cause;
};

/// Checks what no single value shows: names, cycles, and settings that need one another.
std::optional<Fault> findFault(const Scenario& scenario, const std::vector<Address>& written = {});
/// Why a file may not hold this setting, though it has the things that the setting names.
std::optional<std::string> whyMisplaced(const Graph& graph, const Address& address);
std::optional<std::string> nameFault(const std::string& name);

} // namespace lab
