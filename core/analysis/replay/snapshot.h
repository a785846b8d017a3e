#pragma once

#include "core/analysis/replay/kept_trace.h"
#include "core/scenario/graph.h"

namespace lab {

/// A request at a service, at one instant.
struct Occupant {
    std::uint64_t key = 0;
    Time since = 0;
    std::uint16_t traffic = 0;
    std::uint16_t replica = 0;
    std::optional<std::size_t> waitsOn{}; ///< The link whose answer it needs.
    bool leaked = false;
    bool abandoned = false; ///< Its caller has left.
};

/// In a very large run the lists may hold only some of those counted.
struct PoolSnapshot {
    std::int64_t busy = 0;
    std::int64_t waiting = 0;
    std::vector<Occupant> running; ///< Oldest first.
    std::vector<Occupant> queued;
};

struct InFlight {
    std::size_t link = 0;
    std::uint16_t traffic = 0;
    Time age = 0;
    Time lifetime = never;
};

enum class BreakerState : std::uint8_t { Closed, Open, Probing };

struct Snapshot {
    Time time = 0;
    std::vector<PoolSnapshot> pools;
    std::vector<InFlight> attempts;
    std::vector<std::int64_t> inFlight; ///< By link.
    std::vector<BreakerState> breakers;
};

/// Finds what was going on at any instant without reading the whole trace.
class TraceIndex {
public:
    explicit TraceIndex(const Trace& trace);
    Snapshot at(const Trace& trace, const Graph& graph, Time time) const;

private:
    static constexpr std::size_t blockSize = 128;
    std::vector<Time> blockEnds_; ///< When the last span of each block is over.
};

} // namespace lab
