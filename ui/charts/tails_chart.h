#pragma once

#include "core/analysis/results.h"
#include "ui/charts/plot.h"

namespace lab {

/// Percentile against latency, out to p99.9, for each traffic in both worlds.
class TailsChart : public Plot {
    Q_OBJECT

public:
    explicit TailsChart(QWidget* parent = nullptr);
    void setResults(const Results& results);

    /// An axis on which each further nine takes the same room: p90 is at 1, p99 at 2.
    static void usePercentileScale(QCPAxis* axis);
    /// Stops where the samples run out.
    static QVector<QCPGraphData> curveOf(const Latencies& latencies);

protected:
    void restyle() override;
    QString describe(QPoint position) override;
};

} // namespace lab
