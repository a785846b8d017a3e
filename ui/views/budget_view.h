#pragma once

#include "ui/charts/bar_chart.h"
#include "ui/views/detail_view.h"

#include <QTextBrowser>

namespace lab {

/// After's worst cases against their deadlines, and its nested limits.
class BudgetView : public DetailView {
    Q_OBJECT

public:
    explicit BudgetView(Session& owner);
    QWidget* chart() override { return bars_; }

private:
    void refresh(const Results& results) override;

    BarChart* bars_ = new BarChart(BarChart::Style::Stacked);
    QTextBrowser* text_ = new QTextBrowser;
    QString html_;
};

} // namespace lab
