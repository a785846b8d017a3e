#include "core/scenario/reader.h"
#include "core/scenario/structure_edits.h"
#include "tests/bench/bench.h"
#include "tests/support/scenarios.h"

namespace lab::bench {
namespace {

std::vector<Override> timeoutsFor(const ScenarioFile& file) {
    std::vector<Override> settings;
    for (const Link& link : Graph(file.scenario).links)
        for (const auto key : {&CallPolicy::readTimeout, &CallPolicy::connectTimeout})
            settings.push_back({addressOf(link, key), second});
    return settings;
}

/// One edit that touches every call, on 100 services and on 1,000. One hub, s0, makes the calls.
void addBulkEdit(const std::string& name, const std::function<ScenarioFile(const ScenarioFile&)>& edit) {
    add("edit/" + name, [=](benchmark::UserCounters& counters) {
        const auto timeFor = [&](int services) {
            const ScenarioFile fan = readScenario(test::treeOfServices(services - 1, services, 10, 20));
            const ScenarioFile deep = withDesign(withCall(withService(fan, "front"), {"front", "s0"}),
                                                 addressOf(&Traffic::to, "users"), std::string("front"));
            const ScenarioFile file = name == "set-all" ? deep : withSettings(deep, timeoutsFor(deep));
            return millisecondsOf([&] { edit(file); });
        };
        const double small = timeFor(100);
        const double large = timeFor(1000);
        counters["100_services_ms"] = small;
        counters["time_growth"] = large / small;
    });
}

} // namespace

void addEditBenchmarks() {
    addBulkEdit("set-all", [](const ScenarioFile& file) { return withSettingsFrom(file, 0, timeoutsFor(file)); });
    addBulkEdit("pin", withAfterPinned);
    addBulkEdit("reset", withAfterReset);
    addBulkEdit("rename", [](const ScenarioFile& file) { return withRenamed(file, Section::Service, "s0", "hub"); });
    addBulkEdit("delete", [](const ScenarioFile& file) { return without(file, Section::Service, "s0"); });
}

} // namespace lab::bench
