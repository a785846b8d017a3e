#include "core/analysis/replay/kept_trace.h"
#include "core/analysis/worst_case.h"
#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "core/scenario/toml_values.h"
#include "tests/fuzz/input.h"

using namespace lab;

namespace {

/// However a file is laid out, many edits at once leave valid TOML.
void requireCleanSplices(const ScenarioFile& file, const Graph& graph) {
    TomlText text(file.text);
    for (const Link& link : graph.links)
        for (const auto key : {&CallPolicy::readTimeout, &CallPolicy::breakerOpenFor}) {
            writeSetting(text, addressOf(link, key), second);
            text.set(Path{"after"} + pathOf(addressOf(link, key)), "\"2s\"");
            writeSetting(text, addressOf(&Service::reserve, link.callee), second);
        }
    removeChanges(text, file.scenario, [](const Change& change, const Address*) { return change.at < 5 * second; });
    try {
        parseToml(text.text());
    } catch (const InputError&) {
        std::abort();
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return readOrRefuse(data, size, [](const std::string& text) {
        const ScenarioFile file = readScenario(text);
        const Graph graph(file.scenario);
        requireCleanSplices(file, graph);
        withSettingFrom(withAfterPinned(file), second, addressOf(graph.links.front(), &CallPolicy::readTimeout),
                        second);
        const World world = file.scenario.world(Side::After);
        budgetOf(world.system, graph.traffics.front(), nullptr);
        // A full trace ends the run, a few thousand attempts in.
        TraceKeeper keeper(5000);
        try {
            simulate(world, graph, {.listener = &keeper});
        } catch (const TraceKeeper::TooLarge&) {
            return;
        }
    });
}
