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
    seen_ = document_.savedText();
    if (QFileInfo(path_).isFile())
        watcher_.addPaths({path_, QFileInfo(path_).path()});
}

void DiskWatcher::compare() {
    const bool present = QFileInfo(path_).isFile();
    document_.setFileMissing(!present && !path_.isEmpty());
    if (!present)
        return;
    if (!watcher_.files().contains(path_))
        watcher_.addPath(path_);
    try {
        const std::string text = readTextFile(path_);
        if (text == std::exchange(seen_, text) || text == document_.savedText())
            return;
        changed_ = inFile(path_, [&] { return readScenario(text); });
    } catch (const InputError& error) {
        emit notice(tr("The file changed on disk and no longer reads. It is left as it is, and the window shows the "
                       "last good version. %1")
                        .arg(error.what()));
        return;
    }
    if (document_.isModified())
        emit conflict();
    else
        reload();
}

void DiskWatcher::reload() {
    document_.reload(changed_);
    emit notice(tr("%1 changed on disk, and was reloaded.").arg(QFileInfo(path_).fileName()));
}

} // namespace lab
