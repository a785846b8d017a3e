#include "ui/charts/histogram_chart.h"

#include "ui/charts/tails_chart.h"
#include "ui/document/qt_text.h"

namespace lab {

HistogramChart::HistogramChart(QWidget* parent) : Plot(parent), histogram_(addGraph()), tail_(addGraph(xAxis, yAxis2)) {
    setAccessibleName(tr("Histogram of healthy calls. Left and Right move the timeout."));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::SizeHorCursor);
    useDurationScale(xAxis);
    xAxis->setLabel(tr("wait for the reply"));
    yAxis->setLabel(tr("calls"));
    yAxis->ticker()->setTickCount(3);
    yAxis2->setVisible(true);
    yAxis2->setLabel(tr("percentile (line)"));
    TailsChart::usePercentileScale(yAxis2);
    yAxis2->setRange(0, 3.9);
    histogram_->setLineStyle(QCPGraph::lsStepLeft);
    addPainting(axisRect(), "axes", [this](QCPPainter& painter) { paintPercentiles(painter); });
    addPainting(axisRect(), "overlay", [this](QCPPainter& painter) { paintLine(painter); });
    HistogramChart::restyle();
}

void HistogramChart::restyle() {
    histogram_->setPen(Qt::NoPen);
    histogram_->setBrush(Theme::mix(theme().accent, theme().paper, 0.45));
    tail_->setPen(QPen(theme().ink, 1.5));
    Plot::restyle();
}

void HistogramChart::setLatencies(const Latencies* latencies) {
    constexpr int bins = 120;
    QVector<QCPGraphData> bars;
    QVector<QCPGraphData> tail;
    percentiles_.clear();
    double tallest = 1;
    if (latencies && latencies->count() > 0) {
        const auto at = [&](Share share) { return latencies->percentile(share).value_or(0); };
        const double top = std::max(0.01, inMilliseconds(at(p999)) * 3);
        const QCPRange range = roundedDurationRange(std::max(inMilliseconds(at({1, 1000})) * 0.9, top / 1e4), top);
        xAxis->setRange(range);
        const auto edge = [&](int bin) {
            return range.lower * std::pow(range.upper / range.lower, static_cast<double>(bin) / bins);
        };
        for (int bin = 0; bin <= bins; ++bin) {
            bars.append({edge(bin), static_cast<double>(latencies->countAbove(toTime(edge(bin) * 1e6)) -
                                                        latencies->countAbove(toTime(edge(bin + 1) * 1e6)))});
            tallest = std::max(tallest, bars.back().value);
        }
        for (const QCPGraphData& point : TailsChart::curveOf(*latencies))
            tail.append({point.value, point.key});
        percentiles_ = {{"p50", at(p50)}, {"p99", at(p99)}, {"p99.9", at(p999)}};
    }
    setCurve(histogram_, bars);
    setCurve(tail_, tail);
    yAxis->setRange(0, tallest * 1.35);
    replot(rpQueuedRefresh);
}

void HistogramChart::setLine(Time timeout) {
    line_ = timeout;
    replotOverlay();
    emit lineMoved();
}

QPoint HistogramChart::pointOf(Time time) const {
    const QCPRange range = xAxis->range();
    return {qRound(xAxis->coordToPixel(std::clamp(inMilliseconds(time), range.lower, range.upper))),
            axisRect()->center().y()};
}

void HistogramChart::moveLine(double milliseconds) {
    setLine(std::max(
        microsecond,
        roundedDuration(toTime(std::clamp(milliseconds, xAxis->range().lower, xAxis->range().upper) * 1e6), 3)));
}

void HistogramChart::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void HistogramChart::mouseMoveEvent(QMouseEvent* event) {
    if ((event->buttons() & Qt::LeftButton) != 0)
        moveLine(xAxis->pixelToCoord(event->pos().x()));
}

void HistogramChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        moveLine(inMilliseconds(line_) * (event->key() == Qt::Key_Left ? 0.95 : 1.05));
    else
        event->ignore();
}

void HistogramChart::paintPercentiles(QCPPainter& painter) const {
    painter.setFont(scaledFont(font(), 0.84));
    const QRect area = axisRect()->rect();
    int rightOfLast = 0;
    for (const auto& [name, time] : percentiles_) {
        const int x = pointOf(time).x();
        painter.setPen(QPen(theme().faint, 0, Qt::DotLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        const int width = painter.fontMetrics().horizontalAdvance(name);
        const int left = std::max(rightOfLast, x - width - 2);
        painter.drawText(QRect(left, area.top(), width, area.height()), Qt::AlignTop, name);
        rightOfLast = left + width + 9;
    }
}

void HistogramChart::paintLine(QCPPainter& painter) const {
    if (percentiles_.empty())
        return;
    const QRect area = axisRect()->rect();
    const int x = pointOf(line_).x();
    QColor cut = theme().bad;
    cut.setAlpha(30);
    painter.fillRect(QRect(QPoint(x, area.top()), area.bottomRight()), cut);
    painter.fillRect(x - 1, area.top(), 3, area.height(), theme().bad);
    painter.setFont(scaledFont(font(), 0.9, true));
    const QString text = "◂ " + durationText(line_) + " ▸";
    QRect box = painter.fontMetrics().boundingRect(text).adjusted(-5, -2, 5, 2);
    box.moveCenter(
        {std::max(area.left() + box.width() / 2, std::min(x, area.right() - box.width() / 2)), area.center().y() + 10});
    painter.fillRect(box, theme().bad);
    painter.setPen(Theme::inkOn(theme().bad));
    painter.drawText(box, Qt::AlignCenter, text);
}

} // namespace lab
