#include "ui/map/map_scene.h"

#include "ui/map/map_layout.h"

#include <QLineF>

namespace lab {

QPointF MapScene::Edge::at(double along) const {
    const QPointF pull(std::max(30.0, std::abs(to.x() - from.x()) * 0.4), 0);
    const double rest = 1 - along;
    return rest * rest * rest * from + 3 * rest * rest * along * (from + pull) +
           3 * rest * along * along * (to - pull) + along * along * along * to;
}

void MapScene::arrange(const Scenario& scenario, const View& view) {
    if (Graph graph(scenario); graph != graph_) {
        graph_ = std::move(graph);
        automatic_ = automaticLayout(graph_);
    }
    nodes_.clear();
    const auto place = [&](const std::string& name, QPointF centre) {
        const Section section = scenario.system.traffics.contains(name) ? Section::Traffic : Section::Service;
        nodes_[name] = {{section, name},
                        QRectF(centre - QPointF(nodeWidth, nodeHeight) / 2, QSizeF(nodeWidth, nodeHeight))};
    };
    for (const auto& [name, position] : view.positions)
        if (automatic_.contains(name))
            place(name, {position.first, position.second});
    const bool anyPlacedByHand = !nodes_.empty();
    for (const auto& [name, automatic] : automatic_) {
        if (nodes_.contains(name))
            continue;
        QPointF centre = automatic;
        const auto overlaps = [&](const auto& other) {
            return other.second.box.adjusted(-nodeWidth / 2, -nodeHeight / 2, nodeWidth / 2, nodeHeight / 2)
                .contains(centre);
        };
        while (anyPlacedByHand && std::ranges::any_of(nodes_, overlaps))
            centre.ry() += nodeHeight / 2 + 9;
        place(name, centre);
    }
    joinNodes();
}

void MapScene::moveNode(const std::string& name, QPointF centre) {
    if (const auto found = nodes_.find(name); found != nodes_.end())
        found->second.box.moveCenter(centre);
    joinNodes();
}

void MapScene::joinNodes() {
    edges_.clear();
    for (const Link& link : graph_.links) {
        const QRectF& callee = nodes_.at(link.callee).box;
        edges_.push_back({link, nodes_.at(link.caller).handle(), {callee.left(), callee.center().y()}});
    }
}

QRectF MapScene::bounds() const {
    QRectF all;
    for (const auto& entry : nodes_)
        all |= entry.second.box;
    return all.adjusted(-16, -18, 16, 12);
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
        if (QRectF(each.labelCentre() - QPointF(46, 14), QSizeF(92, 28)).contains(point))
            nearest = {Section::Call, each.link.caller, each.link.callee};
    for (const Edge& each : edges_)
        for (int step = 0; step <= 40; ++step)
            if (const double distance = QLineF(point, each.at(step / 40.0)).length(); distance < slack) {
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
