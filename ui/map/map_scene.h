#pragma once

#include "ui/document/session.h"
#include "ui/style/theme.h"

#include <QPainterPath>

namespace lab {

/// The call graph as shapes: where each thing is, what is under a point, and how it all looks at one instant.
class MapScene {
public:
    struct Node {
        Selection thing;
        QRectF box;
        /// Where a new call is dragged from.
        QPointF handle() const { return {box.right(), box.center().y()}; }
    };
    struct Edge {
        Link link;
        QPointF from;
        QPointF to;
        QPointF at(double along) const;
        /// Beside the callee's end, on the side that the edge does not come from.
        QPointF labelCentre() const { return to + QPointF(-52, to.y() > from.y() + 1 ? 17 : -17); }
    };
    /// What to draw on the shapes.
    struct Moment {
        const Results& results;
        Side side;
        Time time;
        Selection selection;
        bool editing;
        bool showsIncidents;
    };

    void arrange(const Scenario& scenario, const View& view);
    void moveNode(const std::string& name, QPointF centre);

    QRectF bounds() const;
    const Node* node(const std::string& name) const;
    const Edge* edge(const Link& link) const;
    const Node* nodeAt(QPointF point, double slack) const;
    Selection thingAt(QPointF point, double slack) const;
    std::optional<QPointF> placeOf(const Selection& thing) const;
    /// The nearest thing in a direction along an axis. From something that is not on the map, the first traffic.
    Selection neighbourOf(const Selection& thing, QPointF direction) const;

    /// Only what touches `area` is drawn.
    void paint(QPainter& painter, const Theme& theme, const Moment& moment, const QRectF& area) const;

private:
    void joinNodes();

    Graph graph_;
    std::map<std::string, QPointF> automatic_;
    std::map<std::string, Node> nodes_;
    std::vector<Edge> edges_;
};

} // namespace lab
