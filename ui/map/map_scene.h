#pragma once

#include "ui/document/session.h"
#include "ui/map/map_layout.h"
#include "ui/style/theme.h"

#include <QPainterPath>
#include <QPolygonF>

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
        QPolygonF path;
        QRectF label{};   ///< Empty if it has nothing to say, or there is no room to say it.
        QPointF anchor{}; ///< The point of the path that the label belongs to.

        QPointF at(double along) const;
    };

    /// What to draw on the shapes.
    struct Showing {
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
    const std::map<std::string, Node>& nodes() const { return nodes_; }
    const std::vector<Edge>& edges() const { return edges_; }
    const Node* node(const std::string& name) const;
    const Edge* edge(const Link& link) const;
    const Node* nodeAt(QPointF point, double slack) const;
    Selection thingAt(QPointF point, double slack) const;
    std::optional<QPointF> placeOf(const Selection& thing) const;
    /// The nearest thing in a direction along an axis. From something that is not on the map, the first traffic.
    Selection neighbourOf(const Selection& thing, QPointF direction) const;

    /// Only what touches `area` is drawn.
    void paint(QPainter& painter, const Theme& theme, const Showing& moment, const QRectF& area) const;

private:
    void joinNodes();
    void placeLabels();

    Graph graph_;
    MapLayout automatic_;
    std::map<std::string, std::pair<double, double>> placedByHand_;
    std::vector<int> labelLines_; ///< By link.
    std::map<std::string, Node> nodes_;
    std::vector<Edge> edges_;
};

/// The limits on a call, one to a line.
QStringList limitsOn(const System& system, const Link& link);

} // namespace lab
