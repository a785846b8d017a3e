#include "ui/map/map_layout.h"

#include "ui/document/qt_text.h"

#include <QFontMetricsF>
#include <numeric>

namespace lab {
namespace {

/// The room that the map usually has. It is fixed, since places that users save are in the same units.
constexpr QSizeF usualRoom(970, 540);

/// A box, or a lane for calls that pass through a layer.
struct Place {
    std::size_t layer = 0;
    bool isLane = false;
    std::vector<std::size_t> left{};
    std::vector<std::size_t> right{};
    double y = 0;
};

/// Sugiyama's method: lanes make every call join neighbouring layers, and each layer is then ordered and spaced by
/// where its neighbours are.
class Layers {
public:
    explicit Layers(const Graph& graph) : names(graph.traffics) {
        names.insert(names.end(), graph.services.begin(), graph.services.end());
        std::map<std::string, std::size_t> numbers;
        for (const std::string& name : names)
            places.push_back({numbers.emplace(name, numbers.size()).first->second < graph.traffics.size() ? 0U : 1U});
        std::vector<std::pair<std::size_t, std::size_t>> ends;
        ends.reserve(graph.links.size());
        for (const Link& link : graph.links)
            ends.emplace_back(numbers.at(link.caller), numbers.at(link.callee));
        for (bool moved = true; std::exchange(moved, false);)
            for (const auto& [caller, callee] : ends)
                if (places[callee].layer <= places[caller].layer) {
                    places[callee].layer = places[caller].layer + 1;
                    moved = true;
                }
        for (const auto& [caller, callee] : ends)
            lanesOfLink.push_back(join(caller, callee));
        for (std::size_t place = 0; place < places.size(); ++place) {
            layers.resize(std::max(layers.size(), places[place].layer + 1));
            places[place].y = static_cast<double>(layers[places[place].layer].size());
            layers[places[place].layer].push_back(place);
        }
    }

    void arrange(double boxPitch, double lanePitch) {
        constexpr int sweeps = 13;
        for (int sweep = 0; sweep < sweeps; ++sweep)
            for (std::size_t step = 0; step < layers.size(); ++step) {
                const bool rightwards = sweep % 2 == 0;
                std::vector<std::size_t>& layer = layers[rightwards ? step : layers.size() - 1 - step];
                // The first sweeps untangle by one side at a time. The last ones settle between both.
                for (const std::size_t place : layer)
                    pull(places[place], rightwards || sweep > sweeps / 2, !rightwards || sweep > sweeps / 2);
                std::ranges::stable_sort(layer, {}, [&](std::size_t place) { return places[place].y; });
                space(layer, boxPitch, lanePitch);
            }
    }

    std::vector<std::string> names; ///< Of the first places.
    std::vector<Place> places;
    std::vector<std::vector<std::size_t>> layers;
    std::vector<std::vector<std::size_t>> lanesOfLink;

private:
    std::vector<std::size_t> join(std::size_t caller, std::size_t callee) {
        constexpr std::size_t mostLanes = 20'000;
        std::vector<std::size_t> lanes;
        const auto connect = [&](std::size_t from, std::size_t to) {
            if (std::ranges::count(places[from].right, to) > 0)
                return;
            places[from].right.push_back(to);
            places[to].left.push_back(from);
        };
        std::size_t from = caller;
        for (std::size_t layer = places[caller].layer + 1; layer < places[callee].layer && lanesUsed_ < mostLanes;
             ++layer, ++lanesUsed_) {
            const auto [lane, isNew] = laneTowards_.emplace(std::pair(callee, layer), places.size());
            if (isNew)
                places.push_back({layer, true});
            connect(from, lane->second);
            lanes.push_back(from = lane->second);
        }
        connect(from, callee);
        return lanes;
    }

    void pull(Place& place, bool byLeft, bool byRight) const {
        double sum = 0;
        double count = 0;
        for (const auto& [neighbours, counts] : {std::pair(&place.left, byLeft), {&place.right, byRight}})
            for (const std::size_t neighbour : *neighbours) {
                sum += counts ? places[neighbour].y : 0;
                count += counts ? 1 : 0;
            }
        place.y = count > 0 ? sum / count : place.y;
    }

    /// Moves them as little as will part them. Those that would touch are merged into runs, each at its mean wish.
    void space(const std::vector<std::size_t>& layer, double boxPitch, double lanePitch) {
        struct Stack {
            double wishes;
            std::size_t count;
            double mean() const { return wishes / static_cast<double>(count); }
        };
        std::vector<double> offsets;
        std::vector<Stack> stacks;
        double height = 0;
        for (const std::size_t place : layer) {
            const double pitch = places[place].isLane ? lanePitch : boxPitch;
            offsets.push_back(height + pitch / 2);
            height += pitch;
            stacks.push_back({places[place].y - offsets.back(), 1});
            while (stacks.size() > 1 && stacks.back().mean() < stacks[stacks.size() - 2].mean()) {
                const Stack last = stacks.back();
                stacks.pop_back();
                stacks.back() = {stacks.back().wishes + last.wishes, stacks.back().count + last.count};
            }
        }
        const double slack = std::max(0.0, usualRoom.height() - height);
        std::size_t index = 0;
        for (const Stack& stack : stacks)
            for (std::size_t member = 0; member < stack.count; ++member, ++index)
                places[layer[index]].y =
                    std::clamp(stack.mean(), -(height + slack) / 2, -(height - slack) / 2) + offsets[index];
    }

    std::map<std::pair<std::size_t, std::size_t>, std::size_t> laneTowards_;
    std::size_t lanesUsed_ = 0;
};

} // namespace

QFont mapNameFont() {
    QFont font;
    font.setPixelSize(12);
    font.setBold(true);
    return font;
}

MapLayout::MapLayout(const Graph& graph) {
    constexpr double roomyGap = 124;
    constexpr double lanePitch = 9;
    Layers layers(graph);
    const auto count = static_cast<double>(layers.layers.size());
    const double least = std::clamp((usualRoom.width() - (count - 1) * roomyGap) / count, 78.0, nodeWidth);
    const QFontMetricsF metrics(mapNameFont());
    std::vector<double> widths(layers.layers.size(), std::floor(least));
    std::vector<double> heights(layers.layers.size());
    for (std::size_t place = 0; place < layers.places.size(); ++place) {
        const Place& each = layers.places[place];
        heights[each.layer] += each.isLane ? lanePitch : nodeHeight + 18;
        if (!each.isLane)
            widths[each.layer] = std::max(widths[each.layer],
                                          std::min(170.0, metrics.horizontalAdvance(toQt(layers.names[place])) + 16));
    }
    const bool low = std::ranges::max(heights) > usualRoom.height();
    const double height = low ? 38 : nodeHeight;
    layers.arrange(height + (low ? 8 : 18), lanePitch);

    const double gap = std::clamp(
        (usualRoom.width() - std::reduce(widths.begin(), widths.end())) / std::max(1.0, count - 1), 30.0, roomyGap);
    std::vector<double> lefts{-widths[0] / 2};
    for (const double width : widths)
        lefts.push_back(lefts.back() + width + gap);
    for (std::size_t place = 0; place < layers.names.size(); ++place) {
        const Place& each = layers.places[place];
        boxes[layers.names[place]] = {lefts[each.layer], each.y - height / 2, widths[each.layer], height};
    }
    for (const std::vector<std::size_t>& passed : layers.lanesOfLink) {
        std::vector<QLineF>& ofLink = lanes.emplace_back();
        for (const std::size_t place : passed) {
            const Place& each = layers.places[place];
            ofLink.emplace_back(lefts[each.layer], each.y, lefts[each.layer] + widths[each.layer], each.y);
        }
    }
}

} // namespace lab
