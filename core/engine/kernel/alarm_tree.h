#pragma once

#include "core/engine/kernel/event.h"
#include "core/engine/kernel/inlining.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace lab::engine {

/// A winner tree: each node holds the earlier of its two children. Setting, moving and cancelling an alarm are all
/// one walk from a leaf to the root with no branch to mispredict, and a cancelled timer leaves nothing behind.
class AlarmTree {
public:
    static constexpr unsigned leafBits = 12;
    static constexpr std::size_t mostLeaves = std::size_t{1} << leafBits;

    AlarmTree() { rebuild(2); }
    AlarmTree(const AlarmTree&) = delete;
    AlarmTree& operator=(const AlarmTree&) = delete;
    ~AlarmTree() = default;

    /// The earliest event, or one whose alarm is never.
    Event& first() {
        settle();
        return eventOf(nodes_[1]);
    }

    /// Takes in an event, or hears that its alarm has moved. False if there is no room.
    bool place(Event& event) {
        std::size_t leaf = event.leaf;
        if (leaf == Event::noLeaf) {
            if (vacated_ != Event::noLeaf)
                leaf = std::exchange(vacated_, Event::noLeaf);
            else if (freeCount_ > 0 || grow()) [[likely]]
                leaf = free_[--freeCount_];
            else
                return false;
            event.leaf = static_cast<std::uint32_t>(leaf);
            events_[leaf] = &event;
        }
        replay(leaf, nodeOf(event.alarm, leaf));
        return true;
    }

    /// The walk is put off, since the next event to come can take over the leaf and do both in one.
    void remove(Event& event) {
        if (event.leaf == Event::noLeaf)
            return;
        settle();
        vacated_ = std::exchange(event.leaf, Event::noLeaf);
    }

    std::vector<Event*> removeAll();

    /// Gives back the depth that a burst left behind.
    void shrinkIfSparse();

private:
    /// A time with its leaf below it, so that one comparison nearly always picks the winner.
    using Node = std::uint64_t;
    static constexpr Node leafMask = mostLeaves - 1;

    Event& eventOf(Node node) const { return *events_[node & leafMask]; }
    /// Times too large to fit, from about 26 days on, all look like a tie.
    static Node nodeOf(Time time, std::size_t leaf) {
        return static_cast<Node>(std::min(time, never >> leafBits)) << leafBits | leaf;
    }
    /// Later than any time, and far enough from other empty leaves never to look like a tie.
    static Node emptyNode(std::size_t leaf) { return Node{1} << 63U | Node{leaf} << 32U | leaf; }

    Node breakTie(Node one, Node other) const;
    void replayWithTies(std::size_t at, Node node, std::size_t leaf);

    void replay(std::size_t leaf, Node node) {
        std::size_t at = leaves_ + leaf;
        // Unrolled, the walk leaves at the same place each time, which the processor predicts.
        LAB_UNROLL
        for (unsigned level = 0; level < leafBits; ++level) {
            nodes_[at] = node;
            const Node rival = nodes_[at ^ 1U];
            if ((node ^ rival) <= leafMask) [[unlikely]] {
                replayWithTies(at, node, leaf);
                return;
            }
            node = std::min(node, rival);
            at /= 2;
            if (at == 1)
                break;
        }
        nodes_[1] = node;
    }

    void settle() {
        if (vacated_ == Event::noLeaf)
            return;
        const std::uint32_t leaf = std::exchange(vacated_, Event::noLeaf);
        free_[freeCount_++] = leaf;
        replay(leaf, emptyNode(leaf));
    }

    bool grow();
    void rebuild(std::size_t leaves);

    std::size_t leaves_ = 0;
    std::size_t freeCount_ = 0;
    std::uint32_t vacated_ = Event::noLeaf;
    Event nobody_;
    // Filled only as far as the tree has grown, since most runs are short and use a few leaves.
    std::array<Node, 2 * mostLeaves> nodes_;
    std::array<Event*, mostLeaves> events_;
    std::array<std::uint32_t, mostLeaves> free_;
};

} // namespace lab::engine
