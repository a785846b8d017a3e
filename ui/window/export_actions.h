#pragma once

#include "ui/window/detail_tabs.h"

namespace lab {

/// What leaves the window: the table, pictures, the report and the code. Each waits for the run of the present
/// scenario, so it never holds the figures of an older one.
class ExportActions : public QObject {
    Q_OBJECT

public:
    ExportActions(Session& session, DetailTabs& tabs);

    void exportCsv();
    void copyTable();
    void saveView();
    void saveReport();
    void saveCode();

private:
    void withResults(std::function<void(const Results&)> action);

    Session& session_;
    DetailTabs& tabs_;
};

} // namespace lab
