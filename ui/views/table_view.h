#pragma once

#include "ui/charts/bar_chart.h"
#include "ui/views/detail_view.h"
#include "ui/views/table_model.h"

#include <QCheckBox>
#include <QTableView>

namespace lab {

/// The before/after table in full, with its bars and the test of luck.
class TableView : public DetailView {
    Q_OBJECT

public:
    explicit TableView(Session& owner);

    QWidget* chart() override { return bars_; }
    bool isBusy() const override { return luckTask_.isBusy(); }
    void exportCsv();
    void copy();

private:
    void refresh(const Results& results) override;
    /// With the columns of "Is it luck?" while they are showing.
    const Comparison& tableOf(const Results& results) const;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void refreshBars(const Comparison& table);
    void toggleLuck();
    void resizeEvent(QResizeEvent* event) override;
    void fitColumns();

    TableModel model_;
    QTableView* table_ = new QTableView;
    BarChart* bars_ = new BarChart;
    ElidedLabel* range_ = new ElidedLabel;
    QCheckBox* all_ = new QCheckBox(tr("Every metric"));
    QPushButton* luckButton_;
    std::optional<std::pair<Scenario, TableOptions>> luckBasis_;
    std::optional<Comparison> luck_;
    BackgroundTask luckTask_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
