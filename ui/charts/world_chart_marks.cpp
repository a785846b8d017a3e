#include "core/scenario/text.h"
#include "ui/charts/world_charts.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

double valueAt(const Curve& curve, double along) {
    return curve.empty()
               ? 0
               : curve[std::min(curve.size() - 1, static_cast<std::size_t>(along * static_cast<double>(curve.size())))];
}

} // namespace

void WorldCharts::paintIncidents(QCPPainter& painter, const QCPAxis& time, const QRect& area, int fromX) const {
    if (!results_ || results_->request.callerOnly)
        return;
    const Theme colours = theme();
    for (const auto& [name, incident] : results_->scenario.system.incidents) {
        const int left = pixelOf(time, inSeconds(incident.from));
        const int right = incident.kind == IncidentKind::Flush
                              ? left
                              : pixelOf(time, inSeconds(std::min(incident.until, results_->horizon)));
        if (std::max(right, left + 2) > fromX)
            painter.fillRect(
                QRect(QPoint(std::max(left, fromX), area.top()), QPoint(std::max(right, left + 2), area.bottom())),
                colours.incident);
    }
}

QPoint WorldCharts::positionOf(Side side, const Dot& dot) const {
    const Column& column = columnOf(side);
    const QRect area = column.rect(Row::Latency)->rect();
    const QCPRange range = column.value(Row::Latency)->range();
    const int y = pixelOf(*column.value(Row::Latency), std::clamp(dot.latency, range.lower, range.upper));
    return {pixelOf(*column.time(Row::Latency), dot.time), std::max(area.top() + 4, std::min(y, area.bottom() - 4))};
}

const QImage& WorldCharts::markerOf(const Dot& dot) {
    QImage& image = markers_[{dot.traffic, dot.outcome}];
    if (const double ratio = devicePixelRatioF(); image.isNull() || image.devicePixelRatio() != ratio) {
        image = QImage(QSize(8, 8) * ratio, QImage::Format_ARGB32_Premultiplied);
        image.setDevicePixelRatio(ratio);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        drawMarker(painter, {4, 4}, theme().traffic(dot.traffic), dot.traffic, dot.outcome);
    }
    return image;
}

void WorldCharts::paintDots(QCPPainter& painter, Side side) {
    if (!results_)
        return;
    const Dot* followed = nullptr;
    for (const Dot& dot : results_->of(side).series->dots) {
        painter.drawImage(positionOf(side, dot) - QPoint(4, 4), markerOf(dot));
        followed = results_->request.request.value_or(RequestChoice()).key == dot.key ? &dot : followed;
    }
    if (followed) {
        painter.setAntialiasing(true);
        painter.setPen(QPen(theme().ink, 1.5));
        painter.drawEllipse(positionOf(side, *followed), 6, 6);
    }
}

void WorldCharts::paintCurtain(QCPPainter& painter, Side side, Row row) const {
    if (!results_)
        return;
    const Theme colours = theme();
    const Column& column = columnOf(side);
    const QRect area = column.rect(row)->rect();
    if (playhead_ < results_->horizon) {
        const int x = pixelOf(*column.time(row), inSeconds(playhead_));
        painter.setOpacity(futureFaint_ ? 0.6 : 1);
        painter.fillRect(QRect(QPoint(x, area.top()), area.bottomRight() - QPoint(0, 1)), colours.paper);
        painter.setOpacity(futureFaint_ ? 0.3 : 1);
        if (futureIncidents_)
            paintIncidents(painter, *column.time(row), area.adjusted(0, 0, 0, -1), x);
        painter.setOpacity(1);
        painter.fillRect(x, area.top(), 1, area.height(), colours.accent);
    }
    if (pointed_ == row) {
        painter.setPen(QPen(colours.accent, 2));
        painter.drawRect(area.adjusted(1, 1, -1, -1));
    }
    paintLabels(painter, side, row);
}

const Dot* WorldCharts::dotAt(QPoint position) const {
    const Dot* nearest = nullptr;
    int distance = 12;
    for (const Side side : bothSides) {
        const QCPAxisRect* rect = columnOf(side).rect(Row::Latency);
        if (!results_ || !rect->visible() || !rect->rect().contains(position))
            continue;
        for (const Dot& dot : results_->of(side).series->dots)
            if (const int away = (positionOf(side, dot) - position).manhattanLength();
                away < distance && dot.time <= inSeconds(playhead_)) {
                distance = away;
                nearest = &dot;
            }
    }
    return nearest;
}

void WorldCharts::mousePressEvent(QMouseEvent* event) {
    if (const Dot* dot = event->button() == Qt::LeftButton ? dotAt(event->pos()) : nullptr)
        emit requestClicked(dot->key);
}

QString WorldCharts::describe(QPoint position) {
    const Dot* dot = dotAt(position);
    setCursor(dot ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (dot)
        return tr("%1: %2%3\nClick to see what happened")
            .arg(toQt(results_->graph.traffics[dot->traffic]), toQt(nameOf(dot->outcome)),
                 std::isinf(dot->latency) ? "" : tr(" after %1").arg(durationText(toTime(dot->latency * 1e6))));
    const QCPAxisRect* rect = axisRectAt(position);
    const double seconds = rect ? rect->axis(QCPAxis::atBottom)->pixelToCoord(position.x()) : -1;
    if (!results_ || seconds < 0 || seconds > inSeconds(std::min(playhead_, results_->horizon)))
        return {};
    const Side side = std::ranges::count(columnOf(Side::Before).rects, rect) > 0 ? Side::Before : Side::After;
    const TimeSeries& series = *results_->of(side).series;
    const double along = seconds / inSeconds(results_->horizon);
    QString text = tr("At %1 s").arg(toQt(formatNumber(seconds, 1)));
    const auto add = [&](const QString& name, const Curve& curve, const QString& unit) {
        if (const double value = valueAt(curve, along); value > 0.005)
            text += QString("\n%1: %2 %3").arg(name, toQt(formatNumber(value, 1)), unit);
    };
    if (rect == columnOf(side).rect(Row::Occupancy)) {
        for (std::size_t traffic = 0; traffic < series.threadsByTraffic.size(); ++traffic)
            add(toQt(results_->graph.traffics[traffic]), series.threadsByTraffic[traffic], tr("threads"));
        add(tr("leaked"), series.leakedThreads, tr("threads"));
        add(tr("queued"), series.queued, "");
    } else if (rect == columnOf(side).rect(Row::Latency)) {
        add(toQt(results_->traffic()) + " p50", series.rollingP50, "ms");
        add(toQt(results_->traffic()) + " p99", series.rollingP99, "ms");
        for (const NamedLimit& limit : limitsAt(side, toTime(seconds * 1e9)))
            if (std::abs(pixelOfLimit(side, Row::Latency, limit.value) - position.y()) <= 4)
                text += tr("\nDashed line: %1 %2").arg(limit.name, durationText(limit.value));
    } else {
        for (const Outcome outcome : allOutcomes)
            add(toQt(nameOf(outcome)), series.outcomeRates.at(static_cast<std::size_t>(outcome)), "/s");
        add(tr("attempts"), series.attemptRate, "/s");
    }
    return text;
}

} // namespace lab
