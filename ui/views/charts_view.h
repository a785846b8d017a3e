#pragma once

#include "ui/charts/world_charts.h"
#include "ui/views/detail_view.h"

namespace lab {

/// A view whose charts over time follow the results and the playhead.
class ChartsView : public DetailView {
    Q_OBJECT

protected:
    ChartsView(Session& owner, WorldCharts::Detail detail);

    WorldCharts& charts() const { return *charts_; }
    void refresh(const Results& results) override;
    virtual void showMoment();

private:
    WorldCharts* charts_;
};

} // namespace lab
