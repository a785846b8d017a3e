#include "core/analysis/effect.h"
#include "core/analysis/worst_case.h"
#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "ui/charts/world_charts.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

constexpr double labelScale = 0.82;

/// On a patch of paper, so that it can be read over dots.
void drawLabel(QPainter& painter, const Theme& theme, const QRect& box, const QString& text, const QColor& colour) {
    painter.fillRect(box, theme.paper);
    painter.setPen(colour);
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
}

/// Timeouts and deadlines, the most telling first: those that fire, then those around the watched pool.
std::vector<Address> limitsAround(const Results& results, Side side) {
    const SideResults& own = results.of(side);
    const System last = own.world().at(never);
    std::multimap<int, Address> ranked;
    for (std::size_t index = 0; const Link& link : results.graph.links) {
        const LinkTally& tally = own.run().links[index++];
        if (tally.acquireTimeouts() > 0)
            ranked.emplace(0, addressOf(own.world().system.hostsOf(link), &CallPolicy::acquireTimeout));
        if (own.run().services[results.graph.serviceIndex(link.callee)].workTimeouts > 0)
            ranked.emplace(0, workTimeoutOf(last, link.callee));
        const bool fires = tally.timeouts() > tally.acquireTimeouts();
        const int rank =
            fires ? 0
            : results.graph.hostOf(link.caller) == results.pool() || results.graph.hostOf(link.callee) == results.pool()
                ? 1
                : 2;
        ranked.emplace(rank, addressOf(link, &CallPolicy::readTimeout));
        ranked.emplace(rank, addressOf(link, &CallPolicy::totalTimeout));
        if (const Address connect = addressOf(link, &CallPolicy::connectTimeout);
            fires && whyInert(own.world().system, connect).empty())
            ranked.emplace(rank, connect);
    }
    for (const std::string& traffic : results.graph.traffics)
        ranked.emplace(traffic == results.traffic() ? 0 : 1, addressOf(&Traffic::deadline, traffic));
    std::vector<Address> limits;
    limits.reserve(ranked.size());
    for (auto& [rank, address] : ranked)
        if (!address.isAnyOf({&CallPolicy::acquireTimeout, &Service::workTimeout}) ||
            std::ranges::count(limits, address) == 0)
            limits.push_back(std::move(address));
    return limits;
}

std::int64_t stepAt(const Steps& steps, Time time) {
    return (std::ranges::upper_bound(steps, time, {}, &Steps::value_type::first) - 1)->second;
}

} // namespace

void WorldCharts::chooseLimits(Side side) {
    constexpr std::size_t mostLines = 8;
    Column& column = columns_.at(static_cast<std::size_t>(side));
    column.limits.clear();
    column.undrawnLimits = 0;
    for (const Address& address : detail_ == Detail::Full
                                      ? limitsAround(*results_, side)
                                      : std::vector{addressOf(&Traffic::deadline, results_->traffic())}) {
        const Steps steps = stepsOf(results_->of(side).world(), address);
        if (std::ranges::all_of(steps, [](const auto& step) { return step.second == never; }))
            continue;
        if (column.limits.size() < mostLines)
            column.limits.push_back({toQt(labelOf(address)).remove(" timeout"), steps});
        else
            ++column.undrawnLimits;
    }
}

std::vector<NamedLimit> WorldCharts::limitsAt(Side side, Time time) const {
    std::vector<NamedLimit> limits;
    for (const LimitLine& line : columnOf(side).limits)
        if (const Time value = stepAt(line.steps, time); value != never)
            limits.push_back({line.name, value});
    return limits;
}

/// Two labels fit on their lines. More would hide the requests, so they go into a key above the chart.
void WorldCharts::makeRoomForKey() {
    const QFontMetrics metrics(scaledFont(font(), labelScale));
    keyRows_ = 0;
    for (const Column& column : columns_) {
        // With a value of the usual length, so that the chart does not jump as a drag changes the real one.
        std::vector<NamedLimit> widest;
        widest.reserve(column.limits.size());
        for (const LimitLine& line : column.limits)
            widest.push_back({line.name, 1200 * millisecond});
        if (widest.size() > 2)
            keyRows_ = std::max(keyRows_, limitKey(widest, column.undrawnLimits, metrics, keyWidth(), 2).size());
    }
    for (const Column& column : columns_) {
        for (const Row row : rows_)
            column.rect(row)->setMinimumMargins(
                {4,
                 fontMetrics().height() + 7 + (row == Row::Latency ? static_cast<int>(keyRows_) * metrics.height() : 0),
                 fontMetrics().height() * 15 / 8, 2});
    }
}

int WorldCharts::keyWidth() const {
    return width() / 2 - 6 * fontMetrics().height();
}

QStringList WorldCharts::keyOf(Side side) const {
    return limitKey(limitsAt(side, curtain_.playhead), columnOf(side).undrawnLimits,
                    QFontMetrics(scaledFont(font(), labelScale)), keyWidth(), keyRows_);
}

std::vector<WorldCharts::LimitLine> WorldCharts::limitsOf(Side side, Row row) const {
    if (!results_ || row == Row::Outcomes)
        return {};
    return row == Row::Latency ? columnOf(side).limits : std::vector{LimitLine{tr("full:"), columnOf(side).capacity}};
}

int WorldCharts::pixelOfLimit(Side side, Row row, std::int64_t limit) const {
    return pixelOf(*columnOf(side).value(row),
                   row == Row::Latency ? inMilliseconds(limit) : static_cast<double>(limit));
}

void WorldCharts::paintLimits(QCPPainter& painter, Side side, Row row) const {
    const QCPAxis& time = *columnOf(side).time(row);
    if (results_ && results_->scenario.system.duration < results_->horizon) {
        const QRect area = columnOf(side).rect(row)->rect();
        const int x = pixelOf(time, inSeconds(results_->scenario.system.duration));
        painter.setPen(QPen(theme().faint, 0, Qt::DotLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        painter.setFont(scaledFont(font(), labelScale));
        if (row == (detail_ == Detail::Full ? Row::Outcomes : Row::Occupancy)) {
            const QString text = tr("arrivals stop");
            const QRect box =
                painter.boundingRect(QRect(QPoint(x + 3, area.top()), area.bottomRight()), Qt::AlignVCenter, text);
            if (box.right() <= area.right())
                drawLabel(painter, theme(), box, text, theme().faint);
        }
    }
    painter.setPen(QPen(theme().ink, 0, Qt::DashLine));
    for (const LimitLine& line : limitsOf(side, row))
        for (auto step = line.steps.begin(); step != line.steps.end(); ++step) {
            const Time until = step + 1 == line.steps.end() ? results_->horizon : (step + 1)->first;
            const int y = pixelOfLimit(side, row, step->second);
            if (step->second != never)
                painter.drawLine(QLineF(pixelOf(time, inSeconds(step->first)), y, pixelOf(time, inSeconds(until)), y));
        }
}

/// Names the limits in force at the playhead. They stand at the right, where the run has usually gone quiet.
void WorldCharts::paintLabels(QCPPainter& painter, Side side, Row row) const {
    const QRect area = columnOf(side).rect(row)->rect();
    painter.setFont(scaledFont(font(), labelScale));
    const QFontMetrics metrics = painter.fontMetrics();
    if (row == Row::Latency && keyRows_ > 0) {
        const QRect outer = columnOf(side).rect(row)->outerRect();
        painter.setClipRect(outer);
        painter.setPen(theme().ink);
        painter.drawText(QRect(outer.topLeft(), area.topRight() - QPoint(0, 4)), Qt::AlignRight | Qt::AlignBottom,
                         keyOf(side).join('\n'));
        return;
    }
    const TimeSeries& series = *results_->of(side).series;
    std::multimap<int, QString> labels;
    for (const LimitLine& line : limitsOf(side, row)) {
        if (const std::int64_t limit = stepAt(line.steps, curtain_.playhead); limit != never)
            labels.emplace(pixelOfLimit(side, row, limit),
                           line.name + " " + (row == Row::Latency ? durationText(limit) : QString::number(limit)));
        else if (row == Row::Occupancy)
            labels.emplace(area.top(), tr("no limit"));
    }
    if (row == Row::Outcomes && !series.attemptRate.empty())
        labels.emplace(area.top(), tr("line: attempts at %1, %2 for each request")
                                       .arg(toQt(results_->graph.links[series.repeatedLink].callee),
                                            toQt(formatNumber(series.amplification, 2))));
    const int height = metrics.height() - 2;
    int free = area.top();
    int lowest = area.bottom() - height * static_cast<int>(labels.size());
    for (bool first = true; const auto& [y, text] : labels) {
        // Above its line, since timeouts are marked on it. The second goes below if the first is in the way.
        const int above = y - height - 3;
        const int wanted = first || above >= free ? std::max(above, free) : std::max(y + 3, free - 2);
        const int top = std::min(wanted, lowest);
        const int width = std::min(area.width(), metrics.horizontalAdvance(text) + 6);
        drawLabel(painter, theme(), QRect(area.right() - width, top, width, height),
                  metrics.elidedText(text, Qt::ElideLeft, width), theme().ink);
        first = false;
        free = std::max(y, top + height) + 3;
        lowest += height;
    }
}

} // namespace lab
