#pragma once

#include "ui/charts/legend.h"
#include "ui/views/charts_view.h"

namespace lab {

/// The first screen's charts in full: the queue, all traffic, every limit, and the outcomes each second.
class OverTimeView : public ChartsView {
    Q_OBJECT

public:
    explicit OverTimeView(Session& owner) : ChartsView(owner, WorldCharts::Detail::Full) {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(2);
        QHBoxLayout* heads = rowOf({headingLabel(tr("Before")), headingLabel(tr("After"))});
        heads->setContentsMargins(8, 2, 0, 0);
        layout->addLayout(heads);
        layout->addWidget(&charts(), 1);
        layout->addWidget(legend_);
    }

    QWidget* chart() override { return this; }

private:
    void refresh(const Results& results) override {
        legend_->setResults(results);
        ChartsView::refresh(results);
    }

    Legend* legend_ = new Legend;
};

} // namespace lab
