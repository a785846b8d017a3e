#include "ui/window/file_actions.h"

#include "core/scenario/input_error.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/document/qt_text.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace lab {
namespace {

/// The index of the answer. The last one is what Escape gives.
qsizetype ask(QWidget& window, const QString& question, const QStringList& answers) {
    QMessageBox box(QMessageBox::Question, "Timeout Lab", {}, QMessageBox::NoButton, &window);
    box.setTextFormat(Qt::PlainText);
    box.setText(question);
    QList<QAbstractButton*> buttons;
    for (const QString& answer : answers)
        buttons << box.addButton(answer, buttons.empty()                        ? QMessageBox::AcceptRole
                                         : buttons.size() + 1 == answers.size() ? QMessageBox::RejectRole
                                                                                : QMessageBox::DestructiveRole);
    box.setDefaultButton(static_cast<QPushButton*>(buttons.front()));
    box.setEscapeButton(buttons.back());
    box.exec();
    return buttons.contains(box.clickedButton()) ? buttons.indexOf(box.clickedButton()) : answers.size() - 1;
}

} // namespace

FileActions::FileActions(Session& session, QWidget& window)
    : session_(session), window_(window), recovery_(session.document), watcher_(session.document) {
    connect(&recovery_, &Recovery::failed, &session, &Session::notice);
    connect(&watcher_, &DiskWatcher::notice, &session, &Session::notice);
    connect(&watcher_, &DiskWatcher::conflict, this, &FileActions::resolveConflict);
    connect(&session.document, &Document::opened, this, &FileActions::remember);
    connect(&session.document, &Document::saved, this, &FileActions::remember);
    remember();
}

void FileActions::startNew() {
    if (!mayDiscard())
        return;
    session_.document.open({newScenario()});
    session_.setEditing(true);
}

void FileActions::chooseFile() {
    const QString path = QFileDialog::getOpenFileName(&window_, tr("Open a scenario or a lesson"),
                                                      QSettings().value("folder").toString(),
                                                      tr("Scenarios and lessons (*.toml);;All files (*)"));
    if (!path.isEmpty())
        open(path);
}

void FileActions::showGallery(Gallery::Shelf shelf) {
    auto* gallery = new Gallery(shelf, &window_);
    // Queued, so that the gallery has closed before any question about unsaved work.
    connect(gallery, &Gallery::chosen, this, &FileActions::open, Qt::QueuedConnection);
    gallery->open();
}

void FileActions::open(const QString& pathOrName) {
    if (!mayDiscard())
        return;
    try {
        session_.open(pathOrName);
    } catch (const InputError& error) {
        showError(window_, error.what());
    }
}

bool FileActions::save() {
    return session_.document.path().isEmpty() ? saveAs() : saveTo(session_.document.path());
}

bool FileActions::saveAs() {
    const QString path = askForSavePath(window_, exportName(session_, ".toml"));
    return !path.isEmpty() && saveTo(path);
}

bool FileActions::saveTo(const QString& path) {
    try {
        session_.document.saveAs(path);
        emit session_.notice(tr("Saved %1").arg(QDir::toNativeSeparators(path)));
        return true;
    } catch (const InputError& error) {
        showError(window_, error.what());
        return false;
    }
}

bool FileActions::mayDiscard() {
    const bool keptAsProgress = session_.course.keepsProgress() && session_.document.path().isEmpty();
    if (!session_.document.isModified() || keptAsProgress)
        return true;
    const qsizetype answer =
        ask(window_, tr("“%1” has changes that are not saved.").arg(toQt(session_.document.file().title)),
            {tr("&Save"), tr("&Discard"), tr("Cancel")});
    return answer == 1 || (answer == 0 && save());
}

void FileActions::offerRecovery() {
    for (const Recovery::Copy& copy : Recovery::abandonedCopies()) {
        const qsizetype answer = ask(window_,
                                     tr("Timeout Lab stopped with unsaved work on “%1”, at %2.")
                                         .arg(copy.title, QLocale().toString(copy.written, QLocale::ShortFormat)),
                                     {tr("&Recover it"), tr("&Discard it"), tr("Ask next time")});
        if (answer == 1)
            Recovery::discard(copy);
        if (answer != 0)
            continue;
        try {
            recovery_.restore(copy);
            return;
        } catch (const InputError& error) {
            showError(window_, error.what());
        }
    }
}

void FileActions::resolveConflict() {
    const QString name = QFileInfo(session_.document.path()).fileName();
    const QString price = session_.document.draft() ? tr("A reload discards the text that does not parse yet.")
                                                    : tr("Undo brings them back after a reload.");
    if (ask(window_, tr("%1 has changed on disk, and you have unsaved edits here. %2").arg(name, price),
            {tr("&Reload"), tr("&Keep mine")}) == 0)
        watcher_.reload();
}

void FileActions::remember() const {
    const QString& path = session_.document.path();
    if (path.isEmpty())
        return;
    QSettings settings;
    QStringList recent = settings.value("recent").toStringList();
    recent.removeAll(path);
    recent.prepend(path);
    settings.setValue("recent", recent.mid(0, 10));
    settings.setValue("folder", QFileInfo(path).path());
}

void FileActions::listRecent(QMenu& menu) {
    menu.clear();
    for (const QString& path : QSettings().value("recent").toStringList())
        menu.addAction(asMenuText(QDir::toNativeSeparators(path)), this, [this, path] { open(path); });
    if (menu.isEmpty())
        menu.addAction(tr("No recent files"))->setEnabled(false);
}

} // namespace lab
