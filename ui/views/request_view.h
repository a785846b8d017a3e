#pragma once

#include "ui/charts/waterfall_chart.h"
#include "ui/views/detail_view.h"

namespace lab {

/// One request's story and waterfall, with ways to pick another that need no pointer.
class RequestView : public DetailView {
    Q_OBJECT

public:
    explicit RequestView(Session& owner);
    QWidget* chart() override { return chart_; }

private:
    void refresh(const Results& results) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void step(int direction);

    WaterfallChart* chart_ = new WaterfallChart;
    ComboBox* traffic_ = new ComboBox(tr("Whose request to follow"));
    ElidedLabel* caption_ = new ElidedLabel;
};

} // namespace lab
