#include "ui/map/map_scene.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/map/map_layout.h"

#include <QLineF>

namespace lab {

namespace {

constexpr double labelWidth = 100;

void curveTo(QPolygonF& path, QPointF to) {
    constexpr int steps = 10;
    const QPointF from = path.back();
    const QPointF pull(to.x() > from.x() ? (to.x() - from.x()) * 0.45 : 60, 0);
    for (int step = 1; step <= steps; ++step) {
        const double along = static_cast<double>(step) / steps;
        const double rest = 1 - along;
        path << rest * rest * rest * from + 3 * rest * rest * along * (from + pull) +
                    3 * rest * along * along * (to - pull) + along * along * along * to;
    }
}

double distanceTo(const QLineF& piece, QPointF point) {
    const QPointF way = piece.p2() - piece.p1();
    const double along = QPointF::dotProduct(point - piece.p1(), way) / std::max(1e-9, QPointF::dotProduct(way, way));
    return QLineF(point, piece.pointAt(std::clamp(along, 0.0, 1.0))).length();
}

bool crosses(const QPolygonF& path, const QRectF& box) {
    for (qsizetype point = 1; point < path.size(); ++point)
        if (QRectF(path[point - 1], path[point]).normalized().adjusted(-0.5, -0.5, 0.5, 0.5).intersects(box))
            return true;
    return false;
}

} // namespace

QStringList limitsOn(const System& system, const Link& link) {
    const CallPolicy policy = system.withHosts(link);
    const auto traffic = system.traffics.find(link.caller);
    QStringList lines;
    for (const auto& [text, limit] :
         {std::pair(QObject::tr("deadline %1"), traffic == system.traffics.end() ? never : traffic->second.deadline),
          {QObject::tr("read %1"), policy.readTimeout},
          {QObject::tr("total %1"), policy.totalTimeout},
          {QObject::tr("connect %1"), policy.connectTimeout},
          {QObject::tr("acquire %1"), policy.connections == unlimited ? never : policy.acquireTimeout}})
        if (limit != never)
            lines << text.arg(durationText(limit));
    if (policy.deferred || policy.retries > 0)
        lines << (policy.deferred ? QObject::tr("deferred") : QObject::tr("retries: %1").arg(policy.retries));
    if (policy.connections != unlimited)
        lines << (system.hostsOf(link) == link ? QObject::tr("pool of %1") : QObject::tr("shared pool of %1"))
                     .arg(policy.connections);
    if (policy.share < 1)
        lines << QObject::tr("%1 % call it").arg(toQt(formatPercent(100 * policy.share)));
    if (!policy.fallbackTo.empty())
        lines << QObject::tr("else %1").arg(toQt(policy.fallbackTo));
    return lines;
}

QPointF MapScene::Edge::at(double along) const {
    double left = 0;
    for (qsizetype point = 1; point < path.size(); ++point)
        left += along * QLineF(path[point - 1], path[point]).length();
    for (qsizetype point = 1; point < path.size(); ++point) {
        const QLineF piece(path[point - 1], path[point]);
        if (left < piece.length())
            return piece.pointAt(left / piece.length());
        left -= piece.length();
    }
    return path.back();
}

void MapScene::arrange(const Scenario& scenario, const View& view) {
    constexpr std::size_t mostMarkedUnprotected = 20;
    Graph graph(scenario);
    const System after = scenario.finalAfter();
    std::vector<int> lines;
    for (const Link& link : graph.links) {
        const bool saysNoTimeout =
            graph.links.size() <= mostMarkedUnprotected && scenario.system.services.contains(link.caller);
        const auto linesIn = [&](const System& system) {
            return limitsOn(system, link).size() + (saysNoTimeout && system.policy(link).limit() == never ? 1 : 0);
        };
        lines.push_back(static_cast<int>(
            std::max({linesIn(scenario.system), linesIn(after), qsizetype{after.policy(link).hasBreaker() ? 1 : 0}})));
    }
    if (graph == graph_ && view.positions == placedByHand_ && lines == labelLines_)
        return;
    if (graph != graph_) {
        // A host is laid out as if its parts called it, unless it makes calls, which could close a circle.
        Graph tied = graph;
        for (const auto& [part, host] : graph.hostsOfParts)
            if (std::ranges::count(graph.links, host, &Link::caller) == 0 && !graph.hasLink({part, host}))
                tied.links.push_back({part, host});
        automatic_ = MapLayout(tied);
    }
    graph_ = std::move(graph);
    placedByHand_ = view.positions;
    labelLines_ = std::move(lines);

    nodes_.clear();
    for (const bool byHand : {true, false})
        for (auto [name, box] : automatic_.boxes) {
            if (view.positions.contains(name) != byHand)
                continue;
            if (byHand)
                box.moveCenter({view.positions.at(name).first, view.positions.at(name).second});
            const auto overlaps = [&, &moved = box](const auto& other) {
                return other.second.box.adjusted(-2, -2, 2, 2).intersects(moved);
            };
            while (!view.positions.empty() && std::ranges::any_of(nodes_, overlaps))
                box.translate(0, box.height() / 2 + 9);
            nodes_[name] = {{scenario.system.traffics.contains(name) ? Section::Traffic : Section::Service, name}, box};
        }
    joinNodes();
    placeLabels();
}

void MapScene::moveNode(const std::string& name, QPointF centre) {
    if (const auto found = nodes_.find(name); found != nodes_.end())
        found->second.box.moveCenter(centre);
    labelLines_.clear(); // So that the next arrange() starts afresh.
    joinNodes();
}

/// Arrows bunch where they fan out or in. So one with a label runs straight at the end that it has to itself.
void MapScene::joinNodes() {
    edges_.clear();
    std::map<std::string, int> arrowsIn;
    std::map<std::string, int> arrowsOut;
    for (const Link& link : graph_.links) {
        ++arrowsIn[link.callee];
        ++arrowsOut[link.caller];
    }
    for (std::size_t index = 0; const Link& link : graph_.links) {
        const QRectF& callee = nodes_.at(link.callee).box;
        const QPointF start = nodes_.at(link.caller).handle();
        const QPointF end(callee.left(), callee.center().y());
        const QPointF straight(labelWidth + 2, 0);
        const bool roomy =
            labelLines_[index] > 0 && automatic_.lanes[index].empty() && end.x() - start.x() >= labelWidth + 16;
        const bool ownsEnd = roomy && arrowsIn[link.callee] == 1;
        const bool ownsStart = roomy && !ownsEnd && arrowsOut[link.caller] == 1;
        QPolygonF path{start};
        if (ownsStart)
            path << start + straight;
        for (const QLineF& lane : automatic_.lanes[index++])
            // A lane is of no use to a call whose ends have been moved past it.
            if (lane.x1() > path.back().x() && lane.x2() < callee.left()) {
                curveTo(path, lane.p1());
                path << lane.p2();
            }
        curveTo(path, ownsEnd ? end - straight : end);
        if (ownsEnd)
            path << end;
        edges_.push_back({link, path, {}, ownsEnd ? end - straight / 2 : ownsStart ? start + straight / 2 : QPointF()});
    }
}

/// A label sits on its own call if nothing else is there. Failing that it stands a little apart, tied to it by a line.
void MapScene::placeLabels() {
    constexpr std::size_t mostLinks = 200;
    if (edges_.size() > mostLinks)
        return;
    for (std::size_t index = 0; index < edges_.size(); ++index) {
        Edge& edge = edges_[index];
        if (labelLines_[index] == 0)
            continue;
        const QSizeF size(labelWidth, 13.0 * labelLines_[index] + 2);
        const auto isFree = [&](const QRectF& box) {
            return std::ranges::none_of(
                       nodes_,
                       [&](const auto& entry) { return entry.second.box.adjusted(-1, -1, 1, 1).intersects(box); }) &&
                   std::ranges::none_of(edges_, [&](const Edge& other) {
                       return &other != &edge && (other.label.intersects(box) || crosses(other.path, box));
                   });
        };
        // A label's line to its arrow must cross no other arrow, or it would be taken for that one's.
        const auto leadsClearly = [&](QPointF from, QPointF to) {
            const QRectF leader = QRectF(from, to).normalized().adjusted(-1, -1, 1, 1);
            return std::ranges::none_of(edges_, [&](const Edge& other) {
                return &other != &edge && (other.label.intersects(leader) || crosses(other.path, leader));
            });
        };
        std::vector<std::pair<QPointF, double>> tries;
        if (!edge.anchor.isNull())
            tries = {{edge.anchor, -size.height() / 2 - 4}, {edge.anchor, 0}};
        for (int aside = 0; aside < 15; ++aside)
            for (const double along : {0.5, 0.6, 0.4, 0.72, 0.28, 0.85, 0.15})
                tries.emplace_back(edge.at(along),
                                   aside == 0 ? 0 : (aside % 2 == 0 ? 1 : -1) * (size.height() / 2 + 5.0 * aside));
        for (const auto& [anchor, offset] : tries) {
            QRectF box(QPointF(), size);
            box.moveCenter(anchor + QPointF(0, offset));
            if (isFree(box) && leadsClearly(anchor, box.center())) {
                edge.label = box;
                edge.anchor = anchor;
                break;
            }
        }
    }
}

QRectF MapScene::bounds() const {
    QRectF all;
    for (const auto& entry : nodes_)
        all |= entry.second.box;
    for (const Edge& each : edges_)
        all |= each.label | each.path.boundingRect();
    return all.adjusted(-10, -8, 10, 8);
}

const MapScene::Node* MapScene::node(const std::string& name) const {
    const auto found = nodes_.find(name);
    return found == nodes_.end() ? nullptr : &found->second;
}

const MapScene::Edge* MapScene::edge(const Link& link) const {
    return graph_.hasLink(link) ? &edges_[graph_.linkIndex(link)] : nullptr;
}

const MapScene::Node* MapScene::nodeAt(QPointF point, double slack) const {
    for (const auto& entry : nodes_)
        if (entry.second.box.adjusted(-slack, -slack, slack, slack).contains(point))
            return &entry.second;
    return nullptr;
}

Selection MapScene::thingAt(QPointF point, double slack) const {
    if (const Node* found = nodeAt(point, 0))
        return found->thing;
    Selection nearest;
    for (const Edge& each : edges_)
        if (each.label.contains(point))
            nearest = {Section::Call, each.link.caller, each.link.callee};
    for (const Edge& each : edges_)
        for (qsizetype end = 1; end < each.path.size(); ++end)
            if (const double distance = distanceTo({each.path[end - 1], each.path[end]}, point); distance < slack) {
                slack = distance;
                nearest = {Section::Call, each.link.caller, each.link.callee};
            }
    return nearest;
}

std::optional<QPointF> MapScene::placeOf(const Selection& thing) const {
    if (const Edge* call = thing.section == Section::Call ? edge({thing.name, thing.other}) : nullptr)
        return call->at(0.6);
    const Node* found = node(thing.name);
    return found && found->thing == thing ? std::optional(found->box.center()) : std::nullopt;
}

Selection MapScene::neighbourOf(const Selection& thing, QPointF direction) const {
    const std::optional<QPointF> from = placeOf(thing);
    if (!from)
        return {Section::Traffic, graph_.traffics.front()};
    Selection nearest = thing;
    double least = noNumber;
    const auto consider = [&](const Selection& other) {
        const QPointF way = placeOf(other).value_or(*from) - *from;
        const double ahead = QPointF::dotProduct(way, direction);
        const double aside = std::abs(QPointF::dotProduct(way, direction.transposed()));
        if (const double distance = ahead + 2 * aside; ahead > 1 && distance < least) {
            least = distance;
            nearest = other;
        }
    };
    for (const auto& entry : nodes_)
        consider(entry.second.thing);
    for (const Edge& each : edges_)
        consider({Section::Call, each.link.caller, each.link.callee});
    return nearest;
}

} // namespace lab
