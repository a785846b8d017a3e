#pragma once

#include "core/analysis/worst_case.h"

namespace lab {

/// Timeouts for every call of a service, innermost first, each with its reason.
struct Proposal {
    std::vector<Override> settings;
    std::vector<std::string> reasons; ///< One for each setting.
    std::vector<std::string> misfits; ///< The deadlines that no sound timeouts can meet.
};

Proposal proposeTimeouts(const System& system, const HealthyDay& healthy);

/// As long as the read timeout and at most the course's 1 s, unless healthy handshakes need more.
Time connectTimeoutFor(const HealthyDay& healthy, const Link& link, Time readTimeout);

} // namespace lab
