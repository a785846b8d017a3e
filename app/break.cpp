#include "app/verbs.h"
#include "core/export/advice_formats.h"

#include <iostream>

namespace lab::app {

Exit breakIt(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    const Breakage breakage = simulating(arguments, [&](Supervisor* supervisor) {
        return breakEverything(file.scenario, {arguments.jobs, supervisor});
    });
    std::string remarks;
    for (const Breakage::Row& row : breakage.rows)
        for (const Breakage::Cell& cell : row.cells)
            if (!cell.whyNotRun.empty() && !cell.hasNoMeaning())
                remarks += cell.trial.name() + " was not run: " + cell.whyNotRun + ".\n";
    remarks += breakage.leftOut.empty() ? "" : describeLeftOut(breakage.leftOut) + "\n";
    if (formatOf(arguments, "table") == "table") {
        deliver(arguments,
                formatted(gridOf(breakage), arguments, "table") + "\n" + std::string(gridKey) + "\n" + remarks);
    } else {
        deliver(arguments, formatted(sheetOf(breakage), arguments, "table"));
        std::cerr << remarks;
    }
    return Exit::Done;
}

} // namespace lab::app
