#include "core/analysis/plain_words.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"
#include "ui/map/map_scene.h"
#include "ui/style/fitted_text.h"

#include <QCoreApplication>
#include <QPainter>

namespace lab {
namespace {

class MapPainter {
    Q_DECLARE_TR_FUNCTIONS(MapPainter)

public:
    MapPainter(QPainter& painter, const Theme& theme, const MapScene::Showing& moment)
        : painter_(painter), theme_(theme), moment_(moment), graph_(moment.results.graph),
          system_(moment.results.of(moment.side).world().at(moment.time)),
          snapshot_(moment.results.snapshot(moment.side, moment.time)), detailed_(painter.transform().m11() > 0.45),
          inFlight_(graph_.links.size()) {

        small_.setPixelSize(11);
        for (const InFlight& attempt : snapshot_.attempts)
            inFlight_[attempt.link].push_back(&attempt);
        if (moment.selection.section == Section::Traffic && system_.traffics.contains(moment.selection.name))
            route_ = crossingsPerRequest(system_, moment.selection.name);
        painter.setRenderHint(QPainter::Antialiasing, detailed_);
    }

    void paintEdge(const MapScene::Edge& edge) {
        const bool known = graph_.hasLink(edge.link);
        const bool picked =
            moment_.selection == Selection{Section::Call, edge.link.caller, edge.link.callee} ||
            route_.contains(edge.link) ||
            (moment_.selection.section == Section::Service &&
             (moment_.selection.name == edge.link.caller || moment_.selection.name == edge.link.callee));
        const CallPolicy& policy = system_.policy(edge.link);
        const std::size_t index = known ? graph_.linkIndex(edge.link) : 0;
        const bool cut = known && snapshot_.breakers[index] != BreakerState::Closed;
        const bool clogged =
            known && isFull(edge.link.caller) && 2 * snapshot_.inFlight[index] >= poolOf(edge.link.caller).busy;
        const QColor colour = picked           ? theme_.accent
                              : clogged || cut ? theme_.bad
                                               : Theme::mix(theme_.ink, theme_.paper, 0.5);
        // A hairline is many times quicker to draw than any wider pen.
        painter_.setPen(QPen(colour, picked || clogged ? 2.5 : 0,
                             policy.deferred || cut                ? Qt::DashLine
                             : isOnlyAFallback(system_, edge.link) ? Qt::DashDotLine
                                                                   : Qt::SolidLine));
        painter_.drawPolyline(edge.path);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colour);
        const QPointF tip = edge.path.back();
        painter_.drawPolygon(QPolygonF({tip, tip + QPointF(-7, -3.5), tip + QPointF(-7, 3.5)}));
        if (known)
            paintAttempts(edge, inFlight_[index]);
    }

    void paintLabel(const MapScene::Edge& edge) {
        if (!detailed_ || !graph_.hasLink(edge.link))
            return;
        const BreakerState breaker = snapshot_.breakers[graph_.linkIndex(edge.link)];
        const std::int64_t replicasOut = snapshot_.replicasOut[graph_.linkIndex(edge.link)];
        QStringList lines = limitsOn(system_, edge.link);
        const bool unprotected =
            system_.services.contains(edge.link.caller) && system_.policy(edge.link).limit() == never;
        if (breaker != BreakerState::Closed)
            lines = {breaker == BreakerState::Open ? tr("breaker open") : tr("probing")};
        else if (replicasOut > 0)
            lines = {tr("replicas out: %1").arg(replicasOut)};
        else if (unprotected && 13.0 * static_cast<double>(lines.size()) < edge.label.height() - 13)
            lines.prepend(tr("no timeout"));
        if (const std::string& fallback = system_.policy(edge.link).fallbackTo;
            !fallback.empty() && breaker != BreakerState::Closed)
            lines << tr("else %1").arg(toQt(fallback));
        lines = lines.mid(0, static_cast<qsizetype>(edge.label.height() / 13));
        if (lines.isEmpty())
            return;
        painter_.setFont(small_);
        QRectF box(QPointF(),
                   QSizeF(std::min(edge.label.width(), QFontMetricsF(small_).size(0, lines.join('\n')).width() + 6),
                          13.0 * static_cast<double>(lines.size())));
        box.moveCenter(edge.label.center());
        painter_.setPen(QPen(theme_.faint, 0, Qt::DotLine));
        painter_.drawLine(edge.anchor, box.center());
        painter_.fillRect(box, theme_.paper);
        for (QRectF row(edge.label.left(), box.top(), edge.label.width(), 13); const QString& line : lines) {
            const bool harmful = breaker != BreakerState::Closed || replicasOut > 0 || line == tr("no timeout");
            writeFitted(painter_, row, Qt::AlignHCenter, {line, line.simplified().replace(" ms", "ms")},
                        harmful ? theme_.bad : theme_.ink);
            row.translate(0, 13);
        }
    }

    void paintNode(const MapScene::Node& node) {
        const std::string& name = node.thing.name;
        const bool traffic = node.thing.section == Section::Traffic;
        const bool known = traffic ? system_.traffics.contains(name) : system_.services.contains(name);
        const bool full = known && !traffic && isFull(name);
        const bool picked = moment_.selection == node.thing;
        const QString trouble = troubleAt(name);
        const double corner = !detailed_ ? 0 : traffic ? 14 : 5;
        const QColor border = traffic && known ? theme_.traffic(graph_.trafficIndex(name))
                              : full           ? theme_.bad
                                               : theme_.faint;
        painter_.setPen(QPen(picked ? theme_.accent : border, picked ? 3 : full || traffic ? 2 : 0));
        painter_.setBrush(trouble.isEmpty() ? Theme::mix(theme_.paper, theme_.ink, 0.04)
                                            : Theme::mix(theme_.incident, theme_.bad, 0.12));
        painter_.drawRoundedRect(node.box, corner, corner);
        const QRectF inside = node.box.adjusted(5, 2, -5, -3);
        if (known && !traffic && system_.hostOf(name) == name)
            paintPool(name, inside);
        if (moment_.editing) {
            painter_.setPen(QPen(theme_.paper, 0));
            painter_.setBrush(theme_.accent);
            painter_.drawEllipse(node.handle(), 7, 7);
        }
        if (painter_.transform().m11() < 0.25)
            return;
        const std::int64_t replicas = known && !traffic ? system_.services.at(name).replicas : 1;
        const Qt::Alignment alignment = traffic ? Qt::AlignHCenter : Qt::AlignLeft;
        const QRectF row(inside.left(), traffic ? inside.center().y() - 14 : inside.top(), inside.width(), 14);
        painter_.setFont(normal_);
        writeFitted(painter_, row, alignment,
                    {toQt(name) + (replicas > 1 ? QString(" ×%1").arg(replicas) : QString()), toQt(name)}, theme_.ink);
        if (!detailed_ || !known)
            return;
        const QStringList state = traffic ? paceOf(system_.traffics.at(name)) : loadOf(name);
        painter_.setFont(small_);
        writeFitted(
            painter_, row.translated(0, 14), alignment,
            (trouble.isEmpty() ? state : QStringList{trouble + ", " + state.back(), trouble, tr("⚠ incident")}) +
                QStringList{""},
            full || !trouble.isEmpty() ? theme_.bad : theme_.faint);
    }

private:
    const PoolSnapshot& poolOf(const std::string& service) const {
        return snapshot_.pools[graph_.serviceIndex(graph_.hostOf(service))];
    }

    std::int64_t capacityOf(const std::string& service) const {
        return times(system_.host(service).threads, system_.host(service).replicas);
    }

    bool isFull(const std::string& name) const {
        return system_.services.contains(name) && poolOf(name).busy >= capacityOf(name);
    }

    /// A dot moves along its edge for as long as the caller waits, so the slow ones pile up.
    void paintAttempts(const MapScene::Edge& edge, const std::vector<const InFlight*>& attempts) {
        const std::size_t stride = attempts.size() / 16 + 1;
        for (std::size_t index = 0; index < attempts.size(); index += stride) {
            const InFlight& attempt = *attempts[index];
            const double along =
                static_cast<double>(attempt.age) /
                static_cast<double>(attempt.lifetime == never ? attempt.age + second : attempt.lifetime);
            painter_.setBrush(theme_.traffic(attempt.traffic));
            painter_.drawEllipse(edge.at(0.08 + 0.8 * along), 3.5, 3.5);
        }
    }

    void paintPool(const std::string& name, const QRectF& inside) {
        const PoolSnapshot& pool = poolOf(name);
        const double thickness = inside.height() > 36 ? 9 : 4;
        const QRectF bar(inside.left(), inside.bottom() - thickness, inside.width(), thickness);
        const std::int64_t capacity = capacityOf(name);
        const auto places =
            static_cast<double>(std::max<std::int64_t>(pool.busy, capacity == unlimited ? 24 : capacity));
        if (capacity != unlimited)
            painter_.fillRect(bar, theme_.grid);
        std::map<int, double> held;
        for (const Occupant& occupant : pool.running)
            held[occupant.state == Occupant::State::Leaked ? -1 : occupant.traffic] +=
                bar.width() / places * static_cast<double>(pool.busy) / static_cast<double>(pool.running.size());
        double left = bar.left();
        for (const auto& [traffic, width] : held) {
            painter_.fillRect(QRectF(left, bar.top(), width, bar.height()),
                              traffic < 0 ? theme_.faint : theme_.traffic(static_cast<std::size_t>(traffic)));
            left += width;
        }
    }

    /// The longest first.
    QStringList loadOf(const std::string& name) const {
        if (const std::string& host = system_.hostOf(name); host != name)
            return {tr("part of %1").arg(toQt(host)), tr("in %1").arg(toQt(host))};
        const PoolSnapshot& pool = poolOf(name);
        const QString ofAll = tr("%1 of %2").arg(pool.busy).arg(capacityOf(name));
        QStringList texts = capacityOf(name) == unlimited ? QStringList{tr("%1 busy").arg(pool.busy)}
                            : isFull(name)                ? QStringList{tr("full: %1").arg(pool.busy)}
                                                          : QStringList{tr("%1 busy").arg(ofAll), ofAll};
        if (pool.waiting > 0)
            texts.prepend(tr("%1, %2 queued").arg(texts.back()).arg(pool.waiting));
        return texts;
    }

    static QStringList paceOf(const Traffic& traffic) {
        const QString rate = QString::number(traffic.requestRate(), 'g', traffic.requestRate() < 100 ? 2 : 6);
        return traffic.users != unlimited ? QStringList{tr("%1 users").arg(traffic.users)}
                                          : QStringList{tr("%1 a second").arg(rate), tr("%1/s").arg(rate)};
    }

    QString troubleAt(const std::string& name) const {
        for (const auto& [incidentName, incident] : system_.incidents) {
            const bool now = incident.window().contains(moment_.time);
            if (moment_.showsIncidents && now && system_.isHitWith(name, victimOf(incident)))
                return (incident.replica == unlimited ? QString("⚠ ") : QString("⚠ #%1 ").arg(incident.replica)) +
                       toQt(symptomOf(incident));
        }
        return {};
    }

    QPainter& painter_;
    const Theme& theme_;
    const MapScene::Showing& moment_;
    const Graph& graph_;
    System system_;
    Snapshot snapshot_;
    bool detailed_;
    std::vector<std::vector<const InFlight*>> inFlight_;
    std::map<Link, double> route_;
    QFont normal_ = mapNameFont();
    QFont small_;
};

} // namespace

void MapScene::paint(QPainter& painter, const Theme& theme, const Showing& moment, const QRectF& area) const {
    MapPainter map(painter, theme, moment);
    painter.setPen(QPen(Theme::mix(theme.paper, theme.ink, 0.09), 9, Qt::SolidLine, Qt::RoundCap));
    for (const auto& [part, host] : graph_.hostsOfParts)
        painter.drawLine(nodes_.at(part).box.center(), nodes_.at(host).box.center());
    for (const Edge& each : edges_)
        if (area.intersects(each.path.boundingRect().adjusted(-8, -8, 8, 8)))
            map.paintEdge(each);
    for (const Edge& each : edges_)
        if (area.intersects(each.label))
            map.paintLabel(each);
    for (const auto& entry : nodes_)
        if (area.intersects(entry.second.box.adjusted(-10, -20, 10, 10)))
            map.paintNode(entry.second);
}

} // namespace lab
