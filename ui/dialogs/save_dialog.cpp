#include "ui/dialogs/save_dialog.h"

#include "ui/document/files.h"
#include "ui/document/qt_text.h"

#include <QBuffer>
#include <QFileDialog>
#include <QLocale>
#include <QMessageBox>
#include <QRegularExpression>
#include <QSettings>

namespace lab {

QString askForSavePath(QWidget& parent, const QString& name, const QString& filters) {
    const QString ending = QFileInfo(name).suffix();
    QFileDialog dialog(parent.window(), {}, QSettings().value("folder", QDir::currentPath()).toString(),
                       filters.isEmpty() ? QString("%1 (*.%2)").arg(ending.toUpper(), ending) : filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile(name);
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog,
                     [&](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); });
    if (dialog.exec() != QDialog::Accepted)
        return {};
    const QString path = dialog.selectedFiles().value(0);
    QSettings().setValue("folder", QFileInfo(path).path());
    return path;
}

QString exportName(const Session& session, const QString& ending) {
    static const QRegularExpression notLetters("\\W+", QRegularExpression::UseUnicodePropertiesOption);
    const Document& document = session.document;
    QString stem = QFileInfo(document.path()).completeBaseName();
    if (stem.isEmpty())
        stem = toQt(document.file().coursework.lesson);
    if (stem.isEmpty())
        stem = toQt(document.file().title)
                   .section(':', 0, 0)
                   .toLower()
                   .left(40)
                   .split(notLetters, Qt::SkipEmptyParts)
                   .join('-');
    return (stem.isEmpty() ? "scenario" : stem) + (ending.startsWith('.') ? "" : "-") + ending;
}

void saveExport(QWidget& parent, Session& session, const QString& ending,
                const std::function<std::string(const QString&)>& bytes, const QString& filters) {
    const QString path = askForSavePath(parent, exportName(session, ending), filters);
    if (path.isEmpty())
        return;
    try {
        requireNoScenarioAt(path);
        writeFile(path, bytes(path));
        emit session.notice(QObject::tr("Saved %1").arg(QDir::toNativeSeparators(path)));
    } catch (const InputError& error) {
        showError(parent, error.what());
    }
}

void savePicture(QWidget& chart, Session& session, const QString& name) {
    QBuffer buffer;
    chart.grab().save(&buffer, "PNG");
    saveExport(chart, session, name + ".png", [&](const QString&) { return buffer.data().toStdString(); });
}

DecimalMark localDecimalMark() {
    return QLocale().decimalPoint() == "," ? DecimalMark::Comma : DecimalMark::Point;
}

void showError(QWidget& parent, const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Timeout Lab", {}, QMessageBox::Ok, parent.window());
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(message);
    box->open();
}

} // namespace lab
