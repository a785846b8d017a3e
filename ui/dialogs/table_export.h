#pragma once

#include "core/export/sheet.h"
#include "ui/document/session.h"

/// Each waits for the run of the present scenario, so that what leaves the window never has the figures of an older
/// one.
namespace lab {

using SheetMaker = std::function<Sheet(const Results&)>;

void withCurrentResults(QWidget& parent, Session& session, std::function<void(const Results&)> action);
/// `ending` is that of the suggested name, such as "table.csv".
void exportSheet(QWidget& parent, Session& session, const QString& ending, const SheetMaker& make);
/// As text for a spreadsheet, and as a table for a document.
void copySheet(QWidget& parent, Session& session, const SheetMaker& make);

Sheet summarySheet(const Results& results);

} // namespace lab
