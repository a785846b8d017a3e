#include "ui/charts/waterfall_chart.h"

#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <set>

namespace lab {
namespace {

using Phase = Waterfall::Phase;
constexpr int margin = 8;

QString nameOf(Phase phase) {
    const std::array names{WaterfallChart::tr("handshake"),
                           WaterfallChart::tr("queue"),
                           WaterfallChart::tr("own work"),
                           WaterfallChart::tr("waiting"),
                           WaterfallChart::tr("backoff"),
                           WaterfallChart::tr("fallback"),
                           WaterfallChart::tr("wait for a connection"),
                           WaterfallChart::tr("sending again")};
    return names.at(static_cast<std::size_t>(phase));
}

QColor colourOf(Phase phase, const Theme& theme) {
    const std::array colours{QColor("#cc79a7"),
                             Theme::mix(theme.ink, theme.paper, 0.55),
                             theme.outcome(Outcome::Served),
                             Theme::mix(theme.traffic(0), theme.paper, 0.62),
                             QColor("#999933"),
                             theme.outcome(Outcome::Degraded),
                             Theme::mix(theme.ink, theme.paper, 0.25),
                             QColor("#882255")};
    return colours.at(static_cast<std::size_t>(phase));
}

void fillBar(QPainter& painter, const QRect& box, const QColor& colour, bool wasted, const Theme& theme) {
    painter.fillRect(box, wasted ? Theme::mix(colour, theme.paper, 0.65) : colour);
    if (wasted)
        painter.fillRect(box, QBrush(colour, Qt::BDiagPattern));
}

} // namespace

WaterfallChart::WaterfallChart(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Waterfall of one request"));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void WaterfallChart::setResults(const Results& results) {
    end_ = 1;
    for (std::size_t side = 0; side < 2; ++side) {
        const std::optional<Waterfall>& waterfall = sides_.at(side) = results.sides.at(side).waterfall;
        if (waterfall)
            end_ = std::max({end_, waterfall->end, waterfall->deadline < 2 * waterfall->end ? waterfall->deadline : 0});
    }
    end_ = end_ == 1 ? second : end_ + end_ / 12;
    setAccessibleDescription(headingOf(0) + "\n" + headingOf(1));
    setMinimumHeight(heightNeeded());
    update();
}

QString WaterfallChart::headingOf(std::size_t side) const {
    const std::optional<Waterfall>& waterfall = sides_.at(side);
    return (side == 0 ? tr("Before: ") : tr("After: ")) +
           (waterfall ? toQt(waterfall->sentence) : tr("this request is not made in this world."));
}

int WaterfallChart::headingHeight(std::size_t side, int width) const {
    return QFontMetrics(scaledFont(font(), 1, true))
               .boundingRect(0, 0, width - 2 * margin, 1000, Qt::TextWordWrap, headingOf(side))
               .height() +
           6;
}

void WaterfallChart::resizeEvent(QResizeEvent* /*event*/) {
    setMinimumHeight(heightNeeded());
}

/// The axis and the key take a row each.
int WaterfallChart::rowCount() const {
    std::size_t rows = 2;
    for (const std::optional<Waterfall>& waterfall : sides_)
        rows += waterfall ? waterfall->rows.size() : 0;
    return static_cast<int>(rows);
}

int WaterfallChart::heightNeeded() const {
    return headingHeight(0, width()) + headingHeight(1, width()) + rowCount() * leastRowHeight() + 4;
}

int WaterfallChart::labelWidth() const {
    return fontMetrics().averageCharWidth() * 24;
}

int WaterfallChart::xOf(Time time) const {
    const double along = std::min(1.0, static_cast<double>(time) / static_cast<double>(end_));
    return labelWidth() + qRound(along * (width() - labelWidth() - margin));
}

void WaterfallChart::paintKey(QPainter& painter, const Theme& theme, int top) const {
    int x = margin;
    const auto add = [&](const QString& name, const QColor& colour, bool wasted) {
        fillBar(painter, {x, top + rowHeight() / 2 - 7, 14, 14}, colour, wasted, theme);
        painter.setPen(theme.faint);
        painter.drawText(QRect(x + 18, top, 400, rowHeight()), Qt::AlignVCenter, name);
        x += 30 + painter.fontMetrics().horizontalAdvance(name);
    };
    std::set<Phase> drawn;
    for (const std::optional<Waterfall>& waterfall : sides_)
        for (const Waterfall::Row& row : waterfall ? std::span(waterfall->rows) : std::span<const Waterfall::Row>())
            for (const Waterfall::Bar& bar : row.bars)
                drawn.insert(bar.phase);
    for (const Phase phase : drawn)
        add(nameOf(phase), colourOf(phase, theme), false);
    add(tr("after the caller left"), colourOf(Phase::Work, theme), true);
    painter.drawText(QRect(x, top, 400, rowHeight()), Qt::AlignVCenter, tr("┆ deadline"));
}

void WaterfallChart::paintRow(QPainter& painter, const Theme& theme, const Waterfall::Row& row, int top) {
    const int indent = margin + 10 * std::min(row.depth, 8);
    const QFontMetrics metrics = painter.fontMetrics();
    painter.setPen(theme.ink);
    painter.drawText(QRect(indent, top, labelWidth() - indent, rowHeight()), Qt::AlignVCenter,
                     metrics.elidedText(toQt(row.label), Qt::ElideMiddle, labelWidth() - indent - 4));
    std::vector<QRect> written;
    std::vector<std::pair<QRect, const Waterfall::Flag*>> flags;
    const auto textOf = [](const Waterfall::Flag& flag) { return toQt(flag.text) + ", " + durationText(flag.at); };
    std::vector<Waterfall::Flag> inOrder = row.flags;
    std::ranges::stable_sort(inOrder, {}, &Waterfall::Flag::at);
    const auto markOf = [&](const Waterfall::Flag& flag) { return QRect(xOf(flag.at) - 1, top, 3, rowHeight()); };
    std::ranges::transform(inOrder, std::back_inserter(written), markOf);
    for (const Waterfall::Flag& flag : inOrder) {
        QRect box(xOf(flag.at) + 3, top + 2, metrics.horizontalAdvance(textOf(flag)) + 6, rowHeight() - 4);
        const auto collides = [&] {
            return box.right() > width() || box.left() < labelWidth() ||
                   std::ranges::any_of(written, [&](const QRect& other) { return other.intersects(box); });
        };
        std::ranges::sort(written, {}, &QRect::left);
        for (const QRect& other : written)
            if (other.intersects(box))
                box.moveLeft(other.right() + 2);
        if (collides())
            box.moveRight(xOf(flag.at) - 3);
        flags.emplace_back(collides() ? QRect() : written.emplace_back(box), &flag);
        tips_.add(QRect(xOf(flag.at) - 4, top, 9, rowHeight()), textOf(flag));
    }
    for (const Waterfall::Bar& bar : row.bars) {
        const QRect box(xOf(bar.from), top + 1, std::max(1, xOf(bar.until) - xOf(bar.from)), rowHeight() - 2);
        const QColor colour = colourOf(bar.phase, theme);
        const QString text =
            nameOf(bar.phase) + " " + (bar.until == never ? tr("for ever →") : durationText(bar.until - bar.from));
        const QRect needed = painter.boundingRect(box, Qt::AlignCenter, text).adjusted(-2, 0, 2, 0);
        fillBar(painter, box, colour, bar.wasted, theme);
        painter.setPen(bar.wasted ? theme.ink : Theme::inkOn(colour));
        if (needed.width() < box.width() &&
            std::ranges::none_of(written, [&](const QRect& other) { return other.intersects(needed); }))
            painter.drawText(box, Qt::AlignCenter, text);
        tips_.add(box, bar.wasted ? tr("%1, after the caller left").arg(text) : text);
    }
    for (const auto& [box, flag] : flags) {
        const QColor colour = flag->mark == Waterfall::Mark::Commit ? theme.ink
                              : flag->mark == Waterfall::Mark::Note ? theme.faint
                                                                    : theme.bad;
        painter.fillRect(box, theme.paper);
        painter.fillRect(markOf(*flag), colour);
        painter.setPen(colour);
        if (!box.isNull())
            painter.drawText(box, Qt::AlignCenter, textOf(*flag));
    }
}

void WaterfallChart::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    const QFont small = scaledFont(font(), 0.88);
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    tips_.clear();
    rowHeight_ = leastRowHeight() + std::clamp((height() - heightNeeded()) / rowCount(), 0, leastRowHeight());
    int top = 0;
    for (std::size_t side = 0; side < 2; ++side) {
        painter.setFont(scaledFont(font(), 1, true));
        painter.setPen(theme.ink);
        painter.drawText(QRect(margin, top + 4, width() - 2 * margin, 1000), Qt::TextWordWrap, headingOf(side));
        top += headingHeight(side, width());
        painter.setFont(small);
        const std::optional<Waterfall>& waterfall = sides_.at(side);
        if (!waterfall)
            continue;
        const int first = top;
        top += static_cast<int>(waterfall->rows.size()) * rowHeight();

        if (waterfall->deadline < end_) {
            painter.setPen(QPen(theme.ink, 1, Qt::DashLine));
            painter.drawLine(xOf(waterfall->deadline), first - 2, xOf(waterfall->deadline), top + 2);
            tips_.add(QRect(xOf(waterfall->deadline) - 3, first, 7, top - first),
                      tr("deadline, %1").arg(durationText(waterfall->deadline)));
        }
        for (int y = first; const Waterfall::Row& row : waterfall->rows) {
            paintRow(painter, theme, row, y);
            y += rowHeight();
        }
    }
    const Time tick = std::max<Time>(1, roundedDuration(end_ / 6, 1));
    painter.setPen(theme.faint);
    painter.drawLine(xOf(0), top + 2, xOf(end_), top + 2);
    for (Time time = 0; time < end_ - tick / 3; time += tick) {
        painter.drawLine(xOf(time), top + 2, xOf(time), top + 5);
        painter.drawText(QRect(xOf(time) - 50, top + 5, 100, rowHeight()), Qt::AlignHCenter, durationText(time));
    }
    paintKey(painter, theme, top + rowHeight());
}

bool WaterfallChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    tips_.show(help->pos(), help->globalPos(), this);
    return true;
}

} // namespace lab
