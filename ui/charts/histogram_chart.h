#pragma once

#include "core/engine/record/latencies.h"
#include "ui/charts/plot.h"

namespace lab {

/// Healthy latencies as a histogram and as a tail, on one time axis, with a timeout line to drag across both.
class HistogramChart : public Plot {
    Q_OBJECT

public:
    explicit HistogramChart(QWidget* parent = nullptr);

    /// Null for nothing.
    void setLatencies(const Latencies* latencies);
    Time line() const { return line_; }
    void setLine(Time timeout);
    QPoint pointOf(Time time) const;

signals:
    void lineMoved();

protected:
    void restyle() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void moveLine(double milliseconds);
    void paintPercentiles(QCPPainter& painter) const;
    void paintLine(QCPPainter& painter) const;

    QCPGraph* histogram_;
    QCPGraph* tail_;
    std::vector<std::pair<QString, Time>> percentiles_;
    Time line_ = 0;
};

} // namespace lab
