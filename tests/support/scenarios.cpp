#include "tests/support/scenarios.h"

#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "ui/document/library.h"

#include <cmath>
#include <fmt/format.h>

namespace lab::test {
namespace {

ScenarioFile assigned(ScenarioFile file, const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments)
        file = withAssignment(file, assignment);
    return file;
}

} // namespace

ScenarioFile scenarioOf(const std::string& body, const std::vector<std::string>& assignments) {
    return assigned(readScenario("format = 1\n" + body), assignments);
}

ScenarioFile builtIn(const std::string& name, const std::vector<std::string>& assignments) {
    return assigned(readScenario(builtInScenario(name)), assignments);
}

ScenarioFile twoTiers(const std::string& more, const std::vector<std::string>& assignments) {
    return scenarioOf(R"(duration = "10s"
traffic.users = { to = "api", every = "1s" }
service.api.calls = ["db"]
service.db.latency = "100ms"
)" + more,
                      assignments);
}

std::string treeOfServices(int services, int fanOut, int seconds, int rate) {
    std::string text = fmt::format(R"(format = 1
duration = "{}s"
traffic.users = {{ to = "s0", rate = {} }}
incident.slow = {{ service = "s{}", kind = "slow", latency = "3s", from = "2s" }}
service.s0.threads = 256
service.s0.queue = 64
view.sliders = ["call.s0.s1.read_timeout"]
)",
                                   seconds, rate, services - 1);
    for (int service = 0; service < services; ++service) {
        std::vector<std::string> callees;
        for (int callee = service * fanOut + 1; callee <= (service + 1) * fanOut && callee < services; ++callee)
            callees.push_back(fmt::format("\"s{}\"", callee));
        text += fmt::format("service.s{0}.latency = {{ p50 = \"2ms\", p99 = \"8ms\" }}\nservice.s{0}.calls = [{1}]\n",
                            service, callees.empty() ? "" : "[" + joined(callees, ", ") + "]");
    }
    return text;
}

TracedRun::TracedRun(const World& world, const Graph& graph, TimeRange range) {
    TraceKeeper keeper;
    Run::operator=(simulate(world, graph, {.range = range, .listener = &keeper}));
    trace = std::move(keeper.trace);
}

Worlds::Worlds(const ScenarioFile& file, TimeRange range)
    : scenario(file.scenario), graph(scenario), beforeRun(scenario.world(Side::Before), graph, range),
      afterRun(scenario.world(Side::After), graph, range) {}

double Worlds::before(const std::string& subject, const std::string& metric) const {
    return probeOf(graph, subject, metric).read(beforeRun).value_or(std::nan(""));
}

double Worlds::after(const std::string& subject, const std::string& metric) const {
    return probeOf(graph, subject, metric).read(afterRun).value_or(std::nan(""));
}

} // namespace lab::test
