#pragma once

#include "core/scenario/graph.h"

#include <QPointF>

namespace lab {

inline constexpr double nodeWidth = 132;
inline constexpr double nodeHeight = 50;

/// The centre of each traffic and service: in layers from left to right, with few crossings.
std::map<std::string, QPointF> automaticLayout(const Graph& graph);

} // namespace lab
