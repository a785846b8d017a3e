#include "ui/window/file_actions.h"

#include "core/scenario/input_error.h"
#include "ui/dialogs/question.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/document/qt_text.h"

#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QSettings>

namespace lab {

FileActions::FileActions(Session& session, QWidget& window)
    : session_(session), window_(window), recovery_(session), watcher_(session.document) {
    connect(&recovery_, &Recovery::failed, &session, &Session::notice);
    connect(&watcher_, &DiskWatcher::notice, &session, &Session::notice);
    connect(&watcher_, &DiskWatcher::conflict, this, &FileActions::resolveConflict);
    connect(&session.course, &Course::overtaken, this, &FileActions::offerCatchUp, Qt::QueuedConnection);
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
    const QString path = session_.document.path();
    if (path.isEmpty())
        return saveAs();
    if (!session_.document.fileHasChanged())
        return saveTo(path);
    const qsizetype answer = ask(
        window_,
        tr("%1 holds changes from another program, which this window does not have. Replacing it would destroy them.")
            .arg(QFileInfo(path).fileName()),
        {tr("Save a &copy…"), tr("&Replace it"), tr("Cancel")});
    return answer == 0 ? saveAs(exportName(session_, "copy.toml")) : answer == 1 && saveTo(path);
}

bool FileActions::saveAs(const QString& name) {
    const QString path = askForSavePath(window_, name.isEmpty() ? exportName(session_, ".toml") : name);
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
    session_.course.saveProgress();
    if (!session_.hasUnsavedWork())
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
                                         .arg(copy.title.isEmpty() ? tr("Untitled") : copy.title,
                                              QLocale().toString(copy.written, QLocale::ShortFormat)),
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
            {tr("&Reload"), tr("&Keep mine")}, 1) == 0)
        watcher_.reload();
}

void FileActions::offerCatchUp() {
    if (!session_.course.isOvertaken() || QApplication::activeModalWidget())
        return;
    if (session_.isDragging()) {
        QTimer::singleShot(100, this, &FileActions::offerCatchUp);
        return;
    }
    if (ask(window_,
            tr("You have gone on with this lesson in another window, and that work is saved. This window can continue "
               "from there, without its last change. Or it can stay as it is, and then its work is kept only if you "
               "save it as a file."),
            {tr("&Continue from there"), tr("&Stay as it is")}) == 0 &&
        session_.course.isOvertaken())
        session_.course.catchUp();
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
