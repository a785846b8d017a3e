#pragma once

#include "core/analysis/replay/request_finder.h"
#include "core/scenario/graph.h"

namespace lab {

/// Times are from the request's arrival.
struct Waterfall {
    enum class Phase : std::uint8_t { Handshake, Queue, Work, Waiting, Backoff, Fallback, Acquire, Resending };
    enum class Mark : std::uint8_t { Timer, Commit, Failure, Note };

    struct Bar {
        Phase phase;
        Time from;
        Time until; ///< Never, if it does not end.
        bool wasted;
    };
    struct Flag {
        Mark mark;
        Time at;
        std::string text;
    };
    struct Row {
        std::string label;
        int depth = 0;
        std::vector<Bar> bars{};
        std::vector<Flag> flags{};
    };

    std::vector<Row> rows;
    Time deadline = never;
    Time end = 0; ///< Of the last thing that ends.
    std::string sentence;
};

/// `callerOnly` leaves out whatever the callers could not have seen.
Waterfall waterfallOf(const RequestTrace& request, const World& world, const Graph& graph, bool callerOnly);

} // namespace lab
