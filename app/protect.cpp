#include "app/verbs.h"
#include "core/engine/limits/workload.h"
#include "core/export/advice_formats.h"

#include <iostream>

namespace lab::app {

Exit protect(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    HealthyDays days;
    const Protection protection = simulating(arguments, [&](Supervisor* supervisor) {
        requireWithinLimits(file.scenario.world(Side::After));
        return lab::protect(file.scenario, days, {arguments.jobs, supervisor});
    });
    deliver(arguments, withProtection(file, protection).text);
    (arguments.output.empty() || arguments.output == "-" ? std::cerr : std::cout) << toText(protection);
    return protection.meetsTargets ? Exit::Done : Exit::ProblemFound;
}

} // namespace lab::app
