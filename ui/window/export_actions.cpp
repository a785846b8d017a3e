#include "ui/window/export_actions.h"

#include "core/export/python_code.h"
#include "core/export/sheet.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/dialogs/table_export.h"
#include "ui/document/qt_text.h"
#include "ui/report/report_writer.h"

namespace lab {

ExportActions::ExportActions(Session& session, ViewStack& views) : session_(session), views_(views) {
    connect(&reporting_, &BackgroundTask::failed, this, [this](const QString& error) { showError(views_, error); });
    connect(&session.document, &Document::opened, &reporting_, &BackgroundTask::cancel);
}

void ExportActions::saveView() {
    QWidget* chart = views_.currentView().chart();
    savePicture(chart && chart->isVisible() ? *chart : views_.currentView(), session_,
                ViewStack::titleAt(views_.currentIndex()).toLower().replace(' ', '-'));
}

void ExportActions::saveReport() {
    withCurrentResults(views_, session_, [this](const Results&) {
        const Lesson* open = session_.course.lesson();
        emit session_.notice(tr("Running the report's trials. You will be asked where to save it."));
        reporting_.start([this, results = session_.runner.sharedResults(), file = session_.document.file(),
                          lesson = open ? std::optional(*open) : std::nullopt](const BackgroundTask::Context& context) {
            HealthyDays& days = session_.insights.days();
            context.post([this, results, &days,
                          report = reportOf(file, results->table, results->request.table, lesson ? &*lesson : nullptr,
                                            days, context.supervisor())] {
                saveExport(
                    views_, session_, "report.pdf",
                    [&](const QString& path) { return reportBytes(path, report, results, days); },
                    tr("PDF (*.pdf);;Web page (*.html);;Markdown (*.md)"));
            });
        });
    });
}

void ExportActions::saveCode() {
    const ScenarioFile file = session_.document.file();
    saveExport(views_, session_, ".py",
               [&](const QString&) { return pythonCode(file, mostProtectedTraffic(file.scenario.finalAfter())); });
}

} // namespace lab
