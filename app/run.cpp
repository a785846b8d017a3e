#include "app/verbs.h"

#include "core/scenario/path.h"

namespace lab::app {

namespace {

std::string watched(const System& system, SettingName ofThing, const std::string& option, const std::string& given,
                    const std::string& usual) {
    if (!given.empty())
        inOption(option, [&] { requireOwner(system, addressOf(ofThing, given)); });
    return given.empty() ? usual : given;
}

} // namespace

Exit run(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    TableOptions options = tableOptions(arguments, file.scenario);
    if (arguments.summary && arguments.from.empty() && arguments.until.empty())
        options.range = usualRangeOf(file);
    const std::string pool = watched(file.scenario.system, &Service::threads, "--pool", arguments.pool, file.view.pool);
    const std::string traffic =
        watched(file.scenario.system, &Traffic::to, "--traffic", arguments.traffic, file.view.traffic);
    const Scenario scenario = options.healthy ? file.scenario.healthy() : file.scenario;
    const Graph graph(scenario);
    std::vector<Side> sides;
    if (arguments.only != "after")
        sides.push_back(Side::Before);
    if (arguments.only != "before")
        sides.push_back(Side::After);
    const Sheet table = simulating(arguments, [&](Supervisor* supervisor) {
        const RunOptions cheapest = optionsFor(probesOf(scenario, graph, options.all), options.range, supervisor);
        std::vector<Run> runs(sides.size());
        forEachInParallel(sides.size(), {arguments.jobs, supervisor}, [&](std::size_t index) {
            runs[index] = simulate(scenario.world(sides[index]), graph, cheapest);
        });
        if (arguments.summary)
            return sheetOf(summaryOf(scenario, graph, runs[0], runs[1],
                                     focusOf(runs.data(), file.scenario, graph, pool, traffic), options));
        Comparison result = compare(scenario, graph, sides.front() == Side::Before ? &runs.front() : nullptr,
                                    sides.back() == Side::After ? &runs.back() : nullptr, options);
        if (arguments.seeds > 0)
            addLuck(result, scenario, options.range, arguments.seeds, {arguments.jobs, supervisor});
        return sheetOf(result);
    });
    deliver(arguments, formatted(table, arguments, "table"));
    return Exit::Done;
}

} // namespace lab::app
