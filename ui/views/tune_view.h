#pragma once

#include "ui/charts/sweep_chart.h"
#include "ui/views/detail_view.h"

#include <QProgressBar>

namespace lab {

/// Any metric against any one or two settings. Clicking a point applies it.
class TuneView : public DetailView {
    Q_OBJECT

public:
    explicit TuneView(Session& owner);
    QWidget* chart() override { return chart_; }
    bool isBusy() const override { return delay_.isActive() || task_.isBusy(); }

private:
    void refresh(const Results& results) override;
    void hideEvent(QHideEvent* event) override;
    void listChoices(const Results& results);
    void start();
    void run();
    void countPoint();
    void apply(std::size_t point);
    void exportCsv();

    std::vector<Address> addresses_;
    std::vector<Probe> probes_;
    Sweep sweep_;
    std::vector<SweepPoint> points_;
    std::vector<Metric::Figure> falseTimeouts_;
    int done_ = 0;
    bool complete_ = false;
    SweepChart* chart_ = new SweepChart;
    ComboBox* metric_ = new ComboBox(tr("The metric to plot"), 12);
    ComboBox* across_ = new ComboBox(tr("The setting along the bottom"), 12);
    ComboBox* up_ = new ComboBox(tr("A second setting, for a heat map"), 12);
    QLabel* scope_ = noteLabel(
        tr("This system is too large to list whole. Select a service or a call on the Map to tune its settings."));
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* stop_;
    QPushButton* export_;
    QTimer delay_;
    QTimer redraw_;
    BackgroundTask task_{BackgroundTask::Urgency::Spare};
};

} // namespace lab
