#pragma once

#include "ui/charts/legend.h"
#include "ui/charts/pool_strip.h"
#include "ui/charts/world_charts.h"
#include "ui/document/session.h"
#include "ui/style/widgets.h"

namespace lab {

/// Both worlds side by side, following the session's results and playhead.
class LiveCharts : public QWidget {
    Q_OBJECT

public:
    explicit LiveCharts(Session& session);

private:
    void showResults();
    void showPlayhead();
    void showCues();

    Session& session_;
    std::array<PoolStrip*, 2> strips_{new PoolStrip(Side::Before), new PoolStrip(Side::After)};
    WorldCharts* charts_ = new WorldCharts;
    Legend* legend_ = new Legend;
    ComboBox* pool_ = new ComboBox(tr("The pool to watch"), 8);
    ComboBox* traffic_ = new ComboBox(tr("The traffic to watch"), 8);
};

} // namespace lab
