#pragma once

#include "ui/style/focus_ring.h"
#include "ui/window/export_actions.h"
#include "ui/window/file_actions.h"

#include <QMainWindow>

class QSplitter;

namespace lab {

class ControlPanel;
class LessonPanel;
class StoryLine;
class SummaryPanel;
class Transport;

/// Arranges the parts. The session must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Session& session);
    FileActions& files() { return files_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // main_window.cpp
    void arrange();
    void showParts();

    void showTitle();

    // keyboard.cpp
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void focusView();
    void focusNextPane(int direction);

    // menus.cpp
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addHelpMenu();

    Session& session_;
    Transport* transport_;
    LessonPanel* lesson_;
    StoryLine* story_;
    ViewStack* views_;
    ControlPanel* controls_;
    SummaryPanel* summary_;
    QWidget* sideColumn_ = new QWidget;
    QSplitter* columns_;
    QList<QWidget*> hiddenOnProjector_;
    QAction* projector_ = nullptr;
    QAction* slidersProjected_ = nullptr;
    QAction* lessonShown_ = nullptr;
    FileActions files_;
    ExportActions exports_;
    FocusRing focusRing_;
};

/// What every window needs before it is built: the names for its settings, its icon and its colours.
void prepareApplication();

} // namespace lab
