#include "app/verbs.h"

namespace lab::app {

Exit run(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    const TableOptions options = tableOptions(arguments, file.scenario);
    const Scenario scenario = options.healthy ? file.scenario.healthy() : file.scenario;
    const Graph graph(scenario);
    std::vector<Side> sides;
    if (arguments.only != "after")
        sides.push_back(Side::Before);
    if (arguments.only != "before")
        sides.push_back(Side::After);
    const Comparison table = simulating(arguments, [&](Supervisor* supervisor) {
        const RunOptions cheapest = optionsFor(probesOf(scenario, graph, options.all), options.range, supervisor);
        std::vector<Run> runs(sides.size());
        forEachInParallel(sides.size(), {arguments.jobs, supervisor}, [&](std::size_t index) {
            runs[index] = simulate(scenario.world(sides[index]), graph, cheapest);
        });
        Comparison result = compare(scenario, graph, sides.front() == Side::Before ? &runs.front() : nullptr,
                                    sides.back() == Side::After ? &runs.back() : nullptr, options);
        if (arguments.seeds > 0)
            addLuck(result, scenario, options.range, arguments.seeds, {arguments.jobs, supervisor});
        return result;
    });
    deliver(arguments, formatted(sheetOf(table), arguments, "table"));
    return Exit::Done;
}

} // namespace lab::app
