#pragma once

#include "core/engine/simulate.h"

namespace lab {

/// One user request and everything that it set off, in the order of the trace.
struct RequestTrace {
    RequestRecord request;
    std::map<std::int32_t, Span> spans; ///< By index in the trace, which is what `parent` names.
    std::vector<CallNote> notes;
};

std::optional<RequestTrace> findRequest(const Trace& trace, std::uint64_t key);
/// The request whose entry service took longest, which is the one worth a look. Limited to one traffic if given.
std::optional<std::uint64_t> slowestRequest(const Trace& trace, std::optional<std::size_t> traffic = {});
std::optional<std::uint64_t> firstRequestFrom(const Trace& trace, std::size_t traffic, Time from);

/// Times are from the request's arrival.
struct Waterfall {
    enum class Phase : std::uint8_t { Handshake, Queue, Work, Waiting, Backoff, Fallback };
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
