#pragma once

#include "ui/document/session.h"
#include "ui/figures/summary_table.h"
#include "ui/style/widgets.h"

namespace lab {

/// The summary, always in view, with the time that it covers and the ways to take it away.
class SummaryPanel : public QWidget {
    Q_OBJECT

public:
    explicit SummaryPanel(Session& session);

    void exportCsv();
    void copy();

private:
    void refresh();
    void refreshRanges();

    Session& session_;
    ComboBox* range_ = new ComboBox(tr("The part of the run that the summary and the table cover"), 18);
    std::vector<TimeRange> ranges_;
    SummaryTable* table_ = new SummaryTable;
};

} // namespace lab
