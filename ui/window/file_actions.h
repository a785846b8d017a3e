#pragma once

#include "ui/document/disk_watcher.h"
#include "ui/document/recovery.h"
#include "ui/document/session.h"
#include "ui/window/gallery.h"

class QMenu;

namespace lab {

/// Opening and saving, with every question that keeps work from being lost.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Session& session, QWidget& window);

    void startNew();
    void chooseFile();
    void showGallery(Gallery::Shelf shelf);
    void open(const QString& pathOrName);
    bool save();
    /// `name` is the one to suggest.
    bool saveAs(const QString& name = {});
    /// Asks if there is unsaved work. False means the user wants to stay.
    bool mayDiscard();
    void offerRecovery();
    void listRecent(QMenu& menu);

private:
    bool saveTo(const QString& path);
    void remember() const;
    void resolveConflict();
    void offerCatchUp();

    Session& session_;
    QWidget& window_;
    Recovery recovery_;
    DiskWatcher watcher_;
};

} // namespace lab
