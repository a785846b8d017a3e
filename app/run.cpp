#include "app/verbs.h"

#include "core/analysis/results.h"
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
    if (arguments.summary && !options.trial && arguments.from.empty() && arguments.until.empty())
        options.range = usualRangeOf(file);
    const std::string pool = watched(file.scenario.system, &Service::threads, "--pool", arguments.pool, file.view.pool);
    const std::string traffic =
        watched(file.scenario.system, &Traffic::to, "--traffic", arguments.traffic, file.view.traffic);
    const std::optional<Side> only =
        arguments.only.empty() ? std::nullopt : std::optional(arguments.only == "before" ? Side::Before : Side::After);
    const Sheet table = simulating(arguments, [&](Supervisor* supervisor) {
        const Workers workers{arguments.jobs, supervisor};
        Tables tables = computeTables({file.scenario, options, pool, traffic}, only, workers);
        if (arguments.summary)
            return sheetOf(tables.summary);
        if (arguments.seeds > 0)
            addLuck(tables.table, tables.scenario, options.range, arguments.seeds, workers);
        return sheetOf(tables.table);
    });
    deliver(arguments, formatted(table, arguments, "table"));
    return Exit::Done;
}

} // namespace lab::app
