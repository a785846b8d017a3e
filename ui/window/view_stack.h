#pragma once

#include "ui/views/detail_view.h"

#include <QStackedWidget>
#include <QTabBar>

namespace lab {

class TableView;

/// The views, of which one at a time has the middle of the window. Each is built when it is first opened.
class ViewStack : public QStackedWidget {
    Q_OBJECT

public:
    explicit ViewStack(Session& session);

    /// The window places it, so that it never moves.
    QTabBar& bar() const { return *bar_; }
    /// By a name that lessons use: "table", "map" and so on. Any other opens the picture.
    void open(const std::string& name);
    static QString titleAt(int index);
    static QKeySequence shortcutAt(int index);
    DetailView& currentView();
    TableView& tableView();

private:
    DetailView& viewAt(int index);
    void applyLocks();
    void countProblems();

    Session& session_;
    QTabBar* bar_;
    bool wasEditing_ = false;
};

} // namespace lab
