#pragma once

#include "core/analysis/replay/snapshot.h"

#include <boost/dynamic_bitset.hpp>

namespace lab {

/// Keeps enough of a run of any length to show it at evenly spaced instants, as a film keeps frames. A frame has the
/// exact count in each pool, queue and call, and the attempts themselves up to a few hundred in each.
class TraceSampler : public TraceListener {
public:
    TraceSampler(const Graph& graph, Time end, std::size_t mostAttempts);

    void attemptEnded(const Span& span) override;
    void noted(const CallNote& remark) override;
    void breakerSpellEnded(const BreakerSpell& spell) override;
    /// Call once, when the run is over and before the questions below.
    Trace takeTrace();

    Time lastFrameBy(Time time) const;
    /// Puts the true counts on a snapshot of the trace, taken at a frame.
    void correctCounts(Snapshot& snapshot) const;

private:
    /// One pool, queue or call, frame by frame. Each is empty until it is used.
    struct Lane {
        std::vector<std::int32_t> counts; ///< The change from the frame before, until the run is over.
        std::vector<std::uint16_t> kept;
        boost::dynamic_bitset<> hasRoom;
    };

    std::size_t firstFrameFrom(Time time, unsigned spacing) const;
    void count(Lane& lane, TimeRange stay) const;
    bool admit(Lane& lane, TimeRange stay, std::uint16_t room) const;
    bool admit(const Span& span);
    void dropEveryOtherFrame();

    std::size_t mostAttempts_;
    std::size_t frames_;
    unsigned countSpacing_; ///< Frames are 2 to this power nanoseconds apart.
    unsigned keptSpacing_;
    std::vector<Lane> threads_;
    std::vector<Lane> queues_;
    std::vector<Lane> calls_;
    std::vector<Lane> connectionWaits_;
    std::vector<Lane> pauses_;
    std::vector<Time> lastSpells_; ///< When each link's latest kept breaker spell opened.
    Trace trace_;
};

} // namespace lab
