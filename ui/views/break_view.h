#pragma once

#include "ui/figures/break_grid.h"
#include "ui/views/detail_view.h"
#include "ui/views/work_bar.h"

namespace lab {

/// Every service under every fault. It runs its trials only while it is on screen.
class BreakView : public DetailView {
    Q_OBJECT

public:
    explicit BreakView(Session& owner);

    QWidget* chart() override { return grid_; }
    bool isBusy() const override { return delay_.isActive() || task_.isBusy(); }

private:
    void refresh(const Results& results) override;
    void hideEvent(QHideEvent* event) override;
    void start();
    void stop();
    void showState();

    BreakGrid* grid_ = new BreakGrid;
    ElidedLabel* summary_ = new ElidedLabel;
    WorkBar* work_;
    QPushButton* export_;
    std::optional<Scenario> asked_;
    std::optional<Scenario> shown_;
    QString error_;
    QTimer delay_;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
