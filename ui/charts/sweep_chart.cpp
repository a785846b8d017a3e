#include "ui/charts/sweep_chart.h"

#include "core/export/sheet.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

QString textOfValue(const Axis& axis, std::size_t step) {
    const auto* latency = std::get_if<Latency>(&axis.values[step]);
    return latency ? durationText(latency->typical()) : toQt(describeValue(*axis.address.setting, axis.values[step]));
}

QString titleOf(const Probe& probe) {
    const std::string unit = probe.metric->unit.empty() ? "" : " (" + std::string(probe.metric->unit) + ")";
    return toQt(probe.subject + " " + std::string(probe.metric->key) + unit);
}

/// Where a value lies among the steps, which need not be evenly spaced.
double stepOf(const Axis& axis, double scalar) {
    const auto above = std::ranges::lower_bound(axis.values, scalar, {}, toScalar);
    if (above == axis.values.begin() || above == axis.values.end())
        return above == axis.values.begin() ? 0 : static_cast<double>(axis.values.size() - 1);
    const double low = toScalar(*(above - 1));
    const double along = std::isinf(scalar) ? 1 : (scalar - low) / (toScalar(*above) - low);
    return static_cast<double>(above - axis.values.begin() - 1) + along;
}

} // namespace

SweepChart::SweepChart(QWidget* parent)
    : Plot(parent), curve_(addGraph()), cost_(addGraph(xAxis, yAxis2)), map_(new QCPColorMap(xAxis, yAxis)),
      scale_(new QCPColorScale(this)) {
    setAccessibleName(tr("The sweep. Arrow keys pick a point, and Enter applies it."));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    plotLayout()->addElement(0, 1, scale_);
    auto* margins = new QCPMarginGroup(this);
    axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    scale_->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    scale_->setBarWidth(12);
    map_->setColorScale(scale_);
    map_->setInterpolate(false);
    // Viridis: even in lightness, and readable with any kind of colour blindness.
    QCPColorGradient gradient;
    gradient.setColorStops({{0, "#440154"}, {0.25, "#3b528b"}, {0.5, "#21918c"}, {0.75, "#5ec962"}, {1, "#fde725"}});
    gradient.setNanHandling(QCPColorGradient::nhTransparent);
    map_->setGradient(gradient);
    yAxis2->setRange(-4, 104);
    yAxis2->setLabel(tr("lost on a healthy day (%), dashed"));
    addPainting(axisRect(), "overlay", [this](QCPPainter& painter) { paintMarks(painter); });
    SweepChart::restyle();
}

void SweepChart::restyle() {
    applyTheme();
    curve_->setPen(QPen(theme().accent, 2));
    curve_->setScatterStyle({QCPScatterStyle::ssDisc, 4});
    cost_->setPen(QPen(theme().bad, 2, Qt::DashLine));
    yAxis2->setLabelColor(theme().bad);
    applyTheme(scale_->axis());
    yAxis->setLabelColor(isMap() ? theme().ink : theme().accent);
    replot(rpQueuedReplot);
}

void SweepChart::begin(const Sweep& sweep) {
    sweep_ = sweep;
    cursor_.reset();
    yAxis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    yAxis->ticker()->setTickCount(4);
    yAxis->setLabel(titleOf(sweep.probes[0]));
    for (std::size_t index = 0; index < sweep.axes.size(); ++index) {
        const Axis& axis = sweep.axes[index];
        auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        const std::size_t stride = std::max<std::size_t>(1, axis.values.size() / (index == 0 ? 7 : 4));
        for (std::size_t step = 0; step < axis.values.size(); step += stride)
            ticker->addTick(static_cast<double>(step), textOfValue(axis, step));
        plotAxis(index)->setTicker(ticker);
        plotAxis(index)->setLabel(toQt(labelOf(axis.address)));
        plotAxis(index)->setRange(-0.5, static_cast<double>(axis.values.size()) - 0.5);
    }
    scale_->setLabel(isMap() ? titleOf(sweep.probes[0]) : "");
    scale_->setVisible(isMap());
    scale_->setMaximumSize(isMap() ? QWIDGETSIZE_MAX : 0, QWIDGETSIZE_MAX);
    scale_->axis()->setVisible(isMap());
    map_->setVisible(isMap());
    restyle();
    setPoints(std::vector<SweepPoint>(sweep.pointCount()), {});
}

void SweepChart::setPoints(const std::vector<SweepPoint>& points, const std::vector<Metric::Figure>& falseTimeouts) {
    points_ = points;
    falseTimeouts_ = falseTimeouts;
    QVector<QCPGraphData> curve;
    QVector<QCPGraphData> cost;
    double top = 0;
    for (std::size_t point = 0; point < points.size(); ++point) {
        if (!points[point].empty())
            top = std::max(top, points[point][0].mean.value_or(0));
        if (!points[point].empty() && !isMap())
            curve.append({static_cast<double>(point), points[point][0].mean.value_or(std::nan(""))});
        if (point < falseTimeouts.size() && falseTimeouts[point])
            cost.append({static_cast<double>(point), falseTimeouts[point].value_or(0)});
    }
    top = sweep_.probes[0].metric->unit == "%" ? 100 : std::max(top, 1.0);
    setCurve(curve_, curve);
    setCurve(cost_, cost);
    yAxis2->setVisible(!falseTimeouts.empty());
    if (isMap()) {
        fillMap();
        map_->setDataRange({0, top});
    } else {
        yAxis->setRange(-0.04 * top, 1.04 * top);
    }
    replot(rpQueuedReplot);
}

/// A cell that is not ready shows the coarser one that covers it.
void SweepChart::fillMap() {
    const std::size_t columns = sweep_.axes[0].values.size();
    const std::size_t rows = sweep_.axes[1].values.size();
    map_->data()->setSize(static_cast<int>(columns), static_cast<int>(rows));
    map_->data()->setRange({0, static_cast<double>(columns - 1)}, {0, static_cast<double>(rows - 1)});
    for (std::size_t column = 0; column < columns; ++column)
        for (std::size_t row = 0; row < rows; ++row) {
            const SweepPoint* point = &points_[column * rows + row];
            for (std::size_t block = 2; point->empty() && block <= 64; block *= 2)
                point = &points_[column / block * block * rows + row / block * block];
            map_->data()->setCell(static_cast<int>(column), static_cast<int>(row),
                                  (point->empty() ? std::nullopt : (*point)[0].mean).value_or(std::nan("")));
        }
}

void SweepChart::setPresent(std::vector<double> scalars) {
    present_ = std::move(scalars);
    replotOverlay();
}

QPoint SweepChart::positionOf(std::size_t point) const {
    const std::vector<std::size_t> at = sweep_.coordinatesOf(point);
    return {qRound(xAxis->coordToPixel(static_cast<double>(at[0]))),
            isMap() ? qRound(yAxis->coordToPixel(static_cast<double>(at[1]))) : axisRect()->center().y()};
}

void SweepChart::paintMarks(QCPPainter& painter) const {
    if (present_.size() != sweep_.axes.size() || present_.empty())
        return;
    const QRect area = axisRect()->rect();
    const auto mark = [&](QPoint at, const QString& text) {
        painter.setPen(QPen(isMap() ? Qt::white : theme().ink, 1, Qt::DashLine));
        painter.drawLine(QLineF(at.x(), area.top(), at.x(), area.bottom()));
        if (isMap())
            painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()));
        QRect box = painter.fontMetrics().boundingRect(QRect(), 0, text).adjusted(-3, 0, 3, 0);
        box.moveTopLeft(
            {std::min(at.x() + 3, area.right() - box.width()), std::max(area.top(), at.y() - box.height() - 2)});
        painter.fillRect(box, theme().paper);
        painter.setPen(theme().ink);
        painter.drawText(box, Qt::AlignCenter, text);
    };
    painter.setFont(scaledFont(font(), 0.84));
    mark({qRound(xAxis->coordToPixel(stepOf(sweep_.axes[0], present_[0]))),
          isMap() ? qRound(yAxis->coordToPixel(stepOf(sweep_.axes[1], present_[1]))) : area.center().y()},
         tr("now"));
    if (cursor_)
        mark(positionOf(*cursor_), textOf(*cursor_));
}

std::optional<std::size_t> SweepChart::pointAt(QPoint position) const {
    if (sweep_.axes.empty() || !axisRect()->rect().contains(position))
        return std::nullopt;
    std::size_t point = 0;
    for (std::size_t axis = 0; axis < sweep_.axes.size(); ++axis) {
        const std::size_t steps = sweep_.axes[axis].values.size();
        const double step = plotAxis(axis)->pixelToCoord(axis == 0 ? position.x() : position.y());
        point =
            point * steps + static_cast<std::size_t>(std::clamp(std::round(step), 0.0, static_cast<double>(steps - 1)));
    }
    return point;
}

QString SweepChart::textOf(std::size_t point) const {
    QStringList lines;
    const std::vector<std::size_t> at = sweep_.coordinatesOf(point);
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        lines << toQt(labelOf(sweep_.axes[axis].address)) + " " + textOfValue(sweep_.axes[axis], at[axis]);
    if (const Metric::Figure figure = points_[point].empty() ? std::nullopt : points_[point][0].mean)
        lines << titleOf(sweep_.probes[0]) + ": " +
                     toQt(Cell::number(sweep_.probes[0].metric->rounded(figure, 1)).text);
    if (const Metric::Figure figure = point < falseTimeouts_.size() ? falseTimeouts_[point] : std::nullopt)
        lines << tr("lost on a healthy day (false timeouts): %1 %").arg(toQt(formatPercent(*figure, 2)));
    return lines.join('\n');
}

QString SweepChart::describe(QPoint position) {
    const std::optional<std::size_t> point = pointAt(position);
    return point ? textOf(*point) + tr("\nClick to apply") : QString();
}

void SweepChart::mousePressEvent(QMouseEvent* event) {
    cursor_.reset();
    if (const std::optional<std::size_t> point =
            event->button() == Qt::LeftButton ? pointAt(event->pos()) : std::nullopt)
        emit pointChosen(*point);
}

void SweepChart::keyPressEvent(QKeyEvent* event) {
    const std::ptrdiff_t column = isMap() ? std::ssize(sweep_.axes[1].values) : 1;
    const std::map<int, std::ptrdiff_t> moves{
        {Qt::Key_Left, -column}, {Qt::Key_Right, column}, {Qt::Key_Up, 1}, {Qt::Key_Down, -1}};
    if (moves.contains(event->key()) && !points_.empty()) {
        const std::ptrdiff_t next =
            cursor_ ? static_cast<std::ptrdiff_t>(*cursor_) + moves.at(event->key()) : std::ssize(points_) / 2;
        cursor_ = static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(next, 0, std::ssize(points_) - 1));
        replotOverlay();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && cursor_) {
        emit pointChosen(*cursor_);
    } else {
        event->ignore();
    }
}

} // namespace lab
