#include "app/verbs.h"
#include "core/engine/limits/workload.h"
#include "core/export/advice_formats.h"

#include <iostream>

namespace lab::app {

Exit check(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    HealthyDays days;
    const Advice advice = simulating(arguments, [&](Supervisor* supervisor) {
        requireWithinLimits(file.scenario.world(Side::After));
        return advise(file.scenario, days, {arguments.jobs, supervisor}, {file.waivers});
    });
    const std::string format = formatOf(arguments, "text");
    Sheet sheet{{"rule", "level", "where", "message", "why", "fix"}};
    for (const Finding& finding : advice.findings)
        sheet.rows.push_back({finding.rule, finding.levelName(), finding.places[0], finding.message, finding.why,
                              finding.fix ? finding.fix->text : ""});
    deliver(arguments, format == "text" ? toText(advice) : format == "json" ? toJson(advice) : toCsv(sheet));
    for (const std::string& remark : format == "text" ? std::vector<std::string>() : advice.remarks)
        std::cerr << remark << '\n';
    return advice.count(Finding::Level::Problem) > 0 ? Exit::ProblemFound : Exit::Done;
}

} // namespace lab::app
