// Either side of the pool: the traffic that comes to it, and the services that it calls.

#include "core/analysis/plain_words.h"
#include "ui/document/qt_text.h"
#include "ui/figures/pool_picture.h"
#include "ui/style/fitted_text.h"

#include <cmath>

namespace lab {
namespace {

/// Calls `visit` with how far each of these times lies from `now`, in units of `reach`: from -1 to 1.
template <class Visit>
void forEachNear(const std::vector<Time>& byBeat, Time beat, Time now, Time reach, Visit visit) {
    for (Time index = std::max<Time>(0, (now - reach) / beat);
         index <= (now + reach) / beat && index < std::ssize(byBeat); ++index)
        if (const Time time = byBeat[static_cast<std::size_t>(index)]; time != never && std::abs(time - now) < reach)
            visit(inSeconds(time - now) / inSeconds(reach));
}

/// The traffics that need a dependency, the longest way first.
QStringList waysToName(const QStringList& users, std::size_t visitors) {
    return {PoolPicture::tr("for %1").arg(users.join(", ")),
            std::cmp_equal(users.size(), visitors) ? PoolPicture::tr("for all")
            : users.size() == 1                    ? users[0]
                                                   : PoolPicture::tr("for %1 kinds").arg(users.size()),
            ""};
}

} // namespace

void PoolPicture::paintVisitors(QPainter& painter, const Theme& theme, const Layout& at) const {
    const Graph& graph = results().graph;
    std::vector<Surroundings::Visitor> visitors = results().surroundings.visitors;
    const double room =
        at.pool.bottom() - at.pool.top() - (results().surroundings.callers.empty() ? 1.2 : 2.0) * at.line;
    const auto fitting = static_cast<std::size_t>(std::max(2.0, room / (1.25 * at.line)));
    const std::size_t leftOut = visitors.size() > fitting ? visitors.size() - fitting + 1 : 0;
    if (leftOut > 0)
        std::ranges::stable_partition(visitors,
                                      [&](const auto& visitor) { return visitor.traffic == results().focus.traffic; });
    visitors.resize(visitors.size() - leftOut);

    const auto rows = static_cast<double>(visitors.size() + (leftOut > 0 ? 1 : 0));
    const double pitch = std::min(3.4 * at.line, room / std::max(1.0, rows));
    const bool roomy = pitch >= 2.6 * at.line;
    const Time reach = 4 * series().beat;
    const double size = (roomy ? 1.9 : 1.3) * at.line / 16;
    double top = at.pool.top() + (room - rows * pitch) / 2 + (roomy ? 0.4 * at.line : 0);
    for (const Surroundings::Visitor& visitor : visitors) {
        const QColor colour = theme.traffic(visitor.traffic);
        const double y = top + (roomy ? 1.55 : 1.08) * at.line;
        const QPointF from(at.visitors.left() + 4, y);
        const QPointF door(at.pool.left() - 2, y);
        painter.setFont(fontFor(roomy ? 0.95 : 0.82, visitor.traffic == results().focus.traffic));
        writeFitted(painter, {at.visitors.left(), top, at.visitors.width() - 2, at.line}, Qt::AlignLeft,
                    {toQt(graph.traffics[visitor.traffic])}, theme.ink);
        painter.fillRect(QRectF(from.x() - 4, y - 1, door.x() - from.x() + 6, 2), Theme::mix(colour, theme.paper, 0.6));
        const Arrivals& arrivals = series().arrivals[visitor.traffic];
        const auto approach = [&](double ahead) {
            if (ahead >= 0)
                drawMarker(painter, door + (from - door) * ahead, colour, visitor.traffic, Outcome::Served, size);
        };
        forEachNear(arrivals.admitted, series().beat, moment_->time, reach, approach);
        forEachNear(arrivals.turnedAway, series().beat, moment_->time, reach, [&](double ahead) {
            approach(ahead);
            // It bounces off the pool, and falls.
            if (ahead < 0)
                drawMarker(painter,
                           door + QPointF(-4 + 1.6 * at.line * ahead, (roomy ? 0.4 - 0.9 * ahead : 0) * at.line),
                           theme.bad, visitor.traffic, Outcome::Timeout, 0.75 * size);
        });
        top += pitch;
    }
    painter.setFont(fontFor(0.82));
    if (leftOut > 0)
        writeFitted(painter, {at.visitors.left(), top, at.visitors.width() - 2, at.line}, Qt::AlignLeft,
                    {tr("%1 more").arg(leftOut)}, theme.faint);

    const QStringList callers = toQt(results().surroundings.callers);
    if (!callers.isEmpty())
        writeFitted(painter, {at.visitors.left(), at.pool.bottom() - at.line, at.visitors.width() - 2, at.line},
                    Qt::AlignLeft,
                    {tr("via %1").arg(callers.join(", ")),
                     callers.size() > 1 ? tr("via %1 callers").arg(callers.size()) : callers[0], ""},
                    theme.faint);
}

/// What to say under its name, and whether that is trouble.
std::pair<QStringList, bool> PoolPicture::stateOf(const Surroundings::Dependency& dependency) const {
    const Link& link = results().graph.links[dependency.link];
    const CallPolicy& policy = system().policy(link);
    const Snapshot& snapshot = moment_->of(side_).snapshot;
    const auto makesIt = [&](std::size_t traffic) {
        return std::ranges::count(calleesOf(system(), results().graph.traffics[traffic], link.caller), link.callee) > 0;
    };
    if (snapshot.inFlight[dependency.link] == 0 && std::ranges::none_of(dependency.traffics, makesIt))
        return {{tr("not called here"), tr("unused")}, false};
    if (const BreakerState breaker = snapshot.breakers[dependency.link]; breaker != BreakerState::Closed)
        return {{breaker == BreakerState::Open ? tr("breaker open") : tr("probing")}, true};
    if (const std::int64_t out = snapshot.replicasOut[dependency.link]; out > 0)
        return {{tr("%1 of %2 replicas out").arg(out).arg(system().host(link.callee).replicas), tr("%1 out").arg(out)},
                true};
    for (const std::string& name : moment_->secrets.incidents ? std::vector<std::string>() : dependency.incidents)
        if (const Incident& incident = system().incidents.at(name);
            incident.window().contains(moment_->time) && incident.kind != IncidentKind::Flush)
            return {
                system().isHitWith(link.callee, incident.service) && incident.replica != unlimited
                    ? QStringList{tr("replica %1 %2").arg(incident.replica).arg(toQt(symptomOf(incident))),
                                  tr("replica %1 is ill").arg(incident.replica), tr("replica %1").arg(incident.replica)}
                : system().isHitWith(link.callee, incident.service)
                    ? QStringList{toQt(symptomOf(incident)), toQt(symptomOf(incident)).remove("is ").section(' ', 0, 0)}
                    : QStringList{tr("needs %1").arg(toQt(incident.service)), tr("trouble below")},
                true};
    const std::int64_t inFlight = snapshot.inFlight[dependency.link];
    if (isOnlyAFallback(system(), link))
        return {{tr("fallback: %1 open").arg(inFlight), tr("fallback")}, false};
    if (policy.deferred)
        return {{tr("deferred")}, false};
    if (policy.bulkhead != unlimited)
        return {{tr("bulkhead: %1 of %2").arg(inFlight).arg(policy.bulkhead),
                 tr("%1 of %2").arg(inFlight).arg(policy.bulkhead)},
                inFlight >= policy.bulkhead};
    if (const std::optional<ConnectionUse> use = connectionUseOf(snapshot, results().graph, system(), link))
        return {{tr("%1 of %2 connections").arg(use->inUse).arg(use->size),
                 tr("%1/%2 connections").arg(use->inUse).arg(use->size),
                 tr("pool: %1 of %2").arg(use->inUse).arg(use->size), tr("%1 of %2").arg(use->inUse).arg(use->size)},
                use->waiting > 0};
    if (system().hostOf(link.callee) == results().pool())
        return {{tr("uses these threads"), tr("same threads")}, pool().waiting > 0};
    const Service& callee = system().services.at(link.callee);
    const bool isLeaf = std::ranges::count(results().graph.links, link.callee, &Link::caller) == 0;
    const QString usual = durationText(callee.latency.typical());
    return {isLeaf ? QStringList{tr("usually %1").arg(usual), usual}
                   : QStringList{tr("calls open: %1").arg(inFlight), tr("%1 open").arg(inFlight)},
            false};
}

void PoolPicture::paintDependencies(QPainter& painter, const Theme& theme, const Layout& at) {
    std::vector<const Surroundings::Dependency*> shown;
    for (const Surroundings::Dependency& dependency : results().surroundings.dependencies)
        shown.push_back(&dependency);
    const auto fitting = static_cast<std::size_t>(std::max(2.0, at.dependencies.height() / (2.2 * at.line)));
    const std::size_t leftOut = shown.size() > fitting ? shown.size() - fitting + 1 : 0;
    if (leftOut > 0)
        std::ranges::stable_sort(shown, {}, [&](const auto* dependency) {
            return std::pair(dependency->link != wallLink(), dependency->incidents.empty());
        });
    shown.resize(shown.size() - leftOut);

    const auto rows = static_cast<double>(shown.size() + (leftOut > 0 ? 1 : 0));
    const double pitch = std::min(4.4 * at.line, at.dependencies.height() / std::max(1.0, rows));
    const bool roomy = pitch >= 3.5 * at.line;
    const double stem = std::round(0.9 * at.line);
    double top = at.dependencies.top() + (at.dependencies.height() - rows * pitch) / 2;
    for (const Surroundings::Dependency* dependency : shown) {
        const Link& link = results().graph.links[dependency->link];
        const auto [state, troubled] = stateOf(*dependency);
        const double height = std::round(std::min(pitch - 3, (roomy ? 3.3 : 2.3) * at.line));
        const QRectF box(at.dependencies.left() + stem, std::round(top + (pitch - height) / 2),
                         at.dependencies.width() - stem, height);
        const bool cut = moment_->of(side_).snapshot.breakers[dependency->link] == BreakerState::Open;
        const double share = static_cast<double>(moment_->of(side_).snapshot.inFlight[dependency->link]) /
                             static_cast<double>(std::max<std::int64_t>(4, pool().busy));
        const double thickness = std::round(2 + 5 * std::min(1.0, share));
        if (cut)
            drawMarker(painter, {box.left() - stem / 2, box.center().y()}, theme.bad, 0, Outcome::Timeout, 1.8);
        else
            painter.fillRect(QRectF(box.left() - stem, box.center().y() - thickness / 2, stem, thickness),
                             troubled ? theme.bad : theme.grid);
        painter.setRenderHint(QPainter::Antialiasing);
        // The wall's own dependency is ringed in the wall's colour.
        painter.setPen(dependency->link == wallLink() && isMovable() && shown.size() > 1
                           ? QPen(theme.accent, 2)
                           : QPen(troubled ? theme.bad : Theme::mix(theme.ink, theme.paper, 0.72)));
        painter.setBrush(troubled ? theme.incident : theme.paper);
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        painter.setRenderHint(QPainter::Antialiasing, false);

        const double row = (box.height() - 4) / (roomy ? 3 : 2);
        const QRectF text(box.left() + 3, box.top() + 2, box.width() - 6, row);
        const QString name = toQt(link.callee);
        painter.setFont(fontFor(0.92, true));
        if (painter.fontMetrics().horizontalAdvance(name) > text.width())
            painter.setFont(fontFor(0.8));
        writeFitted(painter, text, Qt::AlignHCenter, {name}, theme.ink);
        painter.setFont(fontFor(0.82));
        writeFitted(painter, text.translated(0, row), Qt::AlignHCenter, state + QStringList{""},
                    troubled ? theme.bad : theme.faint);
        QStringList users;
        for (const std::size_t traffic : dependency->traffics)
            users << toQt(results().graph.traffics[traffic]);
        if (roomy)
            writeFitted(painter, text.translated(0, 2 * row), Qt::AlignHCenter,
                        waysToName(users, results().surroundings.visitors.size()), theme.faint);
        dependencyBoxes_.emplace_back(box, dependency->link);
        tips.add(box, tr("%1 calls %2 for %3.\nClick to make its timeout the wall.")
                          .arg(toQt(link.caller), name, users.join(", ")));
        top += pitch;
    }
    if (leftOut > 0)
        writeFitted(painter, {at.dependencies.left() + stem, top, at.dependencies.width() - stem, pitch},
                    Qt::AlignHCenter, {tr("%1 more").arg(leftOut)}, theme.faint);
}

} // namespace lab
