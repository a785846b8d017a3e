#include "app/verbs.h"
#include "core/analysis/advice/advice.h"
#include "core/engine/limits/workload.h"
#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <fmt/format.h>

namespace lab::app {

Exit check(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    HealthyDays days;
    const std::vector<Finding> findings = simulating(arguments, [&](Supervisor* supervisor) {
        requireWithinLimits(file.scenario.world(Side::After));
        return advise(Evidence(file.scenario.finalAfter(), days, supervisor));
    });
    const auto problems = std::ranges::count_if(findings, &Finding::isProblem);
    Sheet sheet{{"rule", "level", "where", "message", "why", "fix"}};
    std::string text;
    for (const Finding& finding : findings) {
        sheet.rows.push_back(
            {finding.rule, finding.levelName(), finding.where, finding.message, finding.why, finding.fixText()});
        text += fmt::format("{}: {} at {}\n  {}\n  {}\n  Fix:", finding.levelName(), finding.rule, finding.where,
                            finding.message, finding.why);
        for (const auto& [address, value] : finding.fix)
            text +=
                fmt::format(" --set {}={}", pathText(address), replaced(tomlText(*address.setting, value), "\"", ""));
        text += "\n\n";
    }
    const auto notes = std::ssize(findings) - problems;
    text += fmt::format("{} problem{}, {} note{}\n", problems, problems == 1 ? "" : "s", notes, notes == 1 ? "" : "s");
    deliver(arguments, formatOf(arguments, "text") == "text" ? text : formatted(sheet, arguments, "text"));
    return problems > 0 ? Exit::ProblemFound : Exit::Done;
}

} // namespace lab::app
