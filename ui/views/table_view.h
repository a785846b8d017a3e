#pragma once

#include "ui/charts/bar_chart.h"
#include "ui/views/detail_view.h"
#include "ui/views/table_model.h"

#include <QCheckBox>
#include <QTableView>

namespace lab {

/// The before/after table with its bars, the range that it covers, and the test of luck.
class TableView : public DetailView {
    Q_OBJECT

public:
    explicit TableView(Session& owner);

    QWidget* chart() override { return bars_; }
    bool isBusy() const override { return luckTask_.isBusy(); }
    /// With the columns of "Is it luck?" while they are showing.
    const Comparison& tableOf(const Results& results) const;

private:
    void refresh(const Results& results) override;
    void refreshRanges();
    void refreshBars(const Comparison& table);
    void toggleLuck();
    void resizeEvent(QResizeEvent* event) override;
    void fitColumns();

    TableModel model_;
    QTableView* table_ = new QTableView;
    BarChart* bars_ = new BarChart(BarChart::Style::SideBySide);
    ComboBox* range_ = new ComboBox(tr("The part of the run that the table covers"), 18);
    std::vector<TimeRange> ranges_;
    QCheckBox* all_ = new QCheckBox(tr("Every metric"));
    QPushButton* luckButton_;
    std::optional<std::pair<Scenario, TableOptions>> luckBasis_;
    std::optional<Comparison> luck_;
    BackgroundTask luckTask_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
