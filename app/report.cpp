#include "app/verbs.h"
#include "ui/report/report_writer.h"
#include "ui/style/theme.h"

#include <QApplication>

namespace lab::app {

Exit report(const Arguments& arguments) {
    requireReportFormat(toQt(arguments.output));
    Library library;
    for (const std::string& path : arguments.lessons)
        library.prefer(toQt(path));
    const ScenarioFile file = loadScenario(arguments, library);
    const TableOptions options = tableOptions(arguments, file.scenario);
    QtArguments qt({"timeout-lab", "-platform", "offscreen"});
    // With no desktop session, Qt warns about things that a report does not use.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const QApplication application(qt.count, qt.pointers.data());
    applyAppearance(Appearance::Light);
    HealthyDays days;
    deliver(arguments, simulating(arguments, [&](Supervisor* supervisor) {
                const auto results =
                    computeResults({file.scenario, options, file.view.pool, file.view.traffic}, nullptr, supervisor);
                return reportBytes(toQt(arguments.output),
                                   reportOf(file, results->table, options, library.lessonOf(file), days, supervisor),
                                   results, days);
            }));
    return Exit::Done;
}

} // namespace lab::app
