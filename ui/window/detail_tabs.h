#pragma once

#include "ui/views/detail_view.h"

#include <QTabWidget>

namespace lab {

class TableView;

/// The views under the charts. Each is built when it is first opened.
class DetailTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit DetailTabs(Session& session);

    /// By the name that lessons use: "table", "map" and so on.
    void open(const std::string& name);
    DetailView& currentView();
    TableView& tableView();
    /// How much of the height the present view wants, from 0 to 1.
    double wantedShare() const;

signals:
    void wantedShareChanged();

private:
    DetailView& viewAt(int index);
    void applyLocks();
    void countProblems();

    Session& session_;
    bool wasEditing_ = false;
};

} // namespace lab
