#pragma once

#include "core/scenario/path.h"
#include "core/scenario/scenario.h"

namespace lab {

struct Fault {
    Path path; ///< Where in the file. Changes are counted from 1.
    std::string cause;
};

/// Checks what no single value shows: names, cycles, and settings that need one another.
std::optional<Fault> findFault(const Scenario& scenario);
std::optional<std::string> nameFault(const std::string& name);

} // namespace lab
