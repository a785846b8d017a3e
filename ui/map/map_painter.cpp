#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"
#include "ui/map/map_scene.h"

#include <QCoreApplication>
#include <QPainter>

namespace lab {
namespace {

class MapPainter {
    Q_DECLARE_TR_FUNCTIONS(MapPainter)

public:
    MapPainter(QPainter& painter, const Theme& theme, const MapScene::Moment& moment)
        : painter_(painter), theme_(theme), moment_(moment), graph_(moment.results.graph),
          system_(moment.results.of(moment.side).world().at(moment.time)),
          snapshot_(moment.results.snapshot(moment.side, moment.time)), detailed_(painter.transform().m11() > 0.45),
          inFlight_(graph_.links.size()) {
        normal_.setPixelSize(13);
        normal_.setBold(true);
        small_.setPixelSize(11);
        for (const InFlight& attempt : snapshot_.attempts)
            inFlight_[attempt.link].push_back(&attempt);
        if (moment.selection.section == Section::Traffic && system_.traffics.contains(moment.selection.name))
            route_ = crossingsPerRequest(system_, moment.selection.name);
        painter.setRenderHint(QPainter::Antialiasing, detailed_);
    }

    void paintEdge(const MapScene::Edge& edge) {
        const bool known = graph_.hasLink(edge.link);
        const bool picked = moment_.selection == Selection{Section::Call, edge.link.caller, edge.link.callee} ||
                            route_.contains(edge.link);
        const CallPolicy& policy = system_.policy(edge.link);
        const std::size_t index = known ? graph_.linkIndex(edge.link) : 0;
        const bool cut = known && snapshot_.breakers[index] != BreakerState::Closed;
        const bool clogged =
            known && isFull(edge.link.caller) && 2 * snapshot_.inFlight[index] >= poolOf(edge.link.caller).busy;
        const QColor colour = picked           ? theme_.accent
                              : clogged || cut ? theme_.bad
                                               : Theme::mix(theme_.ink, theme_.paper, 0.5);
        QPolygonF curve;
        for (int step = 0; step <= 12; ++step)
            curve << edge.at(step / 12.0);
        // A hairline is many times quicker to draw than any wider pen.
        painter_.setPen(
            QPen(colour, picked || clogged ? 2.5 : 0, policy.deferred || cut ? Qt::DashLine : Qt::SolidLine));
        painter_.drawPolyline(curve);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(colour);
        painter_.drawPolygon(QPolygonF({edge.to, edge.to + QPointF(-8, -4), edge.to + QPointF(-8, 4)}));
        if (known)
            paintAttempts(edge, inFlight_[index]);
        if (!detailed_)
            return;
        const QString text =
            cut ? (snapshot_.breakers[index] == BreakerState::Open ? tr("breaker open") : tr("probing"))
                : limitsOf(edge.link);
        painter_.setFont(small_);
        QRectF box(QPointF(), QFontMetricsF(small_).size(0, text));
        box.moveCenter(edge.labelCentre());
        painter_.fillRect(box, theme_.paper);
        painter_.setPen(cut || text == tr("no timeout") ? theme_.bad : theme_.ink);
        painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }

    void paintNode(const MapScene::Node& node) {
        const std::string& name = node.thing.name;
        const bool traffic = node.thing.section == Section::Traffic;
        const bool known = traffic ? system_.traffics.contains(name) : system_.services.contains(name);
        const bool full = known && !traffic && isFull(name);
        const bool picked = moment_.selection == node.thing;
        const QString trouble = troubleAt(name);
        const double corner = !detailed_ ? 0 : traffic ? node.box.height() / 2 : 5;
        const QColor border = traffic && known ? theme_.traffic(graph_.trafficIndex(name))
                              : full           ? theme_.bad
                                               : theme_.faint;
        painter_.setPen(QPen(picked ? theme_.accent : border, picked ? 3 : full || traffic ? 2 : 0));
        painter_.setBrush(trouble.isEmpty() ? Theme::mix(theme_.paper, theme_.ink, 0.04)
                                            : Theme::mix(theme_.incident, theme_.bad, 0.12));
        painter_.drawRoundedRect(node.box, corner, corner);
        const QRectF inside = node.box.adjusted(7, 3, -7, -5);
        if (known && !traffic)
            paintPool(name, inside);
        if (moment_.editing) {
            painter_.setPen(QPen(theme_.paper, 0));
            painter_.setBrush(theme_.accent);
            painter_.drawEllipse(node.handle(), 7, 7);
        }
        if (painter_.transform().m11() < 0.25)
            return;
        const std::int64_t replicas = known && !traffic ? system_.services.at(name).replicas : 1;
        write(inside, traffic ? Qt::AlignHCenter | Qt::AlignTop : Qt::AlignTop,
              toQt(name) + (replicas > 1 ? QString(" ×%1").arg(replicas) : QString()), normal_, theme_.ink,
              traffic ? 3 : 0);
        if (!detailed_ || !known)
            return;
        write(inside, traffic ? Qt::AlignHCenter | Qt::AlignTop : Qt::AlignTop,
              traffic ? paceOf(system_.traffics.at(name)) : loadOf(name), small_, full ? theme_.bad : theme_.faint,
              traffic ? 21 : 16);
        write(node.box, Qt::AlignTop | Qt::AlignRight, trouble, small_, theme_.bad, -15);
    }

private:
    const PoolSnapshot& poolOf(const std::string& service) const {
        return snapshot_.pools[graph_.serviceIndex(service)];
    }

    std::int64_t capacityOf(const std::string& service) const {
        return times(system_.services.at(service).threads, system_.services.at(service).replicas);
    }

    bool isFull(const std::string& name) const {
        return system_.services.contains(name) && poolOf(name).busy >= capacityOf(name);
    }

    void write(const QRectF& box, Qt::Alignment alignment, const QString& text, const QFont& font, const QColor& colour,
               double down) {
        if (text.isEmpty())
            return;
        painter_.setFont(font);
        painter_.setPen(colour);
        painter_.drawText(box.translated(0, down), static_cast<int>(alignment),
                          painter_.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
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
        const QRectF bar(inside.left(), inside.bottom() - 9, inside.width(), 9);
        const std::int64_t capacity = capacityOf(name);
        const auto places =
            static_cast<double>(std::max<std::int64_t>(pool.busy, capacity == unlimited ? 24 : capacity));
        if (capacity != unlimited)
            painter_.fillRect(bar, theme_.grid);
        std::map<int, double> held;
        for (const Occupant& occupant : pool.running)
            held[occupant.leaked ? -1 : occupant.traffic] +=
                bar.width() / places * static_cast<double>(pool.busy) / static_cast<double>(pool.running.size());
        double left = bar.left();
        for (const auto& [traffic, width] : held) {
            painter_.fillRect(QRectF(left, bar.top(), width, bar.height()),
                              traffic < 0 ? theme_.faint : theme_.traffic(static_cast<std::size_t>(traffic)));
            left += width;
        }
    }

    QString loadOf(const std::string& name) const {
        const PoolSnapshot& pool = poolOf(name);
        const QString ofAll = tr("%1 of %2").arg(pool.busy).arg(capacityOf(name));
        const QString busy = capacityOf(name) == unlimited ? tr("%1 busy").arg(pool.busy)
                             : isFull(name)                ? tr("full: %1").arg(pool.busy)
                             : pool.queued.empty()         ? tr("%1 busy").arg(ofAll)
                                                           : ofAll;
        return pool.queued.empty() ? busy : tr("%1, %2 queued").arg(busy).arg(pool.waiting);
    }

    static QString paceOf(const Traffic& traffic) {
        return traffic.users != unlimited
                   ? tr("%1 users").arg(traffic.users)
                   : tr("%1 a second").arg(traffic.requestRate(), 0, 'g', traffic.requestRate() < 100 ? 2 : 6);
    }

    QString troubleAt(const std::string& name) const {
        for (const auto& [incidentName, incident] : system_.incidents) {
            const bool now = incident.window().contains(moment_.time);
            if (moment_.showsIncidents && now &&
                (incident.kind == IncidentKind::Surge ? incident.traffic : incident.service) == name)
                return "⚠ " + toQt(describeValue(*findSetting(Section::Incident, "kind"),
                                                 static_cast<std::int64_t>(incident.kind)));
        }
        return {};
    }

    QString limitsOf(const Link& link) const {
        const CallPolicy& policy = system_.policy(link);
        const auto traffic = system_.traffics.find(link.caller);
        QStringList lines;
        for (const auto& [text, limit] :
             {std::pair(tr("deadline %1"), traffic == system_.traffics.end() ? never : traffic->second.deadline),
              {tr("read %1"), policy.readTimeout},
              {tr("total %1"), policy.totalTimeout},
              {tr("connect %1"), policy.connectTimeout}})
            if (limit != never)
                lines << text.arg(durationText(limit));
        if (lines.empty() && traffic == system_.traffics.end())
            lines << tr("no timeout");
        if (policy.deferred || policy.retries > 0)
            lines << (policy.deferred ? tr("deferred") : tr("retries: %1").arg(policy.retries));
        return lines.join('\n');
    }

    QPainter& painter_;
    const Theme& theme_;
    const MapScene::Moment& moment_;
    const Graph& graph_;
    System system_;
    Snapshot snapshot_;
    bool detailed_;
    std::vector<std::vector<const InFlight*>> inFlight_;
    std::map<Link, double> route_;
    QFont normal_;
    QFont small_;
};

} // namespace

void MapScene::paint(QPainter& painter, const Theme& theme, const Moment& moment, const QRectF& area) const {
    MapPainter map(painter, theme, moment);
    for (const Edge& each : edges_)
        if (area.intersects(QRectF(each.from, each.to).normalized().adjusted(-40, -40, 40, 40)))
            map.paintEdge(each);
    for (const auto& entry : nodes_)
        if (area.intersects(entry.second.box.adjusted(-10, -20, 10, 10)))
            map.paintNode(entry.second);
}

} // namespace lab
