#include "ui/charts/pool_strip.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace lab {
namespace {

constexpr std::size_t mostSlots = 96;

} // namespace

PoolStrip::PoolStrip(Side side, QWidget* parent) : QWidget(parent), side_(side) {
    setAccessibleName(side == Side::Before ? tr("Before: the pool now") : tr("After: the pool now"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

QSize PoolStrip::sizeHint() const {
    return {300, rowArea(1).bottom() + 4};
}

void PoolStrip::setPointed(bool pointed) {
    pointed_ = pointed;
    update();
}

void PoolStrip::present(const Results& results, Time playhead) {
    const SideResults& own = results.of(side_);
    const System system = own.world().at(playhead);
    const Service& service = system.services.at(results.pool());
    Snapshot snapshot = results.snapshot(side_, playhead);
    playhead_ = snapshot.time;
    pool_ = std::move(snapshot.pools[results.focus.service]);
    threads_ = service.threads;
    replicas_ = service.replicas;
    queue_ = service.threads == unlimited ? 0 : times(service.queue, replicas_);
    traffics_ = toQt(results.graph.traffics);
    callees_.clear();
    compartments_.clear();
    for (const Link& link : results.graph.links) {
        if (link.caller == results.pool() && system.policy(link).bulkhead < threads_ && replicas_ == 1)
            compartments_.push_back({static_cast<std::size_t>(callees_.size()), system.policy(link).bulkhead});
        callees_ << toQt(link.callee);
    }

    auto [rate, degraded, period] = recentSuccessOf(*own.series, playhead);
    period_ = playhead < period ? tr("so far") : tr("last %1").arg(durationText(roundedDuration(period, 1)));
    if (playhead >= std::min(results.horizon, results.scenario.system.duration)) {
        rate = probeOf(results.graph, results.traffic(), "success_rate").read(own.run());
        period_ = results.request.table.range == TimeRange() ? tr("whole run") : tr("marked range");
        degraded = degradedPercentOf(own.run().traffics[results.focus.traffic]);
    }
    degraded_ = degraded >= 0.5 ? tr("%1 % degraded").arg(toQt(formatNumber(degraded, 0))) : QString();
    const QString traffic = toQt(results.traffic());
    successRate_ = rate.value_or(pool_.queued.empty() ? -1 : 0);
    headline_ = rate ? tr("%1 % of %2 served").arg(toQt(formatPercent(successRate_)), traffic)
                     : tr("no %1 answered").arg(traffic);
    setAccessibleDescription(headline_ + ", " + (degraded_.isEmpty() ? "" : degraded_ + ", ") + period_);
    update();
}

QRect PoolStrip::rowArea(int row) const {
    const int line = fontMetrics().height();
    const int left = 10 + fontMetrics().horizontalAdvance(tr("threads"));
    const int right = fontMetrics().horizontalAdvance("000 of 000");
    return {left + 6, line * 8 / 5 + 3 + row * (line + 4), width() - left - right - 14, line + 1};
}

void PoolStrip::arrangeRow(Layout& layout, int row, const std::vector<const Occupant*>& places) const {
    const QRect area = rowArea(row);
    const double pitch =
        std::min(area.height() + 3.0, area.width() / static_cast<double>(std::max<std::size_t>(1, places.size())));
    for (std::size_t place = 0; place < places.size(); ++place) {
        const int left = area.left() + qRound(pitch * static_cast<double>(place));
        layout.cells.push_back(
            {{left, area.top(), std::max(1, qRound(pitch) - (pitch > 8 ? 3 : 1)), area.height()}, places[place]});
    }
}

PoolStrip::Layout PoolStrip::arrange() const {
    std::vector<const Occupant*> places;
    std::vector<std::pair<std::size_t, std::size_t>> groups;
    std::vector<const Occupant*> rest;
    rest.reserve(pool_.running.size());
    for (const Occupant& occupant : pool_.running)
        rest.push_back(&occupant);
    const auto addGroup = [&](std::int64_t size, const auto& belongs) {
        const std::size_t first = places.size();
        std::ranges::copy_if(rest, std::back_inserter(places), belongs);
        std::erase_if(rest, belongs);
        // A compartment's empty places are lent to other calls, so they give way when the pool is full.
        const std::size_t spare =
            static_cast<std::size_t>(std::max<std::int64_t>(0, times(threads_, replicas_) - std::ssize(rest)));
        places.resize(std::max(places.size(), std::min({first + static_cast<std::size_t>(size), spare, mostSlots})));
        if (places.size() > first)
            groups.emplace_back(first, places.size() - 1);
    };
    for (const Compartment& compartment : compartments_)
        addGroup(compartment.size, [&](const Occupant* occupant) { return occupant->waitsOn == compartment.link; });
    for (std::int64_t replica = 0;
         replica < replicas_ && replicas_ > 1 && times(threads_, replicas_) <= static_cast<std::int64_t>(mostSlots);
         ++replica)
        addGroup(threads_, [&](const Occupant* occupant) { return occupant->replica == replica; });
    places.insert(places.end(), rest.begin(), rest.end());
    const auto fitted = [](std::size_t used, std::int64_t size) {
        return std::min(mostSlots, std::max(used, size == unlimited ? 0 : static_cast<std::size_t>(size)));
    };
    places.resize(fitted(places.size(), times(threads_, replicas_)));

    Layout layout;
    arrangeRow(layout, 0, places);
    for (const auto& [first, last] : groups)
        if (last < layout.cells.size())
            layout.frames.push_back(layout.cells[first].box.united(layout.cells[last].box).adjusted(-1, -2, 1, 2));
    places.assign(fitted(pool_.queued.size(), queue_), nullptr);
    for (std::size_t place = 0; place < std::min(places.size(), pool_.queued.size()); ++place)
        places[place] = &pool_.queued[place];
    arrangeRow(layout, 1, places);
    return layout;
}

std::vector<QRect> PoolStrip::occupiedSlots() const {
    std::vector<QRect> boxes;
    for (const Slot& slot : arrange().cells)
        if (slot.occupant)
            boxes.push_back(slot.box);
    return boxes;
}

void PoolStrip::paintSlot(QPainter& painter, const Slot& slot) const {
    const Theme theme(palette());
    if (!slot.occupant) {
        painter.setPen(Theme::mix(theme.ink, theme.paper, 0.68));
        painter.drawRect(slot.box.adjusted(0, 0, -1, -1));
        return;
    }
    const QColor colour = theme.traffic(slot.occupant->traffic);
    painter.fillRect(slot.box, slot.occupant->leaked ? theme.leakBrush() : QBrush(colour));
    if (slot.occupant->abandoned && !slot.occupant->leaked)
        painter.fillRect(slot.box, QBrush(theme.paper, Qt::BDiagPattern));
    if (!slot.occupant->leaked && slot.box.width() > 9) {
        painter.setPen(Theme::inkOn(colour));
        painter.drawText(slot.box, Qt::AlignCenter, traffics_.value(slot.occupant->traffic).left(1));
    }
}

void PoolStrip::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    QRect line(10, 2, width() - 16, fontMetrics().height() * 8 / 5 - 1);
    const auto write = [&](const QString& text, const QFont& face, const QColor& colour, bool whole) {
        painter.setFont(face);
        painter.setPen(colour);
        if (!whole || painter.fontMetrics().horizontalAdvance(text) <= line.width())
            painter.drawText(line, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
        line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(text) + 10);
    };
    write(side_ == Side::Before ? tr("BEFORE") : tr("AFTER"), scaledFont(font(), 1, true), theme.faint, false);
    write(headline_, scaledFont(font(), 1.2, true),
          successRate_ < 0     ? theme.faint
          : successRate_ >= 99 ? theme.good
          : successRate_ >= 90 ? theme.warning
                               : theme.bad,
          false);
    if (!degraded_.isEmpty())
        write(degraded_, scaledFont(font(), 0.88), theme.warning, false);
    write(period_, scaledFont(font(), 0.88), theme.faint, true);

    painter.setFont(scaledFont(font(), 0.88));
    for (const int row : {0, 1}) {
        const QRect area = rowArea(row);
        const std::int64_t used = row == 0 ? pool_.busy : pool_.waiting;
        const std::int64_t size = row == 0 ? times(threads_, replicas_) : queue_;
        const bool full = size > 0 && used >= size;
        painter.setPen(theme.faint);
        painter.drawText(QRect(10, area.top(), area.left(), area.height()), Qt::AlignVCenter,
                         row == 0 ? tr("threads") : tr("queue"));
        painter.setPen(full ? theme.bad : theme.faint);
        painter.drawText(QRect(0, area.top(), width() - 10, area.height()), Qt::AlignVCenter | Qt::AlignRight,
                         size == unlimited        ? tr("%1 of ∞").arg(used)
                         : size == 0 && used == 0 ? tr("none")
                         : full                   ? tr("%1, full").arg(used)
                                                  : tr("%1 of %2").arg(used).arg(size));
    }
    const Layout layout = arrange();
    for (const Slot& slot : layout.cells)
        paintSlot(painter, slot);
    painter.setPen(theme.ink);
    for (const QRect& frame : layout.frames)
        painter.drawRect(frame.adjusted(0, 0, -1, -1));
    if (pointed_) {
        painter.setPen(QPen(theme.accent, 2));
        painter.drawRect(rect().adjusted(2, 1, -2, -1));
    }
}

const Occupant* PoolStrip::occupantAt(QPoint position) const {
    for (const Slot& slot : arrange().cells)
        if (slot.box.contains(position))
            return slot.occupant;
    return nullptr;
}

void PoolStrip::mousePressEvent(QMouseEvent* event) {
    if (const Occupant* occupant = event->button() == Qt::LeftButton ? occupantAt(event->pos()) : nullptr)
        emit requestClicked(occupant->key);
}

bool PoolStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text =
        compartments_.empty() ? QString() : tr("A frame is a bulkhead: the most threads that one dependency can hold.");
    if (const Occupant* occupant = occupantAt(help->pos())) {
        text = tr("%1, here for %2").arg(traffics_.value(occupant->traffic), durationText(playhead_ - occupant->since));
        if (occupant->waitsOn)
            text += tr(", waiting for %1").arg(callees_.value(static_cast<qsizetype>(*occupant->waitsOn)));
        if (occupant->leaked || occupant->abandoned)
            text += occupant->leaked ? tr(". It has ended, and its slot leaked") : tr(". Its caller has left");
        text += tr(".\nClick to see what happened");
    }
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : asRichText(text), this);
    return true;
}

} // namespace lab
