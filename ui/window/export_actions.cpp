#include "ui/window/export_actions.h"

#include "core/export/python_code.h"
#include "core/export/sheet.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/document/qt_text.h"
#include "ui/report/report_writer.h"
#include "ui/views/table_view.h"

#include <QApplication>
#include <QClipboard>

namespace lab {

ExportActions::ExportActions(Session& session, DetailTabs& tabs) : session_(session), tabs_(tabs) {}

void ExportActions::withResults(std::function<void(const Results&)> action) {
    if (!session_.runner.error().isEmpty())
        showError(tabs_,
                  tr("There is nothing to export, since this scenario does not run: %1").arg(session_.runner.error()));
    else
        session_.runner.whenCurrent(std::move(action));
}

void ExportActions::exportCsv() {
    withResults([this](const Results& results) {
        const std::string csv = toCsv(sheetOf(tabs_.tableView().tableOf(results)), localDecimalMark());
        saveExport(tabs_, session_, "table.csv", [&](const QString&) { return std::string(csv); });
    });
}

void ExportActions::copyTable() {
    withResults([this](const Results& results) {
        QApplication::clipboard()->setText(
            toQt(toTabSeparated(sheetOf(tabs_.tableView().tableOf(results)), localDecimalMark())));
        emit session_.notice(tr("The table is on the clipboard, ready to paste into a spreadsheet."));
    });
}

void ExportActions::saveView() {
    QWidget* chart = tabs_.currentView().chart();
    savePicture(chart && chart->isVisible() ? *chart : tabs_.currentView(), session_,
                tabs_.tabText(tabs_.currentIndex()).section(' ', 0, 0).toLower());
}

void ExportActions::saveReport() {
    withResults([this](const Results&) {
        const std::shared_ptr<const Results> results = session_.runner.sharedResults();
        const ScenarioFile file = session_.document.file();
        const Lesson* lesson = session_.course.lesson();
        saveExport(
            tabs_, session_, "report.pdf",
            [&](const QString& path) { return reportBytes(path, file, results, lesson, session_.insights.days()); },
            tr("PDF (*.pdf);;Web page (*.html);;Markdown (*.md)"));
    });
}

void ExportActions::saveCode() {
    const ScenarioFile file = session_.document.file();
    saveExport(tabs_, session_, ".py",
               [&](const QString&) { return pythonCode(file, mostProtectedTraffic(file.scenario.finalAfter())); });
}

} // namespace lab
