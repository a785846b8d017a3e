#include "ui/charts/tails_chart.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

constexpr std::size_t mostTraffics = 12;

double shareAt(double nines) {
    return 1 - std::pow(10, -nines);
}

} // namespace

TailsChart::TailsChart(QWidget* parent) : Plot(parent) {
    setAccessibleName(tr("Latency tails"));
    usePercentileScale(xAxis);
    xAxis->setLabel(tr("percentile of successful requests"));
    useDurationScale(yAxis);
    yAxis->setLabel(tr("latency"));
    auto* side = new QCPLayoutGrid;
    plotLayout()->addElement(0, 1, side);
    side->addElement(0, 0, legend);
    side->addElement(1, 0, new QCPLayoutElement(this));
    side->setRowStretchFactor(0, 0.001);
    side->setMargins({0, 8, 8, 0});
    plotLayout()->setColumnStretchFactor(1, 0.001);
    legend->setVisible(true);
    applyTheme();
}

void TailsChart::usePercentileScale(QCPAxis* axis) {
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->addTicks({0, std::log10(2), 1, 2, 3}, {"p0", "p50", "p90", "p99", "p99.9"});
    axis->setTicker(ticker);
    axis->setRange(0, 3.08);
}

QVector<QCPGraphData> TailsChart::curveOf(const Latencies& latencies) {
    QVector<QCPGraphData> points;
    const double reach = std::log10(static_cast<double>(std::max<std::int64_t>(2, latencies.count()))) + 0.05;
    for (int step = 0; step <= 60 && step * 0.05 <= reach; ++step)
        if (const std::optional<Time> latency = latencies.percentile(Share::of(shareAt(step * 0.05))))
            points.append({step * 0.05, std::max(0.001, inMilliseconds(*latency))});
    return points;
}

void TailsChart::setResults(const Results& results) {
    const auto lines = static_cast<int>(2 * std::min(mostTraffics, results.graph.traffics.size()));
    while (graphCount() > lines)
        removeGraph(graphCount() - 1);
    while (graphCount() < lines)
        addGraph()->addToLegend();
    double low = noNumber;
    double high = 0;
    for (int line = 0; line < lines; ++line) {
        const auto traffic = static_cast<std::size_t>(line / 2);
        const Side side = line % 2 == 0 ? Side::Before : Side::After;
        const TrafficTally& tally = results.of(side).run().traffics[traffic];
        const QVector<QCPGraphData> points = curveOf(tally.latencies);
        setCurve(graph(line), points);
        // A tail of successes flatters a world where most requests fail, so the legend says how many did.
        const QString count =
            tally.successes() == 0 ? tr("none succeeded") : tr("%1 of %2").arg(tally.successes()).arg(tally.offered());
        graph(line)->setName(QString("%1 %2: %3")
                                 .arg(toQt(results.graph.traffics[traffic]).left(20),
                                      side == Side::Before ? tr("before") : tr("after"), count));
        if (!points.isEmpty()) {
            low = std::min(low, points.front().value);
            high = std::max(high, points.back().value);
        }
    }
    yAxis->setRange(high == 0 ? QCPRange(1, 1000) : roundedDurationRange(std::max(low, high / 1e4), high));
    restyle();
}

void TailsChart::restyle() {
    applyTheme();
    for (int line = 0; line < graphCount(); ++line)
        graph(line)->setPen(
            QPen(theme().traffic(static_cast<std::size_t>(line / 2)), 2, line % 2 == 0 ? Qt::DotLine : Qt::SolidLine));
    replot(rpQueuedRefresh);
}

QString TailsChart::describe(QPoint position) {
    if (!axisRect()->rect().contains(position))
        return {};
    const auto step = static_cast<int>(std::clamp(std::round(xAxis->pixelToCoord(position.x()) / 0.05), 0.0, 60.0));
    QString text = "p" + toQt(formatNumber(100 * shareAt(step * 0.05), 2));
    for (int line = 0; line < graphCount(); ++line)
        if (step < graph(line)->dataCount())
            text += "\n" + graph(line)->name().section(':', 0, -2) + ": " +
                    durationText(toTime(graph(line)->dataMainValue(step) * 1e6));
    return text;
}

} // namespace lab
