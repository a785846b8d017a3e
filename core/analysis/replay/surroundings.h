#pragma once

#include "core/scenario/graph.h"

namespace lab {

/// The watched service's place in the system: who comes to it, and what it calls, in either world.
struct Surroundings {
    struct Visitor {
        std::size_t traffic = 0;
        std::size_t link = 0; ///< The call that brings it.
    };

    struct Dependency {
        std::size_t link = 0;
        std::vector<std::size_t> traffics{};  ///< Those whose requests make this call.
        std::vector<std::string> incidents{}; ///< On the callee, or on anything that it needs.
    };

    std::string host{};
    std::vector<Visitor> visitors{};
    std::vector<std::string> callers{}; ///< The services that bring the visitors.
    std::vector<Dependency> dependencies{};

    const Dependency* dependencyOver(std::size_t link) const;
};

Surroundings surroundingsOf(const Scenario& scenario, const Graph& graph, std::size_t service);

/// The limit that the picture draws as a wall: its work timeout, a timeout on one of the service's calls, or if it
/// makes none, the limit that its callers put on it. Calls that are in trouble `now` come first, and then the first of
/// `preferred` that is such a limit.
std::optional<Address> wallOf(const System& after, const Graph& graph, const Surroundings& around,
                              const std::vector<Address>& preferred, Time now = never);

} // namespace lab
