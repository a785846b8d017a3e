#pragma once

#include "ui/style/theme.h"

#include <functional>
#include <qcustomplot.h>

namespace lab {

/// A QCustomPlot set up for speed, that follows the palette and the font.
class Plot : public QCustomPlot {
    Q_OBJECT

public:
    explicit Plot(QWidget* parent = nullptr);

    using Paint = std::function<void(QCPPainter&)>;
    /// Draws by hand on a layer, clipped to an axis rect.
    static void addPainting(QCPAxisRect* rect, const QString& layerName, Paint paint);

    /// Logarithmic, labelled 10 ms, 100 ms, 1 s. Its values are milliseconds.
    static void useDurationScale(QCPAxis* axis);
    static void setCurve(QCPGraph* graph, const QVector<QCPGraphData>& points);

protected:
    /// Repaints only the top layer, which is far quicker than the whole.
    void replotOverlay();
    Theme theme() const { return Theme(palette()); }
    /// Sets the colours and fonts of the background, the legend and every axis.
    void applyTheme();
    void applyTheme(QCPAxis* axis) const;
    /// Called when the palette or the font has changed.
    virtual void restyle();
    /// What to say about the point under the pointer. Plain text.
    virtual QString describe(QPoint /*position*/) { return {}; }

    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// A range of milliseconds widened to the steps 1, 3, 10, 30, so that an axis seldom moves.
QCPRange roundedDurationRange(double low, double high);

} // namespace lab
