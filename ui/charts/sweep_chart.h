#pragma once

#include "core/analysis/sweep.h"
#include "ui/charts/plot.h"

namespace lab {

/// A sweep as it fills in: a curve for one setting, a heat map for two.
class SweepChart : public Plot {
    Q_OBJECT

public:
    explicit SweepChart(QWidget* parent = nullptr);

    /// Starts an empty picture of the sweep's first probe.
    void begin(const Sweep& sweep);
    /// `falseTimeouts` is what each point loses on a healthy day, as a percentage, and may be empty.
    void setPoints(const std::vector<SweepPoint>& points, const std::vector<Metric::Figure>& falseTimeouts);
    /// Marks the present value of each axis.
    void setPresent(std::vector<double> scalars);
    QPoint positionOf(std::size_t point) const;

signals:
    void pointChosen(std::size_t point);

protected:
    void restyle() override;
    QString describe(QPoint position) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool isMap() const { return sweep_.axes.size() == 2; }
    QCPAxis* plotAxis(std::size_t axis) const { return axis == 0 ? xAxis : yAxis; }
    std::optional<std::size_t> pointAt(QPoint position) const;
    QString textOf(std::size_t point) const;
    void fillMap();
    void paintMarks(QCPPainter& painter) const;

    Sweep sweep_;
    std::vector<SweepPoint> points_;
    std::vector<Metric::Figure> falseTimeouts_;
    std::vector<double> present_;
    std::optional<std::size_t> cursor_;
    QCPGraph* curve_;
    QCPGraph* cost_;
    QCPColorMap* map_;
    QCPColorScale* scale_;
};

} // namespace lab
