#include "ui/figures/headline.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"
#include "ui/style/theme.h"

namespace lab {

namespace {

/// A traffic that is not watched, and its share served. A timeout's price is usually paid there.
std::optional<std::pair<std::size_t, double>> worstOtherIn(const Moment& moment, Side side) {
    const Results& results = *moment.results;
    std::optional<std::pair<std::size_t, double>> worst;
    if (!moment.isOver()) {
        const Recent recent = moment.recent(side);
        if (const std::optional<std::size_t> traffic = recent.worstOtherTraffic())
            worst = {*traffic, 100 - recent.percentLost(*traffic)};
        return worst;
    }
    for (std::size_t traffic = 0; traffic < results.graph.traffics.size(); ++traffic) {
        const double served = probeOf(results.graph, results.graph.traffics[traffic], "success_rate")
                                  .read(results.of(side).run())
                                  .value_or(100);
        if (traffic != results.focus.traffic && served < (worst ? worst->second : 99))
            worst = {traffic, served};
    }
    return worst;
}

} // namespace

Headline::Headline(Side side) : side_(side) {
    setAccessibleName(side == Side::Before ? tr("Before") : tr("After"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

QSize Headline::sizeHint() const {
    return {200, fontMetrics().height() * 3 + 2};
}

void Headline::present(const Moment& moment) {
    const Results& results = *moment.results;
    const Recent recent = moment.recent(side_);
    std::optional<double> rate = recent.successRate();
    double degraded = recent.percentOf({Outcome::Degraded}).value_or(0);
    period_ = recent.isStart()
                  ? tr("so far")
                  : tr("in the last %1")
                        .arg(clockText(roundedDuration(recent.period(), recent.period() < 10 * second ? 1 : 2)));
    const std::optional<std::pair<std::size_t, double>> other = worstOtherIn(moment, side_);
    if (moment.isOver()) {
        const lab::Run& run = results.of(side_).run();
        rate = probeOf(results.graph, results.traffic(), "success_rate").read(run);
        degraded = degradedPercentOf(run.traffics[results.focus.traffic]);
        const TimeRange range = results.request.table.range;
        period_ = range == TimeRange()   ? tr("over the whole run")
                  : range.until == never ? tr("since %1").arg(clockText(range.from))
                                         : tr("from %1 to %2").arg(clockText(range.from), clockText(range.until));
    }
    // Decimals would only flicker, except where they tell "nearly" from "all" or "none".
    const auto percent = [&](double value) {
        return toQt(moment.isOver() || value > 98 || value < 1 ? formatPercent(value) : formatNumber(value, 0));
    };
    const QString traffic = toQt(results.traffic());
    const bool waits = !rate && moment.pool(side_).waiting > 0;
    text_ = rate    ? tr("%1 % of %2 served").arg(percent(*rate), traffic)
            : waits ? tr("No %1 answered").arg(traffic)
                    : tr("No %1 lately").arg(traffic);
    if (!rate && !waits && recent.isStart())
        text_ = tr("No %1 yet").arg(traffic);
    QStringList cautions;
    const std::int64_t stillWaiting = moment.isOver() ? 0 : recent.stillWaiting();
    if (stillWaiting > 0)
        cautions << tr("%1 still waiting").arg(toQt(formatCount(stillWaiting)));
    if (degraded >= 0.5)
        cautions << tr("%1 % degraded").arg(percent(degraded));
    if (other)
        cautions << tr("%1: %2 % served").arg(toQt(results.graph.traffics[other->first]), percent(other->second));
    cautions_ = cautions;
    // Those who are answered are not the whole story then, so it is not shown as good.
    rate_ = waits ? 0 : rate && stillWaiting > 0 ? std::min(*rate, 98.0) : rate;
    if (const QString all = text_ + ", " + (cautions + QStringList{period_}).join(", ");
        all != accessibleDescription()) {
        setAccessibleDescription(all);
        update();
    }
}

void Headline::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    const double line = fontMetrics().height();
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    QRectF upper(8, 2, width() - 16, 1.2 * line);
    painter.setFont(scaledFont(font(), 1, true));
    upper.setLeft(writeFitted(painter, upper, Qt::AlignLeft, {accessibleName()}, theme.ink).right());
    painter.setFont(font());
    if (!cautions_.isEmpty())
        upper.setRight(writeFitted(painter, upper.adjusted(8, 0, 0, 0), Qt::AlignRight,
                                   {cautions_.join(", "), cautions_[0]}, theme.warning)
                           .left() -
                       8);
    writeFitted(painter, upper, Qt::AlignLeft,
                side_ == Side::Before
                    ? QStringList{tr(": the system as it is"), ""}
                    : QStringList{tr(": the same requests, with your settings"), tr(": with your settings"), ""},
                theme.faint);

    QRectF lower(8, upper.bottom(), width() - 16, height() - upper.bottom());
    painter.setFont(scaledFont(font(), 0.9));
    lower.setRight(writeFitted(painter, lower.translated(0, 2), Qt::AlignRight, {period_}, theme.faint).left() - 8);
    const QFont large = scaledFont(font(), 1.55, true);
    const double shrink = std::clamp(lower.width() / QFontMetricsF(large).horizontalAdvance(text_ + " "), 0.6, 1.0);
    painter.setFont(scaledFont(large, std::floor(shrink * 10) / 10, true));
    writeFitted(painter, lower, Qt::AlignLeft, {text_},
                !rate_         ? theme.faint
                : *rate_ >= 99 ? theme.good
                : *rate_ >= 90 ? theme.warning
                               : theme.bad);
}

} // namespace lab
