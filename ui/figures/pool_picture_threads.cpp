// The inside of the pool: a bar for each thread.

#include "core/analysis/worst_case.h"
#include "ui/document/qt_text.h"
#include "ui/figures/pool_picture.h"
#include "ui/style/fitted_text.h"

#include <cmath>

namespace lab {

ThreadLanes::Shape PoolPicture::laneShape(const Layout& at) const {
    constexpr std::int64_t mostReplicasApart = 8;
    constexpr double thinnestLane = 5;
    constexpr std::int64_t thinnestBar = 4;
    const auto pixels = static_cast<std::int64_t>(at.lanes.height());
    const bool apart = service().replicas <= mostReplicasApart && service().threads != unlimited;
    const std::int64_t groups = apart ? service().replicas : 1;
    std::int64_t threads = times(service().threads, apart ? 1 : service().replicas);
    if (threads == unlimited) {
        // As many as either world ever needs, so that the two can be compared.
        double most = 8;
        for (const SideResults& side : results().sides)
            most = std::max(most, 1.2 * std::ranges::max(side.series->busyThreads()));
        threads = std::max(pool().busy, static_cast<std::int64_t>(std::ceil(most / 4)) * 4);
    }
    ThreadLanes::Shape shape{
        static_cast<std::size_t>(groups),
        static_cast<std::size_t>(std::clamp<std::int64_t>((pixels / groups - 2) / thinnestBar, 1, threads)), threads};
    shape.sorted = at.lanes.height() / static_cast<double>(groups * threads) < thinnestLane ||
                   pool().busy > std::ssize(pool().running);
    for (const Surroundings::Dependency& dependency : results().surroundings.dependencies)
        if (const std::int64_t room = system().policy(results().graph.links[dependency.link]).bulkhead;
            room < threads && groups == 1 && (!shape.walledLink || dependency.link == wallLink())) {
            shape.walledLink = dependency.link;
            shape.walledLanes =
                static_cast<std::size_t>(room) * shape.lanesPerGroup / static_cast<std::size_t>(threads);
        }
    return shape;
}

/// A bar is measured as its wall measures it: a read timeout starts only once connected.
Time PoolPicture::lengthOf(const Occupant& occupant) const {
    if (occupant.state == Occupant::State::Leaked)
        return never;
    if (isWallIncoming())
        return now() -
               (limitAddress() && limitAddress()->is(&Service::workTimeout) ? occupant.started : occupant.arrived);
    if (occupant.state != Occupant::State::Waiting)
        return occupant.state == Occupant::State::Working ? now() - occupant.started
               : occupant.pause                           ? now() - occupant.pause->from
                                                          : 0;
    const Wait& wait = occupant.wait;
    const Time from = limitAddress()->is(&CallPolicy::readTimeout)      ? wait.connected
                      : limitAddress()->is(&CallPolicy::connectTimeout) ? wait.acquired
                                                                        : never;
    return now() - (from == never ? wait.sent : from);
}

bool PoolPicture::isStoppedByWall(const Wait& wait) const {
    if (limitAddress() && limitAddress()->is(&CallPolicy::acquireTimeout))
        return wait.acquired == never &&
               callAddress(system(), results().graph.links[wait.link], *limitAddress()->setting) == limitAddress();
    if (wait.link != wallLink() || moment_->secrets.incidents)
        return wait.link == wallLink();
    if (limitAddress()->is(&CallPolicy::connectTimeout))
        return wait.acquired != never && wait.connected == never;
    return !limitAddress()->is(&CallPolicy::readTimeout) || wait.connected != never;
}

bool PoolPicture::isOfAnotherPart(const Occupant& occupant) const {
    const std::string& called = results().graph.services[occupant.service];
    if (limitAddress() && limitAddress()->is(&Service::workTimeout))
        return workTimeoutOf(system(), called) != limitAddress() && called != limitAddress()->name;
    const std::optional<std::size_t> link = wallLink();
    return link && results().graph.links[*link].callee != called;
}

/// The longest first.
QStringList PoolPicture::captionsOf(const Occupant& occupant) const {
    const Wait& wait = occupant.wait;
    if (occupant.state == Occupant::State::Leaked)
        return {tr("leaked: never given back"), tr("leaked")};
    if (occupant.abandoned && !moment_->secrets.incidents && occupant.state != Occupant::State::Waiting)
        return {tr("working for a caller who has left"), tr("its caller has left"), tr("wasted")};
    if (occupant.state == Occupant::State::Pausing && occupant.pause) {
        const QString why = toQt(nameOf(occupant.pause->event));
        return {tr("%1, for %2").arg(why, toQt(results().graph.links[occupant.pause->link].callee)), why};
    }
    if (const std::string& called = results().graph.services[occupant.service];
        occupant.state == Occupant::State::Working && called != results().pool())
        return {tr("working on %1").arg(toQt(called)), toQt(called), tr("working")};
    if (occupant.state != Occupant::State::Waiting)
        return {occupant.state == Occupant::State::Working ? tr("working")
                : isWallIncoming()                         ? tr("replying")
                                                           : tr("between calls")};
    const QString callee = toQt(results().graph.links[wait.link].callee);
    if (wait.acquired == never)
        return {tr("waiting for a connection to %1").arg(toQt(system().hostOf(callee.toStdString()))),
                tr("waiting for a connection"), tr("no connection")};
    if (wait.retry > 0)
        return {tr("retry %1 of the call to %2").arg(wait.retry).arg(callee), tr("retry %1").arg(wait.retry)};
    if (wait.connected == never && !moment_->secrets.incidents)
        return {tr("connecting to %1").arg(callee), tr("connecting")};
    if (wait.trickling && !moment_->secrets.incidents)
        return {tr("each byte restarts the read timeout"), tr("reading a trickle"), tr("trickle")};
    return {tr("waits on %1").arg(callee), callee};
}

void PoolPicture::paintBar(QPainter& painter, const Theme& theme, const QRectF& lane, const Occupant& occupant,
                           const Track& along) {
    const Time length = lengthOf(occupant);
    const bool leaked = occupant.state == Occupant::State::Leaked;
    const bool waiting = occupant.state == Occupant::State::Waiting;
    const QRectF bar(lane.topLeft(), QPointF(std::max(lane.left() + 3, along.xOf(length)), lane.bottom()));
    // Only the wall's own call is stopped by it, so any other is paler once it is past.
    const bool passesBy = length > limit() &&
                          (isWallIncoming() ? isOfAnotherPart(occupant) : !(waiting && isStoppedByWall(occupant.wait)));
    const QColor colour =
        leaked ? theme.faint : Theme::mix(theme.traffic(occupant.traffic), theme.paper, passesBy ? 0.5 : 0);
    painter.fillRect(bar, colour);
    if (!leaked && occupant.abandoned && !moment_->secrets.incidents)
        painter.fillRect(bar, QBrush(Theme::mix(colour, theme.paper, 0.4), Qt::BDiagPattern));
    bars_.push_back({lane, bar.right(), occupant.key});

    // Something other than the wall will end this wait: a deadline, or the timeout that the call began with.
    if (waiting && occupant.wait.timesOut && !moment_->secrets.future && !isWallIncoming())
        if (const double x = along.xOf(length + occupant.wait.ends - now());
            std::abs(x - lineX()) > 3 && x < lane.right() - 1)
            painter.fillRect(QRectF(x - 1, lane.top(), 2, lane.height()), theme.ink);

    if (lane.height() < 3)
        return;
    const QStringList captions = captionsOf(occupant);
    tips.add(lane, tr("%1: %2%3.\nClick to see what happened")
                       .arg(toQt(results().graph.traffics[occupant.traffic]), captions[0],
                            leaked ? "" : ", " + durationText(length)));
    if (lane.height() < painter.fontMetrics().height() - 2)
        return;
    // Words keep to one side of the wall.
    QRectF inside = bar.adjusted(4, 0, -3, 0);
    if (const double wall = lineX(); limit() != never && wall < inside.right())
        inside = wall > inside.center().x() ? inside.adjusted(0, 0, wall - 4 - inside.right(), 0)
                                            : inside.adjusted(wall + 5 - inside.left(), 0, 0, 0);
    // A bar that has run off the scale says how long it really is.
    QStringList offScale;
    if (const QString age = durationText(roundedDuration(length, 2)); !leaked && length > scaleEnd_)
        offScale = {tr("%1, %2 →").arg(captions.back(), age), age + " →"};
    const bool written =
        writeFitted(painter, inside, Qt::AlignLeft, offScale + captions + QStringList{""}, Theme::inkOn(colour))
            .width() > 0;
    const bool unusual = occupant.state == Occupant::State::Pausing || (waiting && occupant.wait.retry > 0);
    const double beyond = std::max(bar.right(), limit() == never ? 0 : lineX()) + 5;
    if (!written && unusual)
        writeFitted(painter, {QPointF(beyond, lane.top()), lane.bottomRight()}, Qt::AlignLeft, {captions.back(), ""},
                    theme.faint);
}

void PoolPicture::paintThreads(QPainter& painter, const Theme& theme, const Layout& at) {
    const ThreadLanes::Shape shape = laneShape(at);
    const Track along = track();
    const std::vector<const Occupant*> lanes =
        lanes_.assign(pool(), shape, [this](const Occupant& occupant) { return lengthOf(occupant); });
    const double groupPitch = (at.lanes.height() + groupGap) / static_cast<double>(shape.groups);
    const double pitch = std::min(1.9 * at.line, (groupPitch - groupGap) / static_cast<double>(shape.lanesPerGroup));
    const double gap = pitch >= 12 ? 3 : pitch >= 4 ? 1 : 0;
    const auto boxOf = [&](std::size_t group, std::size_t first, std::size_t count) {
        const double top =
            at.lanes.top() + static_cast<double>(group) * groupPitch + static_cast<double>(first) * pitch;
        return QRectF(QPointF(at.lanes.left(), std::round(top)),
                      QPointF(at.lanes.right(), std::round(top + static_cast<double>(count) * pitch) - gap));
    };
    painter.setFont(fontFor(0.82));
    for (std::size_t group = 0; group < shape.groups; ++group) {
        const bool drawnApart = gap > 0 && service().threads != unlimited;
        if (!drawnApart)
            painter.fillRect(boxOf(group, 0, shape.lanesPerGroup), theme.paper);
        for (std::size_t lane = 0; lane < shape.lanesPerGroup; ++lane) {
            const QRectF box = boxOf(group, lane, 1);
            if (drawnApart)
                painter.fillRect(box, theme.paper);
            if (const Occupant* occupant = lanes[group * shape.lanesPerGroup + lane])
                paintBar(painter, theme, box, *occupant, along);
        }
        if (shape.groups > 1) {
            const QRectF all = boxOf(group, 0, shape.lanesPerGroup);
            painter.fillRect(QRectF(all.left() - 4, all.top(), 2, all.height()), theme.faint);
            if (limit() != never || !isMovable())
                writeFitted(painter, {all.right() + 1, all.top(), 16, all.height()}, Qt::AlignHCenter,
                            {QString::number(group + 1)}, theme.faint);
            tips.add(all, tr("Replica %1 of %2").arg(group + 1).arg(shape.groups));
        }
    }
    if (shape.walledLanes > 0) {
        const QRectF frame = boxOf(0, 0, shape.walledLanes).adjusted(-2, -1, 1, 1);
        painter.setPen(QPen(theme.ink, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(frame);
        if (const double clear = limit() == never ? frame.center().x() : lineX();
            pitch >= painter.fontMetrics().height() - 2)
            writeFitted(painter, {QPointF(clear + 6, frame.top()), QPointF(frame.right() - 4, frame.top() + pitch)},
                        Qt::AlignRight, {tr("bulkhead"), ""}, theme.ink);
        tips.add(frame, tr("A bulkhead: the most threads that may wait on %1.")
                            .arg(toQt(results().graph.links[*shape.walledLink].callee)));
    }
}

} // namespace lab
