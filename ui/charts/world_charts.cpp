#include "ui/charts/world_charts.h"

#include "core/analysis/worst_case.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

class SecondsTicker : public QCPAxisTicker {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return QString::number(tick, 'g', 7) + " s";
    }
};

class WholeTicker : public QCPAxisTicker {
    double getTickStep(const QCPRange& range) override {
        return std::max(1.0, std::floor(QCPAxisTicker::getTickStep(range)));
    }
};

/// Each slice's value at its start, or at its end for one that looks back.
QVector<QCPGraphData> pointsOf(const Curve& curve, Time horizon, bool looksBack) {
    QVector<QCPGraphData> points;
    const double width = inSeconds(horizon) / static_cast<double>(std::max<std::size_t>(1, curve.size()));
    for (const double value : curve)
        points.append({width * static_cast<double>(points.size() + (looksBack ? 1 : 0)), value});
    if (!looksBack && !curve.empty())
        points.append({inSeconds(horizon), curve.back()});
    return points;
}

/// A rate counted over a single slice is mostly noise.
Curve coarsened(const Curve& curve) {
    constexpr std::size_t together = 5;
    Curve coarse(curve.size() / together);
    for (std::size_t slice = 0; slice < curve.size(); ++slice)
        coarse[slice / together] += curve[slice] / together;
    return coarse;
}

double peakOf(const Curve& curve) {
    return curve.empty() ? 0 : std::ranges::max(curve);
}

double peakOf(const std::vector<QCPGraph*>& stacked) {
    bool found = false;
    const double top = stacked.empty() ? 0 : stacked.front()->getValueRange(found).upper;
    return found ? top : 0;
}

/// Rounds up to 1, 1.5, 2, 3, 5, 7.5 and so on, so that an axis seldom moves.
double roundedTop(double value) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
    for (const double step : {1.2, 1.5, 2.0, 3.0, 4.0, 5.0, 7.5})
        if (value <= step * decade)
            return step * decade;
    return 10 * decade;
}

} // namespace

WorldCharts::WorldCharts(Detail detail) : detail_(detail), rows_{Row::Occupancy, Row::Latency} {
    if (detail == Detail::Full)
        rows_.push_back(Row::Outcomes);
    setAccessibleName(tr("Charts of Before and After over time"));
    plotLayout()->clear();
    plotLayout()->setRowSpacing(0);
    plotLayout()->setColumnSpacing(0);
    addLayer("marks", layer("main"), limAbove);
    addLayer("lines", layer("marks"), limAbove);

    for (const Side side : bothSides)
        buildColumn(side, new QCPMarginGroup(this));
    plotLayout()->setRowStretchFactor(static_cast<int>(Row::Latency), detail == Detail::Full ? 1.6 : 1.3);
    setMinimumHeight(100);
    applyTheme();
}

void WorldCharts::buildColumn(Side side, QCPMarginGroup* margins) {
    Column& column = columns_.at(static_cast<std::size_t>(side));
    for (const Row row : rows_) {
        auto* rect = column.rects.at(static_cast<std::size_t>(row)) = new QCPAxisRect(this);
        plotLayout()->addElement(static_cast<int>(row), static_cast<int>(side), rect);
        rect->setMarginGroup(QCP::msLeft | QCP::msRight, margins);

        rect->setMinimumSize(1, 1);
        for (QCPAxis* axis : rect->axes()) {
            axis->setLayer("axes");
            axis->grid()->setLayer("grid");
            axis->ticker()->setTickCount(axis->orientation() == Qt::Horizontal ? 6 : 3);
        }
        column.time(row)->setTicker(QSharedPointer<SecondsTicker>::create());
        column.time(row)->grid()->setVisible(false);
        column.time(row)->setTickLabels(row == rows_.back());
        addPainting(rect, "background", [this, rect](QCPPainter& painter) {
            paintIncidents(painter, *rect->axis(QCPAxis::atBottom), rect->rect(), 0);
        });
        if (row == Row::Latency)
            addPainting(rect, "marks", [this, side](QCPPainter& painter) { paintDots(painter, side); });
        addPainting(rect, "axes", [this, side, row](QCPPainter& painter) {
            paintLimits(painter, side, row);
            paintChanges(painter, side, row);
            paintTitle(painter, side, row);
        });
        addPainting(rect, "overlay", [this, side, row](QCPPainter& painter) { paintCurtain(painter, side, row); });
    }
    useDurationScale(column.value(Row::Latency));
    for (const Row row : rows_) {
        if (row == Row::Latency)
            continue;
        column.value(row)->setTicker(QSharedPointer<WholeTicker>::create());
        column.value(row)->ticker()->setTickCount(3);
    }

    const auto addLine = [&](Row row, QCPAxis::AxisType axis) {
        QCPGraph* graph = addGraph(column.time(row), column.rect(row)->axis(axis));
        graph->setLayer("lines");
        graph->setAdaptiveSampling(false);
        return graph;
    };
    column.longQueue = addLine(Row::Occupancy, QCPAxis::atRight);
    column.longQueue->valueAxis()->setLabel(tr("queued"));
    column.median = addLine(Row::Latency, QCPAxis::atLeft);
    column.tail = addLine(Row::Latency, QCPAxis::atLeft);
    if (detail_ == Detail::Plain)
        return;
    column.attempts = addLine(Row::Outcomes, QCPAxis::atLeft);
    column.requests = addLine(Row::Outcomes, QCPAxis::atLeft);
    column.attempts->setLineStyle(QCPGraph::lsStepLeft);
    column.requests->setLineStyle(QCPGraph::lsStepLeft);
}

void WorldCharts::resizeEvent(QResizeEvent* event) {
    makeRoomForKey();
    Plot::resizeEvent(event);
}

void WorldCharts::showEvent(QShowEvent* /*event*/) {
    replot(rpQueuedReplot);
}

void WorldCharts::setResults(std::shared_ptr<const Results> results) {
    results_ = std::move(results);
    refill();
}

void WorldCharts::setCurtain(const Curtain& curtain) {
    if (curtain != std::exchange(curtain_, curtain))
        replotOverlay();
}

void WorldCharts::restyle() {
    markers_.clear();
    applyTheme();
    makeRoomForKey();
    refill();
}

void WorldCharts::refill() {
    if (results_) {
        for (const Column& column : columns_)
            for (const Row row : rows_)
                column.time(row)->setRange(0, inSeconds(results_->horizon));
        fillOccupancy();
        fillLatency();
        if (detail_ == Detail::Full)
            fillOutcomes();
    }
    if (isVisible())
        replot(rpQueuedRefresh);
}

/// Opaque areas, the tallest drawn first, are many times faster than fills between curves.
void WorldCharts::stack(std::vector<QCPGraph*>& graphs, QCPAxisRect* rect,
                        const std::vector<std::pair<const Curve*, QBrush>>& layers) {
    for (; graphs.size() > layers.size(); graphs.pop_back())
        removeGraph(graphs.back());
    while (graphs.size() < layers.size()) {
        QCPGraph* graph = graphs.emplace_back(addGraph(rect->axis(QCPAxis::atBottom), rect->axis(QCPAxis::atLeft)));
        graph->setPen(Qt::NoPen);
        graph->setLineStyle(QCPGraph::lsStepLeft);
        graph->setAdaptiveSampling(false);
    }
    Curve total;
    auto graph = graphs.rbegin();
    for (const auto& [curve, brush] : layers) {
        total.resize(curve->size());
        std::ranges::transform(total, *curve, total.begin(), std::plus());
        setCurve(*graph, pointsOf(total, results_->horizon, false));
        (*graph++)->setBrush(brush);
    }
}

void WorldCharts::fillOccupancy() {
    const Theme colours = theme();
    double capacity = 0;
    double longestQueue = 0;
    for (const Side side : bothSides) {
        const SideResults& own = results_->of(side);
        Column& column = columns_.at(static_cast<std::size_t>(side));
        column.capacity = stepsOf(own.world(), addressOf(&Service::threads, results_->pool()));
        for (auto& [time, threads] : column.capacity) {
            threads = times(threads, own.world().at(time).services.at(results_->pool()).replicas);
            capacity = threads == unlimited ? capacity : std::max(capacity, static_cast<double>(threads));
        }
        longestQueue = std::max(longestQueue, peakOf(own.series->queued));
    }
    // A queue far longer than the pool would flatten the threads, so it moves to an axis of its own.
    const bool queueApart = longestQueue > 3 * capacity && longestQueue > 0 && detail_ == Detail::Full;
    double top = capacity;
    for (const Side side : bothSides) {
        const TimeSeries& series = *results_->of(side).series;
        Column& column = columns_.at(static_cast<std::size_t>(side));
        std::vector<std::pair<const Curve*, QBrush>> layers{{&series.leakedThreads, colours.leakBrush()}};
        for (std::size_t traffic = series.threadsByTraffic.size(); traffic-- > 0;)
            layers.emplace_back(&series.threadsByTraffic[traffic],
                                detail_ == Detail::Plain ? colours.traffic(traffic) : colours.trafficBrush(traffic));
        if (!queueApart && detail_ == Detail::Full)
            layers.emplace_back(&series.queued, colours.queueBrush());
        std::erase_if(layers, [](const auto& area) { return area.first->empty(); });
        stack(column.occupancy, column.rect(Row::Occupancy), layers);
        top = std::max(top, peakOf(column.occupancy));
        setCurve(column.longQueue, pointsOf(queueApart ? series.queued : Curve(), results_->horizon, false));
        column.longQueue->setPen(QPen(colours.ink, 1));
        column.longQueue->valueAxis()->setVisible(queueApart);
        column.longQueue->valueAxis()->setRange(0, roundedTop(longestQueue));
    }
    for (const Column& column : columns_)
        column.value(Row::Occupancy)
            ->setRange(0, detail_ == Detail::Plain && capacity >= 0.99 * top && top > 0 ? 1.24 * top
                                                                                        : roundedTop(top * 1.12));
}

void WorldCharts::fillLatency() {
    double low = noNumber;
    double high = 0;
    const auto include = [&](double latency) {
        if (latency > 0 && std::isfinite(latency)) {
            low = std::min(low, latency);
            high = std::max(high, latency);
        }
    };
    for (const Side side : bothSides) {
        const SideResults& own = results_->of(side);
        Column& column = columns_.at(static_cast<std::size_t>(side));
        for (const Dot& dot : own.series->dots)
            include(shows(dot) ? dot.latency : 0);
        chooseLimits(side);
        for (const LimitLine& line : column.limits)
            for (const auto& [time, limit] : line.steps)
                include(limit == never ? 0 : inMilliseconds(limit));
        setCurve(column.median,
                 pointsOf(detail_ == Detail::Full ? own.series->rollingP50 : Curve(), results_->horizon, true));
        setCurve(column.tail, pointsOf(own.series->rollingP99, results_->horizon, true));
        column.median->setPen(QPen(theme().ink, 1, Qt::DotLine));
        column.tail->setPen(QPen(theme().ink, 1));
    }
    const QCPRange range =
        high == 0 ? QCPRange(1, 1000) : roundedDurationRange(std::max(low * 0.7, high / 1e4), high * 1.25);
    for (const Column& column : columns_)
        column.value(Row::Latency)->setRange(range);
    makeRoomForKey();
}

void WorldCharts::fillOutcomes() {
    const Theme colours = theme();
    double top = 0;
    for (const Side side : bothSides) {
        const TimeSeries& series = *results_->of(side).series;
        Column& column = columns_.at(static_cast<std::size_t>(side));
        std::array<Curve, allOutcomes.size()> rates;
        std::ranges::transform(series.outcomeRates, rates.begin(), coarsened);
        const Curve attempts = coarsened(series.attemptRate);
        std::vector<std::pair<const Curve*, QBrush>> layers;
        for (const Outcome outcome : allOutcomes)
            if (const Curve& rate = rates.at(static_cast<std::size_t>(outcome)); peakOf(rate) > 0)
                layers.emplace_back(&rate, colours.outcomeBrush(outcome));
        stack(column.outcomes, column.rect(Row::Outcomes), layers);
        setCurve(column.attempts, pointsOf(attempts, results_->horizon, false));
        setCurve(column.requests, pointsOf(series.attemptRate.empty() ? Curve() : coarsened(series.requestRate),
                                           results_->horizon, false));
        column.attempts->setPen(QPen(colours.ink, 1));
        column.requests->setPen(QPen(colours.ink, 1, Qt::DotLine));
        top = std::max({top, peakOf(column.outcomes), peakOf(attempts)});
    }
    for (const Column& column : columns_)
        column.value(Row::Outcomes)->setRange(0, roundedTop(top * 1.1));
}

} // namespace lab
