#include "ui/charts/line_labels.h"

#include <algorithm>
#include <span>

namespace lab {
namespace {

constexpr int clearance = 3;

/// That is the better place, since timeouts are marked on the line itself.
bool eachFitsAboveItsLine(std::span<const LineLabel> labels, int height) {
    return std::ranges::adjacent_find(labels, [&](const LineLabel& upper, const LineLabel& lower) {
               return lower.line - upper.line < height + 2 * clearance;
           }) == labels.end();
}

/// Each as near the middle of its line as its neighbours allow: halfway between pushing all down and pushing all up.
std::vector<int> topsBesideLines(std::span<const LineLabel> labels, const QRect& area, int height) {
    const auto count = static_cast<int>(labels.size());
    std::vector<int> wanted;
    // Less the room that those above take, labels in order need only not fall.
    for (int index = 0; const LineLabel& label : labels)
        wanted.push_back(std::clamp(label.line - height / 2 - height * index++, area.top(),
                                    area.top() + area.height() - count * height));
    std::vector<int> tops;
    for (auto own = wanted.begin(); own != wanted.end(); ++own)
        tops.push_back((*std::max_element(wanted.begin(), own + 1) + *std::min_element(own, wanted.end())) / 2 +
                       height * static_cast<int>(tops.size()));
    return tops;
}

} // namespace

void placeLabels(std::vector<LineLabel>& labels, const QRect& area, int height) {
    const auto fitting = static_cast<std::size_t>(std::max(0, area.height() / height));
    const std::span shown = std::span(labels).first(std::min(labels.size(), fitting));
    if (shown.empty())
        return;
    const auto boxAt = [&](int top, int width) {
        return QRect(area.right() + 1 - std::min(width, area.width()), top, std::min(width, area.width()), height);
    };
    const int roomAbove = shown.front().line - clearance - area.top();
    if (eachFitsAboveItsLine(shown, height) && (roomAbove >= height || shown.size() == 1)) {
        for (LineLabel& label : shown)
            label.box = boxAt(std::max(area.top(), label.line - height - clearance), label.width);
        return;
    }
    const std::vector<int> tops = topsBesideLines(shown, area, height);
    const int width = std::ranges::max(shown, {}, &LineLabel::width).width;
    for (std::size_t index = 0; index < shown.size(); ++index) {
        shown[index].box = boxAt(tops[index], width);
        shown[index].isBeside = true;
    }
}

} // namespace lab
