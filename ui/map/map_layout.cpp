#include "ui/map/map_layout.h"

#include <igraph.h>

namespace lab {

std::map<std::string, QPointF> automaticLayout(const Graph& graph) {
    constexpr double layerGap = nodeWidth + 124;
    constexpr double rowGap = nodeHeight + 18;
    std::vector<std::string> names = graph.traffics;
    names.insert(names.end(), graph.services.begin(), graph.services.end());
    std::map<std::string, igraph_integer_t> numbers;
    for (const std::string& name : names)
        numbers.emplace(name, std::ssize(numbers));
    std::vector<igraph_integer_t> ends;
    for (const Link& link : graph.links)
        ends.insert(ends.end(), {numbers.at(link.caller), numbers.at(link.callee)});

    // Layers are given, as the longest way in from any traffic. Left to igraph they would take a linear program.
    std::vector<igraph_integer_t> layers(names.size(), 1);
    std::fill_n(layers.begin(), graph.traffics.size(), 0);
    for (bool moved = true; std::exchange(moved, false);)
        for (std::size_t end = 0; end < ends.size(); end += 2) {
            igraph_integer_t& layer = layers[static_cast<std::size_t>(ends[end + 1])];
            const igraph_integer_t least = layers[static_cast<std::size_t>(ends[end])] + 1;
            moved = moved || layer < least;
            layer = std::max(layer, least);
        }

    igraph_vector_int_t edgeEnds;
    igraph_vector_int_t nodeLayers;
    igraph_t network;
    igraph_matrix_t places;
    igraph_vector_int_init_array(&edgeEnds, ends.data(), std::ssize(ends));
    igraph_vector_int_init_array(&nodeLayers, layers.data(), std::ssize(layers));
    igraph_create(&network, &edgeEnds, std::ssize(names), IGRAPH_DIRECTED);
    igraph_matrix_init(&places, 0, 0);
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_layout_sugiyama(&network, &places, nullptr, &nodeLayers, 1, 1, 30, nullptr);
#else
    igraph_layout_sugiyama(&network, &places, nullptr, nullptr, &nodeLayers, 1, 1, 30, nullptr);
#endif
    std::map<std::string, QPointF> centres;
    for (const auto& [name, number] : numbers)
        centres[name] = {static_cast<double>(layers[static_cast<std::size_t>(number)]) * layerGap,
                         igraph_matrix_get(&places, number, 0) * rowGap};
    igraph_matrix_destroy(&places);
    igraph_destroy(&network);
    igraph_vector_int_destroy(&nodeLayers);
    igraph_vector_int_destroy(&edgeEnds);
    return centres;
}

} // namespace lab
