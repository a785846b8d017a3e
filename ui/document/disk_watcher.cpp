#include "ui/document/disk_watcher.h"

#include "core/scenario/reader.h"
#include "ui/document/files.h"

#include <QFileInfo>

namespace lab {

DiskWatcher::DiskWatcher(Document& document) : document_(document) {
    settle_.setSingleShot(true);
    settle_.setInterval(200);
    connect(&settle_, &QTimer::timeout, this, &DiskWatcher::compare);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { settle_.start(); });
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] { settle_.start(); });
    connect(&document, &Document::opened, this, &DiskWatcher::watch);
    connect(&document, &Document::saved, this, &DiskWatcher::watch);
    watch();
}

/// Editors save by replacing the file, which ends a watch on it, so its folder is watched too.
void DiskWatcher::watch() {
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    path_ = document_.path();
    known_.clear();
    if (!QFileInfo(path_).isFile())
        return;
    watcher_.addPaths({path_, QFileInfo(path_).path()});
    try {
        known_ = readTextFile(path_);
    } catch (const InputError& error) {
        emit notice(error.what());
    }
}

/// Whenever the disk no longer holds the document, the document counts as unsaved.
void DiskWatcher::compare() {
    if (!QFileInfo(path_).isFile()) {
        if (!path_.isEmpty())
            document_.history().resetClean();
        return;
    }
    if (!watcher_.files().contains(path_))
        watcher_.addPath(path_);
    try {
        std::string text = readTextFile(path_);
        if (text == known_)
            return;
        known_ = std::move(text);
    } catch (const InputError& error) {
        document_.history().resetClean();
        emit notice(error.what());
        return;
    }
    const bool edited = document_.isModified();
    document_.history().resetClean();
    if (edited)
        emit conflict();
    else
        reload();
}

void DiskWatcher::reload() {
    try {
        ScenarioFile file = inFile(path_, [&] { return readScenario(known_); });
        document_.endGesture();
        document_.setDraft(std::nullopt);
        document_.edit(tr("reload"), [&](const ScenarioFile&) { return file; });
        document_.history().setClean();
        emit notice(tr("%1 changed on disk, and was reloaded.").arg(QFileInfo(path_).fileName()));
    } catch (const InputError& error) {
        emit notice(
            tr("The file changed on disk and no longer reads, so the last good version stays. %1").arg(error.what()));
    }
}

} // namespace lab
