#pragma once

#include "core/analysis/metrics.h"
#include "core/analysis/replay/kept_trace.h"
#include "core/engine/simulate.h"
#include "core/scenario/scenario.h"

namespace lab::test {

/// `body` after a first line that gives the format.
ScenarioFile scenarioOf(const std::string& body, const std::vector<std::string>& assignments = {});
ScenarioFile builtIn(const std::string& name, const std::vector<std::string>& assignments = {});
/// One request a second from users to api, which calls db, which takes 100 ms.
ScenarioFile twoTiers(const std::string& more, const std::vector<std::string>& assignments = {});
/// A tree of services below one entry, each calling up to `fanOut` others, with a slow incident on the last.
std::string treeOfServices(int services, int fanOut, int seconds, int rate);

struct TracedRun : Run {
    TracedRun(const World& world, const Graph& graph, TimeRange range = {});

    Trace trace;
};

/// Both worlds, run and traced.
struct Worlds {
    explicit Worlds(const ScenarioFile& file, TimeRange range = {});

    /// NaN for an empty cell.
    double before(const std::string& subject, const std::string& metric) const;
    double after(const std::string& subject, const std::string& metric) const;

    Scenario scenario;
    Graph graph;
    TracedRun beforeRun;
    TracedRun afterRun;
};

} // namespace lab::test
