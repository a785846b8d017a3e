#include "ui/figures/headline.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"
#include "ui/style/theme.h"

namespace lab {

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
    degraded_ = degraded >= 0.5 ? tr("%1 % degraded").arg(percent(degraded)) : QString();
    rate_ = waits ? 0 : rate;
    if (const QString all = text_ + ", " + (degraded_.isEmpty() ? "" : degraded_ + ", ") + period_;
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
    upper.setRight(writeFitted(painter, upper, Qt::AlignRight, {degraded_}, theme.warning).left() +
                   (degraded_.isEmpty() ? upper.width() : -8));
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
