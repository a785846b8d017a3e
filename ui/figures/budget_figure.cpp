#include "ui/figures/budget_figure.h"

#include "core/scenario/path.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"

#include <cmath>

namespace lab {
namespace {

/// In lines of text: above a bar, below it, and a nested row.
constexpr double headingRoom = 1.5;
constexpr double timeLeftRoom = 2.9;
constexpr double nestedRow = 1.35;

Time axisStepFor(Time end) {
    const double decade = std::pow(10, std::floor(std::log10(static_cast<double>(end) / 7)));
    for (const double step : {1.0, 2.0, 5.0})
        if (static_cast<double>(end) <= 8 * step * decade)
            return toTime(step * decade);
    return toTime(10 * decade);
}

QString lengthInWords(const NestedWait& wait) {
    if (wait.kind == NestedWait::Kind::WorkTimeout)
        return BudgetFigure::tr("work timeout %1").arg(durationText(wait.wait));
    if (wait.wait == never)
        return wait.acquire == never ? BudgetFigure::tr("no acquire timeout") : BudgetFigure::tr("no timeout");
    const QString length = durationText(wait.wait);
    if (wait.attempts > 1)
        return BudgetFigure::tr("%1 over %2 attempts").arg(length).arg(wait.attempts);
    return wait.acquire == 0 || wait.acquire >= wait.wait
               ? length
               : BudgetFigure::tr("%1, with %2 waiting for a connection").arg(length, durationText(wait.acquire));
}

} // namespace

BudgetFigure::BudgetFigure() {
    setObjectName("budget figure");
    setAccessibleName(tr("The worst case against the deadline. Left and Right move the deadline."));
}

void BudgetFigure::present(const System& after, const std::string& traffic, const HealthyDay* healthy) {
    constexpr std::size_t mostRows = 60;
    const QSize old = minimumSizeHint();
    chain_ = budgetOf(after, traffic, healthy);
    traffic_ = static_cast<std::size_t>(std::distance(after.traffics.begin(), after.traffics.find(traffic)));
    nested_ = nestedWaitsOf(after, chain_, healthy);
    const bool flat =
        std::ranges::none_of(nested_,
                             [](const NestedWait& wait) {
                                 return wait.depth > 0 || wait.acquire > 0 || wait.kind != NestedWait::Kind::Call;
                             }) &&
        std::ranges::none_of(chain_.segments, &BudgetSegment::lane) &&
        std::ranges::none_of(chain_.segments, [](const BudgetSegment& segment) { return segment.start == never; });
    nestedLeftOut_ = flat ? 0 : nested_.size() - std::min(nested_.size(), mostRows);
    nested_.resize(flat ? 0 : nested_.size() - nestedLeftOut_);
    setLimit(clientLimit(after, traffic), chain_.deadline);
    if (!isHeld()) {
        Time longest = chain_.deadline == never ? 0 : chain_.deadline;
        for (const BudgetSegment& segment : chain_.segments)
            if (segment.start != never)
                longest = std::max(longest,
                                   plus(segment.start, segment.wanted == never ? segment.start / 3 : segment.wanted));
        // Limits far past the deadline would squeeze what matters into a corner.
        longest = std::min(longest, times(chain_.deadline, 4));
        for (const NestedWait& wait : nested_)
            longest = std::max(longest, std::min(plus(wait.start, wait.wait == never ? wait.start / 3 : wait.wait),
                                                 times(chain_.deadline, 2)));
        const Time wanted = chain_.course == never && chain_.deadline == never ? std::max(longest, second)
                                                                               : std::max(longest, millisecond);
        const Time step = axisStepFor(wanted + wanted / 12);
        end_ = ((wanted + wanted / 12) / step + 1) * step;
    }
    if (minimumSizeHint() != old)
        updateGeometry();
    update();
}

double BudgetFigure::heightFor(double bar) const {
    const double line = fontMetrics().height();
    const double chains =
        (showsBudget() ? 2 : 1) * (headingRoom * line + bar) + (showsBudget()              ? 0.8 + timeLeftRoom
                                                                : chain_.deadline == never ? 0.8
                                                                                           : timeLeftRoom) *
                                                                   line;
    return 3.8 * line + chains +
           (nested_.empty()
                ? 0
                : (headingRoom + nestedRow * static_cast<double>(nested_.size() + (nestedLeftOut_ > 0 ? 1 : 0))) *
                      line);
}

QSize BudgetFigure::minimumSizeHint() const {
    return {300, qCeil(heightFor(2.4 * fontMetrics().height()))};
}

double BudgetFigure::barHeight() const {
    const double line = fontMetrics().height();
    return std::floor(std::clamp((height() - heightFor(0)) / (showsBudget() ? 2 : 1), 2.4 * line, 8 * line));
}

LimitFigure::Track BudgetFigure::track() const {
    const double line = fontMetrics().height();
    const double left = nested_.empty() ? 1.4 * line : std::min(0.27 * width(), 13 * line);
    return {std::round(left), std::round(width() - 2.2 * line), heightFor(barHeight()) - 1.7 * line, line, end_, 1};
}

std::vector<BudgetFigure::Piece> BudgetFigure::piecesOf(bool budgeted) const {
    std::vector<Piece> pieces;
    for (const BudgetSegment& segment : chain_.segments) {
        if (segment.lane == 0)
            pieces.push_back({"", budgeted ? segment.clippedStart : segment.start, 0, segment.link.has_value()});
        Piece& piece = pieces.back();
        piece.name += (segment.lane == 0 ? "" : " + ") +
                      (segment.link ? toQt(segment.name) : tr("%1 itself").arg(toQt(chain_.service)));
        piece.length = std::max(piece.length, budgeted ? segment.allowed : segment.wanted);
        piece.starved = piece.starved || (budgeted && segment.isStarved());
    }
    return pieces;
}

QRectF BudgetFigure::clearOfLine(QRectF box) const {
    if (const double x = lineX(); limit() != never && x > box.left() && x < box.right()) {
        if (x > box.center().x())
            box.setRight(x - 3);
        else
            box.setLeft(x + 4);
    }
    return box;
}

void BudgetFigure::paintPiece(QPainter& painter, const QRectF& box, const QColor& colour, const QString& name,
                              const QStringList& length) {
    const double line = fontMetrics().height();
    painter.fillRect(box, colour);
    tips.add(box, name + ": " + length[0]);
    const QRectF inside = clearOfLine(box).adjusted(2, 0, -2, 0);
    painter.setFont(scaledFont(font(), 1, true));
    if (painter.fontMetrics().horizontalAdvance(name) > inside.width())
        painter.setFont(scaledFont(font(), 0.82));
    const QString firstWord = name.section(' ', 0, 0);
    if (painter.fontMetrics().horizontalAdvance(firstWord) + 1 > inside.width() && inside.width() >= 0.8 * line) {
        // Too narrow for its name across, so the name runs up it.
        painter.save();
        painter.translate(inside.center());
        painter.rotate(-90);
        writeFitted(painter, {-box.height() / 2 + 2, -0.4 * line, box.height() - 4, 0.8 * line}, Qt::AlignHCenter,
                    {name + " " + length.back(), name, firstWord, ""}, Theme::inkOn(colour));
        painter.restore();
        return;
    }
    writeFitted(painter, {inside.left(), box.center().y() - line, inside.width(), line}, Qt::AlignHCenter,
                {name, firstWord, ""}, Theme::inkOn(colour));
    painter.setFont(scaledFont(font(), inside.width() > 4 * line ? 1 : 0.82));
    writeFitted(painter, {inside.left(), box.center().y(), inside.width(), line}, Qt::AlignHCenter,
                length + QStringList{""}, Theme::inkOn(colour));
}

void BudgetFigure::paintVerdict(QPainter& painter, const Theme& theme, bool budgeted, double top) const {
    const Track along = track();
    const double line = fontMetrics().height();
    const Time total = budgeted ? chain_.clipped : chain_.course;
    const bool late = chain_.deadline != never && total > chain_.deadline;
    const QString takes = total == never ? tr("it may never end") : tr("up to %1").arg(durationText(total));
    const QString verdict = chain_.deadline == never || total == never ? takes
                            : late ? tr("%1, which is %2 too late").arg(takes, durationText(total - chain_.deadline))
                                   : tr("%1, which fits").arg(takes);
    const QString title = !budgeted            ? tr("Timeouts alone")
                          : chain_.onlyCancels ? tr("With cancelling")
                                               : tr("With the budget");
    painter.setFont(scaledFont(font(), 1, true));
    writeFitted(painter, clearOfLine({8, top, along.right - 8, headingRoom * line}), Qt::AlignLeft,
                {title + ": " + verdict, title + ": " + takes, title},
                late || total == never     ? theme.bad
                : chain_.deadline == never ? theme.ink
                                           : theme.good);
}

void BudgetFigure::paintChain(QPainter& painter, const Theme& theme, bool budgeted, double top) {
    const Track along = track();
    const double line = fontMetrics().height();
    paintVerdict(painter, theme, budgeted, top);
    const auto boxOf = [&](Time from, Time until) {
        return QRectF(QPointF(std::round(along.xOf(from)), top + headingRoom * line),
                      QPointF(std::max(std::round(along.xOf(from)) + 2, std::round(along.xOf(until)) - 1),
                              top + headingRoom * line + barHeight()));
    };
    const std::vector<Piece> pieces = piecesOf(budgeted);
    for (std::size_t index = 0; index < pieces.size() && pieces[index].start < end_; ++index) {
        const Piece& piece = pieces[index];
        const Time until = plus(piece.start, piece.length);
        const QColor colour = piece.starved ? theme.warning
                              : !piece.isCall
                                  ? Theme::mix(theme.ink, theme.paper, 0.72)
                                  : Theme::mix(theme.traffic(traffic_), theme.paper, index % 2 == 0 ? 0.1 : 0.42);
        const QString length =
            piece.length == never ? tr("no limit →") : durationText(piece.length) + (until > end_ ? " →" : "");
        const QStringList lengths =
            piece.starved ? QStringList{tr("%1, under its p99").arg(length), length} : QStringList{length};
        // What lies past the deadline is drawn as the overshoot, unless the whole piece does.
        const bool crosses = piece.start < chain_.deadline && until > chain_.deadline;
        paintPiece(painter, boxOf(piece.start, crosses ? chain_.deadline : until),
                   piece.start >= chain_.deadline ? theme.bad : colour, piece.name, lengths);
        if (crosses) {
            const bool last = index + 1 == pieces.size() && until != never;
            paintPiece(painter, boxOf(chain_.deadline, until).adjusted(2, 0, 0, 0), theme.bad,
                       last ? durationText(until - chain_.deadline) : piece.name, {tr("too late")});
        }
    }
    if (pieces.empty()) {
        painter.setFont(font());
        writeFitted(painter, clearOfLine(boxOf(0, end_)), Qt::AlignLeft, {tr("It does no work and makes no calls.")},
                    theme.faint);
    }
    if (budgeted && chain_.clipped < chain_.course && chain_.clipped < end_) {
        const QRectF saved = boxOf(chain_.clipped, chain_.course).adjusted(3, 0, 0, -1);
        painter.setPen(QPen(theme.faint, 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(saved);
        painter.setFont(scaledFont(font(), 0.9));
        writeFitted(painter, clearOfLine(saved), Qt::AlignHCenter, {tr("cut off"), ""}, theme.faint);
    }
    if (budgeted == showsBudget() && chain_.deadline != never)
        paintTimeLeft(painter, theme, pieces, top + headingRoom * line + barHeight());
}

/// Each label takes the upper of two rows that has room for it.
void BudgetFigure::paintTimeLeft(QPainter& painter, const Theme& theme, const std::vector<Piece>& pieces,
                                 double top) const {
    const Track along = track();
    const double line = fontMetrics().height();
    painter.setFont(scaledFont(font(), 0.88));
    std::array<double, 2> freeFrom{0, 0};
    for (const Piece& piece : pieces) {
        if (!piece.isCall || piece.start >= std::min(chain_.deadline, end_))
            continue;
        const QString text = tr("%1 left").arg(durationText(chain_.deadline - piece.start));
        const double x = std::round(along.xOf(piece.start));
        const double wide = painter.fontMetrics().horizontalAdvance(text) + 2;
        const double left = std::clamp(x - wide / 2, 2.0, std::max(2.0, lineX() - wide - 4));
        const auto row = static_cast<std::size_t>(
            std::ranges::find_if(freeFrom, [&](double free) { return left >= free; }) - freeFrom.begin());
        if (row == freeFrom.size() || left + wide > lineX())
            continue;
        const double y = top + (0.45 + static_cast<double>(row)) * line;
        if (row == 0 || x >= freeFrom[0] - 4)
            painter.fillRect(QRectF(x, top + 1, 1, y - top), theme.faint);
        writeFitted(painter, {left, y, wide, line}, Qt::AlignHCenter, {text}, theme.ink);
        freeFrom.at(row) = left + wide + 6;
    }
}

QString BudgetFigure::marginOf(const NestedWait& wait) const {
    const auto nesting = std::ranges::find(chain_.nestings, wait.link, &Nesting::link);
    if (nesting == chain_.nestings.end() || nesting->limit == never || nesting->outer == never ||
        nesting->outer > chain_.deadline)
        return {};
    // The margin is one attempt's, and whatever comes before that attempt can use it up.
    const bool isLate = plus(wait.start, wait.wait) > wait.callerLeaves;
    if (nesting->margin() > 0 &&
        (isLate || wait.kind == NestedWait::Kind::Fallback || (wait.wait > nesting->limit && wait.acquire > 0)))
        return {};
    return nesting->margin() > 0    ? tr("margin %1").arg(durationText(nesting->margin()))
           : nesting->margin() == 0 ? tr("no margin")
                                    : tr("%1 longer than the limit above").arg(durationText(-nesting->margin()));
}

void BudgetFigure::paintNested(QPainter& painter, const Theme& theme, double top) {
    const Track along = track();
    const double line = fontMetrics().height();
    painter.setFont(scaledFont(font(), 1, true));
    writeFitted(painter, clearOfLine({8, top, along.right - 8, headingRoom * line}), Qt::AlignLeft,
                {tr("Call within call. Red is time after the caller above has left."), tr("Call within call")},
                theme.ink);
    top += headingRoom * line;
    painter.setFont(scaledFont(font(), 0.88));
    for (const NestedWait& wait : nested_) {
        const double indent = 8 + std::min(0.6 * line * static_cast<double>(wait.depth), along.left / 3);
        const QString callee = toQt(wait.link.callee);
        const bool isCall = wait.kind != NestedWait::Kind::WorkTimeout;
        const QStringList names = !isCall ? QStringList{tr("%1 itself").arg(callee), callee}
                                  : wait.kind == NestedWait::Kind::Fallback
                                      ? QStringList{tr("else → %1").arg(callee)}
                                      : QStringList{toQt(wait.link.caller) + " → " + callee, "→ " + callee};
        writeFitted(painter, {indent, top, along.left - indent - 4, nestedRow * line}, Qt::AlignLeft, names, theme.ink);
        const Time until = plus(wait.start, wait.wait);
        const auto boxOf = [&](Time from, Time to) {
            return QRectF(QPointF(along.xOf(from), top + 1),
                          QPointF(std::max(along.xOf(from) + 2, along.xOf(to)), top + nestedRow * line - 2));
        };
        const QColor colour = Theme::mix(theme.traffic(traffic_), theme.paper, wait.wait == never ? 0.8 : 0.42);
        const QRectF bar = boxOf(wait.start, std::max(wait.start, std::min(until, wait.callerLeaves)));
        const QRectF beyond = until > wait.callerLeaves && !wait.cancelled
                                  ? boxOf(std::max(wait.start, wait.callerLeaves), until)
                                  : QRectF();
        painter.fillRect(bar, colour);
        painter.fillRect(beyond, Theme::mix(theme.bad, theme.paper, wait.wait == never ? 0.6 : 0.15));
        const QString length = lengthInWords(wait);
        const QString margin =
            wait.cancelled && until > wait.callerLeaves ? tr("but cancelled when its caller leaves") : marginOf(wait);
        const QStringList texts{margin.isEmpty() ? length : length + ", " + margin, length, ""};
        tips.add(bar | beyond, names[0] + ": " + texts[0]);
        const QRectF inside = clearOfLine(bar).adjusted(4, 0, -2, 0);
        const QRectF after =
            clearOfLine({QPointF((bar | beyond).right() + 5, bar.top()), QPointF(width() - 2, bar.bottom())});
        const QRectF before = clearOfLine({QPointF(along.left, bar.top()), QPointF(bar.left() - 5, bar.bottom())});
        if (inside.width() >=
            std::min(std::max(after.width(), before.width()), painter.fontMetrics().horizontalAdvance(texts[0]) + 1.0))
            writeFitted(painter, inside, Qt::AlignLeft, texts, Theme::inkOn(colour));
        else
            writeFitted(painter, after.width() > before.width() ? after : before,
                        after.width() > before.width() ? Qt::AlignLeft : Qt::AlignRight, texts, theme.ink);
        top += nestedRow * line;
    }
    if (nestedLeftOut_ > 0)
        writeFitted(painter, {8, top, along.left, nestedRow * line}, Qt::AlignLeft,
                    {tr("%1 more calls").arg(nestedLeftOut_)}, theme.faint);
}

void BudgetFigure::paintAxis(QPainter& painter, const Theme& theme) const {
    const Track along = track();
    const double line = fontMetrics().height();
    painter.fillRect(QRectF(along.left, along.top, along.right - along.left, 1), theme.faint);
    painter.setFont(scaledFont(font(), 0.85));
    Time step = axisStepFor(end_);
    while (along.xOf(step) - along.left < 4.2 * line && step < end_)
        step *= 2;
    for (Time time = 0; time <= end_; time += step) {
        painter.fillRect(QRectF(along.xOf(time), along.top, 1, 4), theme.faint);
        writeFitted(painter, {along.xOf(time) - 2.1 * line, along.top + 4, 4.2 * line, line}, Qt::AlignHCenter,
                    {time == 0 ? "0" : durationText(time)}, theme.faint);
    }
}

void BudgetFigure::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    const double line = fontMetrics().height();
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    tips.clear();
    if (chain_.traffic.empty())
        return;
    double top = 2 * line;
    paintChain(painter, theme, false, top);
    top += headingRoom * line + barHeight() + (showsBudget() || chain_.deadline == never ? 0.8 : timeLeftRoom) * line;
    if (showsBudget()) {
        paintChain(painter, theme, true, top);
        top += (headingRoom + timeLeftRoom) * line + barHeight();
    }
    if (!nested_.empty())
        paintNested(painter, theme, top);
    paintAxis(painter, theme);
    paintLimit(painter, theme);
    const QString traffic = toQt(chain_.traffic);
    painter.setFont(scaledFont(font(), 1, true));
    labelLimit(painter,
               limit() != never
                   ? QStringList{tr("the deadline of %1: its client leaves at %2").arg(traffic, durationText(limit())),
                                 tr("deadline: %1").arg(durationText(limit()))}
                   : QStringList{isMovable() ? tr("%1 has no deadline: drag this line left").arg(traffic)
                                             : tr("%1 has no deadline").arg(traffic),
                                 tr("no deadline")},
               isMovable() ? theme.accent : theme.ink, 4, width() - 4);
}

} // namespace lab
