#include "app/verbs.h"
#include "core/scenario/path.h"
#include "core/scenario/validation.h"
#include "core/scenario/value_text.h"

namespace lab::app {
namespace {

Axis parseAxis(const Arguments& arguments, const Scenario& scenario, const std::string& text) {
    const std::size_t equals = text.rfind('=');
    const std::size_t dots = text.rfind("..");
    if (equals == std::string::npos || dots == std::string::npos || dots < equals)
        throw InputError("it needs the form PATH=FROM..TO");
    const Address address = parseAddress(scenario.system, text.substr(0, equals));
    if (!address.setting->isScalar())
        throw InputError("only a time, a latency or a number can be swept");
    if (const std::optional<std::string> cause = whyMisplaced(Graph(scenario), address))
        throw InputError(*cause);
    const auto end = [&](const std::string& value) { return toScalar(parseValue(*address.setting, value)); };
    return axisOf(scenario, address, end(text.substr(equals + 1, dots - equals - 1)), end(text.substr(dots + 2)),
                  arguments.steps, arguments.logarithmic);
}

} // namespace

Exit sweep(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    const TableOptions options = tableOptions(arguments, file.scenario);
    Sweep plan{.scenario = options.healthy ? file.scenario.healthy() : file.scenario,
               .seeds = std::max(1, arguments.seeds),
               .range = options.range};
    Scenario widest = plan.scenario;
    for (const std::string& range : arguments.ranges)
        inOption("--vary " + range, [&] {
            const Axis axis = parseAxis(arguments, plan.scenario, range);
            if (std::ranges::count(plan.axes, axis.address, &Axis::address) > 0)
                throw InputError("this setting is varied twice");
            plan.axes.push_back(axis);
            if (!axis.address.setting->isWorld())
                plan.scenario = plan.scenario.withoutChangesTo(axis.address);
            widest.set(axis.address, axis.values.front());
        });
    // Varying the threads of a service gives it a pool, and so a pool's rows.
    plan.probes = probesOf(widest, Graph(widest), options.all);
    const std::vector<SweepPoint> points =
        simulating(arguments, [&](Supervisor* supervisor) { return runSweep(plan, {arguments.jobs, supervisor}); });
    deliver(arguments, formatted(sheetOf(plan, points), arguments, "csv"));
    return Exit::Done;
}

} // namespace lab::app
