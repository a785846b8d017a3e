#include "ui/window/export_actions.h"

#include "core/export/python_code.h"
#include "core/export/sheet.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/dialogs/table_export.h"
#include "ui/document/qt_text.h"
#include "ui/report/report_writer.h"

namespace lab {

ExportActions::ExportActions(Session& session, ViewStack& views) : session_(session), views_(views) {}

void ExportActions::saveView() {
    QWidget* chart = views_.currentView().chart();
    savePicture(chart && chart->isVisible() ? *chart : views_.currentView(), session_,
                ViewStack::titleAt(views_.currentIndex()).toLower().replace(' ', '-'));
}

void ExportActions::saveReport() {
    withCurrentResults(views_, session_, [this](const Results&) {
        const std::shared_ptr<const Results> results = session_.runner.sharedResults();
        const ScenarioFile file = session_.document.file();
        const Lesson* lesson = session_.course.lesson();
        saveExport(
            views_, session_, "report.pdf",
            [&](const QString& path) { return reportBytes(path, file, results, lesson, session_.insights.days()); },
            tr("PDF (*.pdf);;Web page (*.html);;Markdown (*.md)"));
    });
}

void ExportActions::saveCode() {
    const ScenarioFile file = session_.document.file();
    saveExport(views_, session_, ".py",
               [&](const QString&) { return pythonCode(file, mostProtectedTraffic(file.scenario.finalAfter())); });
}

} // namespace lab
