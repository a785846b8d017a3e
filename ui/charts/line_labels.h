#pragma once

#include <QRect>
#include <vector>

namespace lab {

/// A place for the label of a horizontal line.
struct LineLabel {
    int line; ///< The line's height on the chart.
    int width;
    QRect box{};           ///< Null if there is no room for it.
    bool isBeside = false; ///< It is at the end of its line, not above it, and may need a leader to it.
};

/// Places labels, given from the top line down, at the right of `area`. None overlaps another, and no line shows
/// through one. Where lines crowd, the labels form a column in the lines' order.
void placeLabels(std::vector<LineLabel>& labels, const QRect& area, int height);

} // namespace lab
