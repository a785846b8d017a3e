#pragma once

#include "ui/charts/histogram_chart.h"
#include "ui/views/detail_view.h"

namespace lab {

/// The p99 workbench: one call on a healthy day, what a timeout would cost either way, and two ways to choose it.
class MeasureView : public DetailView {
    Q_OBJECT

public:
    explicit MeasureView(Session& owner);
    QWidget* chart() override { return chart_; }

private:
    void refresh(const Results& results) override;
    void showCall();
    void showCosts();
    void use(Time timeout);
    const Latencies* latencies() const;
    Time byFalseRate() const;

    std::shared_ptr<const HealthyDay> day_;
    std::vector<Link> links_;
    Link link_;
    double callRate_ = 0;
    HistogramChart* chart_ = new HistogramChart;
    ComboBox* call_ = new ComboBox(tr("The call to measure"), 20);
    ElidedLabel* figures_ = new ElidedLabel;
    QLabel* costs_ = plainLabel({}, true);
    ComboBox* falseRate_ = new ComboBox(tr("The share of healthy calls that may time out"), 7);
    ComboBox* padding_ = new ComboBox(tr("Padding, for a tail that is close to the median"), 6);
    QPushButton* useLine_;
    QPushButton* useTwice_;
    QPushButton* useRate_;
};

} // namespace lab
