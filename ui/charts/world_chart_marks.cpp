#include "core/analysis/plain_words.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"
#include "ui/charts/world_charts.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"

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
        const QColor own = theme().traffic(dot.traffic);
        const QColor plain = succeeded(dot.outcome) ? Theme::mix(own, theme().paper, 0.4) : theme().bad;
        drawMarker(painter, {4, 4}, detail_ == Detail::Plain ? plain : own, dot.traffic, dot.outcome,
                   detail_ == Detail::Plain && succeeded(dot.outcome) ? 0.85 : 1);
    }
    return image;
}

void WorldCharts::paintTitle(QCPPainter& painter, Side side, Row row) const {
    if (!results_)
        return;
    const QRect outer = columnOf(side).rect(row)->outerRect();
    const QString traffic = toQt(results_->traffic());
    const QStringList titles{tr("Threads in use at %1").arg(toQt(results_->pool())),
                             detail_ == Detail::Plain ? tr("How long %1 requests take").arg(traffic)
                                                      : tr("How long each request takes"),
                             tr("What becomes of %1, each second").arg(traffic)};
    QRectF line(outer.left() + 8, outer.top() + 2, outer.width() - 18, fontMetrics().height());
    painter.setClipRect(outer);
    painter.setFont(scaledFont(font(), 0.95, true));
    line.setLeft(writeFitted(painter, line, Qt::AlignLeft, {titles[static_cast<qsizetype>(row)]}, theme().ink).right() +
                 10);
    painter.setFont(scaledFont(font(), 0.82));
    const std::vector<Change>& changes = results_->scenario.changes;
    if (row == Row::Latency && detail_ == Detail::Plain) {
        writeFitted(painter, line, Qt::AlignRight,
                    {tr("a dot is one request; red ones failed"), tr("red ones failed"), ""}, theme().faint);
    } else if (row == Row::Occupancy && side == Side::After && !changes.empty()) {
        const Change& change = changes.back();
        const QString what =
            change.sets.empty()
                ? tr("restart")
                : tr("set to %1").arg(toQt(describeValue(*change.sets[0].address.setting, change.sets[0].value)));
        const QString text = tr("%1 at %2").arg(what, durationText(change.at));
        line.setLeft(
            std::max(line.left(), std::min<double>(pixelOf(*columnOf(side).time(row), inSeconds(change.at)),
                                                   line.right() - painter.fontMetrics().horizontalAdvance(text) - 2)));
        writeFitted(painter, line, Qt::AlignLeft, {text, ""}, theme().accent);
    }
}

void WorldCharts::paintChanges(QCPPainter& painter, Side side, Row row) const {
    const QRect area = columnOf(side).rect(row)->rect();
    if (results_)
        for (const Change& change : results_->of(side).world().changes)
            painter.fillRect(pixelOf(*columnOf(side).time(row), inSeconds(change.at)), area.top(), 2, area.height(),
                             theme().accent);
}

/// Beside the line's latest point.
void WorldCharts::nameTail(QCPPainter& painter, Side side) const {
    const Column& column = columnOf(side);
    const auto points = column.tail->data();
    const auto latest = std::find_if(std::reverse_iterator(points->constEnd()),
                                     std::reverse_iterator(points->constBegin()), [&](const QCPGraphData& point) {
                                         return point.key <= inSeconds(curtain_.playhead) && !std::isnan(point.value);
                                     });
    if (latest == std::reverse_iterator(points->constBegin()))
        return;
    const QRect area = column.rect(Row::Latency)->rect();
    painter.setClipRect(column.rect(Row::Latency)->outerRect());
    painter.setFont(scaledFont(font(), 0.82, true));
    QRectF box(0, 0, painter.fontMetrics().horizontalAdvance("p99") + 2, painter.fontMetrics().height());
    box.moveLeft(pixelOf(*column.time(Row::Latency), latest->key) + 3);
    box.moveTop(
        std::max<double>(area.top(), std::min(pixelOf(*column.value(Row::Latency), latest->value) - box.height() / 2,
                                              area.bottom() - box.height())));
    // A deadline's label has the chart's right end.
    if (column.limits.empty() || box.right() < area.center().x() || box.left() > area.right())
        writeFitted(painter, box, Qt::AlignLeft, {"p99"}, theme().ink);
}

void WorldCharts::paintDots(QCPPainter& painter, Side side) {
    if (!results_)
        return;
    const Dot* followed = nullptr;
    for (const Dot& dot : results_->of(side).series->dots) {
        if (!shows(dot))
            continue;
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
    if (curtain_.playhead < results_->horizon) {
        const int x = pixelOf(*column.time(row), inSeconds(curtain_.playhead));
        painter.setOpacity(curtain_.isFaint ? 0.6 : 1);
        painter.fillRect(QRect(QPoint(x, area.top()), area.bottomRight() - QPoint(0, 1)), colours.paper);
        painter.setOpacity(curtain_.isFaint ? 0.3 : 1);
        if (curtain_.showsIncidents)
            paintIncidents(painter, *column.time(row), area.adjusted(0, 0, 0, -1), x);
        painter.setOpacity(1);
        painter.fillRect(x, area.top(), 1, area.height(), colours.accent);
    }
    if (curtain_.pointed == row) {
        painter.setPen(QPen(colours.accent, 2));
        painter.drawRect(area.adjusted(1, 1, -1, -1));
    }
    if (row == Row::Latency && detail_ == Detail::Plain)
        nameTail(painter, side);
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
                away < distance && shows(dot) && dot.time <= inSeconds(curtain_.playhead)) {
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
            .arg(toQt(results_->graph.traffics[dot->traffic]), toQt(plainNameOf(dot->outcome)),
                 std::isinf(dot->latency) ? "" : tr(" after %1").arg(durationText(toTime(dot->latency * 1e6))));
    const QCPAxisRect* rect = axisRectAt(position);
    const double seconds = rect ? rect->axis(QCPAxis::atBottom)->pixelToCoord(position.x()) : -1;
    if (!results_ || seconds < 0 || seconds > inSeconds(std::min(curtain_.playhead, results_->horizon)))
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
            add(toQt(plainNameOf(outcome)), series.outcomeRates.at(static_cast<std::size_t>(outcome)), "/s");
        add(tr("attempts"), series.attemptRate, "/s");
    }
    return text;
}

} // namespace lab
