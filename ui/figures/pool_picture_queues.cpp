// The queue in front of the pool, or of each of its replicas.

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/figures/pool_picture.h"
#include "ui/style/fitted_text.h"

#include <cmath>

namespace lab {

void PoolPicture::paintQueues(QPainter& painter, const Theme& theme, const Layout& at) {
    const std::size_t groups = laneShape(at).groups;
    const std::int64_t size =
        service().threads == unlimited ? 0 : times(service().queue, groups > 1 ? 1 : service().replicas);
    std::vector<Queue> queues(groups, {.size = size});
    for (const Occupant& occupant : pool().queued)
        queues[std::min<std::size_t>(occupant.replica, groups - 1)].known.push_back(&occupant);
    const double pitch = (at.queue.height() + groupGap) / static_cast<double>(groups);
    bool anyFull = false;
    painter.setFont(fontFor(0.82));
    for (double top = at.queue.top(); Queue & queue : queues) {
        // A large run knows only some of those who wait, and each then stands for several.
        queue.waiting = pool().queued.empty() ? pool().waiting / std::ssize(queues)
                                              : pool().waiting * std::ssize(queue.known) / std::ssize(pool().queued);
        anyFull = anyFull || queue.isFull();
        const QRectF box(at.queue.left(), top, at.queue.width(), pitch - groupGap);
        if (size == 0 && queue.waiting == 0)
            writeFitted(painter, box.adjusted(-2, 0, 3, 0), Qt::AlignHCenter, {tr("none")}, theme.faint);
        else if (!paintPlaces(painter, theme, box, queue, at.line))
            paintGauge(painter, theme, box, queue, at.line);
        top += pitch;
    }
    writeFitted(painter, {at.pool.left() + 2, at.queue.top() - at.line - 2, at.queue.width() + 8, at.line},
                Qt::AlignHCenter, {tr("queue")}, anyFull ? theme.bad : theme.faint);
}

/// One by one, with the next to be served on top. False if there is no room for that.
bool PoolPicture::paintPlaces(QPainter& painter, const Theme& theme, const QRectF& box, const Queue& queue,
                              double line) {
    const std::int64_t places = std::max(queue.size, queue.waiting);
    const double columns = static_cast<double>(places) * 12 > box.height() ? 2 : 1;
    const double pitch = std::min(1.9 * line, box.height() / std::ceil(static_cast<double>(places) / columns));
    if (pitch < 9 || queue.size == unlimited)
        return false;
    const double side = std::min(pitch - (pitch >= 12 ? 3 : 1), box.width() / columns - 2);
    for (std::size_t place = 0; std::cmp_less(place, places); ++place) {
        const double row = std::floor(static_cast<double>(place) / columns);
        const double across = static_cast<double>(place) - row * columns - columns / 2;
        const QRectF cell(std::round(box.center().x() + across * (side + 2)), std::round(box.top() + row * pitch),
                          std::round(side), std::round(side));
        painter.fillRect(cell, theme.paper);
        if (place >= queue.known.size())
            continue;
        const Occupant& occupant = *queue.known[place];
        drawMarker(painter, cell.center(), theme.traffic(occupant.traffic), occupant.traffic, Outcome::Served,
                   side / 7);
        queued_.emplace_back(cell, occupant.key);
        tips.add(cell,
                 tr("%1: queued for %2.\nClick to see what happened")
                     .arg(toQt(results().graph.traffics[occupant.traffic]), durationText(now() - occupant.arrived)));
    }
    return true;
}

void PoolPicture::paintGauge(QPainter& painter, const Theme& theme, const QRectF& box, const Queue& queue,
                             double line) {
    auto capacity = static_cast<double>(std::max(queue.size, queue.waiting));
    if (queue.size == unlimited) {
        capacity = static_cast<double>(std::max<std::int64_t>(10, queue.waiting));
        for (const SideResults& each : results().sides)
            capacity =
                each.series->queued.empty() ? capacity : std::max(capacity, std::ranges::max(each.series->queued));
    }
    const bool counted = box.height() >= 2 * line;
    const QRectF gauge = box.adjusted(box.width() / 5, 0, -box.width() / 5, counted ? -line : 0);
    painter.fillRect(gauge, theme.paper);
    const auto count = static_cast<double>(queue.waiting);
    std::map<std::size_t, double> shares;
    for (const Occupant* occupant : queue.known)
        shares[occupant->traffic] += count / static_cast<double>(queue.known.size()) / capacity;
    for (double top = gauge.top(); const auto& [traffic, share] : shares) {
        painter.fillRect(QRectF(gauge.left(), top, gauge.width(), std::max(1.0, share * gauge.height())),
                         theme.traffic(traffic));
        top += share * gauge.height();
    }
    if (!queue.known.empty())
        queued_.emplace_back(gauge, queue.known.front()->key);
    if (counted)
        writeFitted(painter, {box.left() - 3, gauge.bottom(), box.width() + 8, line}, Qt::AlignHCenter,
                    {toQt(formatCount(queue.waiting)), toQt(formatNumber(count / 1000, 0)) + "k", ""},
                    queue.isFull() ? theme.bad : theme.ink);
    tips.add(gauge, queue.size == unlimited ? tr("%1 queued, with no limit").arg(queue.waiting)
                                            : tr("%1 of %2 places taken").arg(queue.waiting).arg(queue.size));
}

} // namespace lab
