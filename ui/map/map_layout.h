#pragma once

#include "core/scenario/graph.h"

#include <QFont>
#include <QLineF>
#include <QRectF>

namespace lab {

inline constexpr double nodeWidth = 132;
inline constexpr double nodeHeight = 50;

/// Layers from left to right, with few crossings. A large graph gets smaller boxes and gaps, so that it can be read
/// whole.
struct MapLayout {
    MapLayout() = default;
    explicit MapLayout(const Graph& graph);

    std::map<std::string, QRectF> boxes;
    /// For each link, the lanes kept free for it in the layers that it passes. Calls to one service share a lane.
    std::vector<std::vector<QLineF>> lanes;
};

QFont mapNameFont();

} // namespace lab
