#pragma once

#include "core/export/sheet.h"
#include "ui/document/session.h"

#include <QWidget>

namespace lab {

/// Asks where to save, starting beside the last file. `name` is the suggestion, and its ending the default one.
QString askForSavePath(QWidget& parent, const QString& name, const QString& filters = {});
/// A name for an export of the open scenario, such as "mercado-table.csv".
QString exportName(const Session& session, const QString& ending);

/// Asks for a file and writes what `bytes` makes for it. Any failure is shown, and leaves an old file as it was.
void saveExport(QWidget& parent, Session& session, const QString& ending,
                const std::function<std::string(const QString& path)>& bytes, const QString& filters = {});
void savePicture(QWidget& chart, Session& session, const QString& name);

/// What spreadsheets expect in the user's locale.
DecimalMark localDecimalMark();

void showError(QWidget& parent, const QString& message);

} // namespace lab
