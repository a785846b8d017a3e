#pragma once

#include "ui/charts/tails_chart.h"
#include "ui/views/detail_view.h"

namespace lab {

class TailsView : public DetailView {
    Q_OBJECT

public:
    explicit TailsView(Session& owner) : DetailView(owner) { setLayout(rowOf({chart_})); }
    QWidget* chart() override { return chart_; }

private:
    void refresh(const Results& results) override { chart_->setResults(results); }

    TailsChart* chart_ = new TailsChart;
};

} // namespace lab
