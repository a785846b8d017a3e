#include "ui/dialogs/table_export.h"

#include "ui/dialogs/save_dialog.h"
#include "ui/document/qt_text.h"

#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QWidget>

namespace lab {

void withCurrentResults(QWidget& parent, Session& session, std::function<void(const Results&)> action) {
    if (!session.runner.error().isEmpty())
        showError(parent, QObject::tr("There is nothing to export, since this scenario does not run: %1")
                              .arg(session.runner.error()));
    else
        session.runner.whenCurrent(std::move(action));
}

void exportSheet(QWidget& parent, Session& session, const QString& ending, const SheetMaker& make) {
    withCurrentResults(parent, session, [&parent, &session, ending, make](const Results& results) {
        const std::string csv = toCsv(make(results), localDecimalMark());
        saveExport(parent, session, ending, [&](const QString&) { return std::string(csv); });
    });
}

void copySheet(QWidget& parent, Session& session, const SheetMaker& make) {
    withCurrentResults(parent, session, [&session, make](const Results& results) {
        const Sheet sheet = make(results);
        auto* data = new QMimeData;
        data->setText(toQt(toTabSeparated(sheet, localDecimalMark())));
        data->setHtml(toQt(toHtmlTable(sheet, localDecimalMark())));
        QApplication::clipboard()->setMimeData(data);
        emit session.notice(
            QObject::tr("The table is on the clipboard, ready to paste into a document or a spreadsheet."));
    });
}

Sheet summarySheet(const Results& results) {
    return sheetOf(results.summary);
}

} // namespace lab
