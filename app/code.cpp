#include "app/verbs.h"
#include "core/export/python_code.h"

namespace lab::app {

Exit code(const Arguments& arguments) {
    const ScenarioFile file = loadScenario(arguments);
    const std::string traffic =
        arguments.traffic.empty() ? mostProtectedTraffic(file.scenario.finalAfter()) : arguments.traffic;
    deliver(arguments, inOption("--traffic", [&] { return pythonCode(file, traffic); }));
    return Exit::Done;
}

} // namespace lab::app
