#include "core/analysis/worst_case.h"
#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "tests/fuzz/input.h"

using namespace lab;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return readOrRefuse(data, size, [](const std::string& text) {
        const ScenarioFile file = readScenario(text);
        const Graph graph(file.scenario);
        withSettingFrom(withAfterPinned(file), second, addressOf(graph.links.front(), "read_timeout"), second);
        const World world = file.scenario.world(Side::After);
        budgetOf(world.system, graph.traffics.front(), nullptr);
        // Already cancelled, a run stops at its first look at the flag, a few thousand attempts in.
        const CancelFlag cancelled = true;
        try {
            simulate(world, graph, {.trace = true, .cancel = &cancelled});
        } catch (const Cancelled&) {
            return;
        }
    });
}
