#include "ui/charts/plot.h"

#include "ui/document/qt_text.h"

namespace lab {
namespace {

class Painting : public QCPLayerable {
public:
    Painting(QCPAxisRect* rect, const QString& layerName, Plot::Paint paint)
        : QCPLayerable(rect->parentPlot(), layerName, rect), rect_(rect), paint_(std::move(paint)) {}

private:
    QRect clipRect() const override { return rect_->rect(); }
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override { paint_(*painter); }

    QCPAxisRect* rect_;
    Plot::Paint paint_;
};

class DurationTicker : public QCPAxisTickerLog {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return durationText(roundedDuration(toTime(tick * 1e6), 3));
    }

    /// Over less than two decades, powers of ten alone would leave the axis almost bare.
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        if (range.upper / range.lower > 100)
            return QCPAxisTickerLog::createTickVector(step, range);
        QVector<double> ticks;
        for (auto power = static_cast<int>(std::floor(std::log10(range.lower))); std::pow(10, power) <= range.upper;
             ++power)
            ticks << std::pow(10, power) << 3 * std::pow(10, power);
        return ticks;
    }
};

} // namespace

Plot::Plot(QWidget* parent) : QCustomPlot(parent) {
    setPlottingHints(QCP::phFastPolylines | QCP::phCacheLabels);
    setNotAntialiasedElements(QCP::aeFills | QCP::aeGrid | QCP::aeAxes | QCP::aeZeroLine);
    setAutoAddPlottableToLegend(false);
    setFocusPolicy(Qt::NoFocus);
    setMinimumSize(1, 1); // QCustomPlot cannot paint into an empty buffer.
}

void Plot::addPainting(QCPAxisRect* rect, const QString& layerName, Paint paint) {
    (new Painting(rect, layerName, std::move(paint)))->setParent(rect);
}

void Plot::useDurationScale(QCPAxis* axis) {
    axis->setScaleType(QCPAxis::stLogarithmic);
    axis->setTicker(QSharedPointer<DurationTicker>::create());
}

void Plot::setCurve(QCPGraph* graph, const QVector<QCPGraphData>& points) {
    graph->data()->set(points, true);
}

void Plot::replotOverlay() {
    if (isVisible() && !viewport().isEmpty())
        layer("overlay")->replot();
}

void Plot::applyTheme(QCPAxis* axis) const {
    const Theme colours = theme();
    axis->setBasePen(QPen(colours.faint, 0));
    axis->setTickPen(QPen(colours.faint, 0));
    axis->setSubTicks(false);
    axis->setTickLength(0, 3);
    axis->setTickLabelPadding(2);
    axis->setLabelPadding(2);
    axis->setPadding(2);
    axis->setTickLabelColor(colours.faint);
    axis->setLabelColor(colours.ink);
    axis->setTickLabelFont(scaledFont(font(), 0.88));
    axis->setLabelFont(axis->tickLabelFont());
    axis->grid()->setPen(QPen(colours.grid, 0));
    axis->grid()->setZeroLinePen(Qt::NoPen);
}

void Plot::applyTheme() {
    const Theme colours = theme();
    const QFont small = scaledFont(font(), 0.88);
    setBackground(colours.paper);
    for (const QCPAxisRect* rect : axisRects())
        for (QCPAxis* axis : rect->axes())
            applyTheme(axis);
    if (legend) {
        legend->setBrush(colours.paper);
        legend->setBorderPen(QPen(colours.grid));
        legend->setTextColor(colours.ink);
        legend->setFont(small);
        legend->setRowSpacing(-2);
        legend->setIconSize(24, 14);
    }
}

void Plot::restyle() {
    applyTheme();
    replot(rpQueuedReplot);
}

void Plot::changeEvent(QEvent* event) {
    QCustomPlot::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        restyle();
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    QCustomPlot::mouseMoveEvent(event);
    const QString text = event->buttons() == Qt::NoButton ? describe(event->pos()) : QString();
    QToolTip::showText(event->globalPosition().toPoint(),
                       text.isEmpty() ? text : "<nobr>" + asRichText(text) + "</nobr>", this);
}

QCPRange roundedDurationRange(double low, double high) {
    const auto step = [](double halfDecades) {
        const double whole = std::floor(halfDecades / 2);
        return std::pow(10, whole) * (halfDecades == 2 * whole ? 1 : 3);
    };
    const double bottom = std::floor(2 * std::log10(std::max(low, 0.001)));
    return {step(bottom), step(std::max(bottom + 2, std::ceil(2 * std::log10(std::max(high, 0.001)) + 0.05)))};
}

} // namespace lab
