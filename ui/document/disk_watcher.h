#pragma once

#include "ui/document/document.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace lab {

/// Notices when another program changes the open file, and reloads it if that loses nothing.
class DiskWatcher : public QObject {
    Q_OBJECT

public:
    explicit DiskWatcher(Document& document);

    /// Takes the text on disk as one undoable edit.
    void reload();

signals:
    /// The file and the document have both changed. Only the user can choose.
    void conflict();
    void notice(const QString& message);

private:
    void watch();
    void compare();

    Document& document_;
    QString path_;
    std::string seen_;     ///< What the file held when it was last looked at.
    ScenarioFile changed_; ///< The last of those that could be read.
    QFileSystemWatcher watcher_;
    QTimer settle_;
};

} // namespace lab
