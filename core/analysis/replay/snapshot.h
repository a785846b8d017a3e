#pragma once

#include "core/analysis/replay/kept_trace.h"
#include "core/scenario/graph.h"

namespace lab {

/// The attempt whose answer a request needs. Of several, the one that ends last.
struct Wait {
    std::size_t link = 0;
    Time sent = 0;
    Time acquired = never;  ///< Never, while it waits for a kept connection.
    Time connected = never; ///< Never, while it is still connecting.
    Time ends = never;
    bool timesOut = false;
    bool trickling = false;
    std::uint16_t retry = 0;
};

/// A request at a service, at one instant.
struct Occupant {
    /// Pausing is between calls: a backoff, a fallback, or sending a slow reply.
    enum class State : std::uint8_t { Queued, Working, Waiting, Pausing, Leaked };

    std::uint64_t key = 0;
    Time arrived = 0;
    Time started = never;
    std::uint16_t traffic = 0;
    std::uint16_t replica = 0;
    std::uint16_t service = 0; ///< The one that was called, which may be a part.
    State state = State::Queued;
    bool abandoned = false;          ///< Its caller has left.
    Wait wait{};                     ///< Only while it is waiting.
    std::optional<CallNote> pause{}; ///< Why it is pausing, if one of its calls is.

    bool waitsOn(std::size_t link) const { return state == State::Waiting && wait.link == link; }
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
    std::vector<std::int64_t> inFlight;           ///< By link.
    std::vector<std::int64_t> awaitingConnection; ///< Of those.
    std::vector<BreakerState> breakers;
    std::vector<std::int64_t> replicasOut; ///< By link: those that their own breakers have taken out of rotation.
};

/// The kept connections that a call shares with others between the same hosts, over all their replicas.
struct ConnectionUse {
    std::int64_t size = 0;
    std::int64_t inUse = 0;
    std::int64_t waiting = 0;
};
std::optional<ConnectionUse> connectionUseOf(const Snapshot& snapshot, const Graph& graph, const System& system,
                                             const Link& link);

/// Finds what was going on at any instant without reading the whole trace.
class TraceIndex {
public:
    explicit TraceIndex(const Trace& trace);
    Snapshot at(const Trace& trace, const Graph& graph, Time time) const;

private:
    std::vector<const CallNote*> pausesAt(const Trace& trace, Time time) const;

    static constexpr std::size_t blockSize = 128;
    std::vector<Time> blockEnds_;       ///< When the last span of each block is over.
    std::vector<TimeRange> noteBlocks_; ///< What the pauses in each block of notes cover.
};

} // namespace lab
