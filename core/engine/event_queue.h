#pragma once

#include "core/engine/inlining.h"
#include "core/scenario/duration.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace lab::engine {

/// Something that can wait in the event queue. It has at most one alarm there: its earliest.
struct Sleeper {
    enum class Kind : std::uint8_t { Attempt, Guard, Source, Request };
    static constexpr std::uint32_t awake = 0;

    Time alarm = never;
    std::uint32_t leaf = awake;
    Kind kind;
};

/// Alarms of the same time ring in rising order of this. It is asked only when two meet.
std::uint64_t orderOf(const Sleeper& sleeper);

/// A winner tree: each node holds the earlier of its two children. Setting, moving and cancelling an alarm are all
/// one walk from a leaf to the root with no branch to mispredict, and a cancelled timer leaves nothing behind.
class EventQueue {
public:
    EventQueue() { rebuild(2); }
    EventQueue(const EventQueue&) = delete;
    EventQueue& operator=(const EventQueue&) = delete;
    ~EventQueue() = default;

    /// The earliest sleeper, or one whose alarm is never. It stays in the queue until its alarm is moved or cancelled.
    Sleeper& next() {
        settle();
        return sleeperOf(nodes_[1]);
    }

    void set(Sleeper& sleeper, Time time) {
        std::size_t leaf = sleeper.leaf;
        if (leaf == Sleeper::awake) {
            leaf = sleeper.leaf = takeLeaf();
            sleepers_[leaf] = &sleeper;
        }
        sleeper.alarm = time;
        replay(leaf, nodeOf(time, leaf));
    }

    /// The walk is put off, since the next alarm to be set can take over the leaf and do both in one.
    void cancel(Sleeper& sleeper) {
        if (sleeper.leaf == Sleeper::awake)
            return;
        settle();
        vacated_ = sleeper.leaf;
        sleeper.leaf = Sleeper::awake;
    }

    /// Gives back the depth that a burst left behind.
    void shrinkIfSparse();

private:
    /// A time whose lowest bits are replaced by its leaf, so that one comparison nearly always picks the winner.
    using Node = std::uint64_t;

    Sleeper& sleeperOf(Node node) const { return *sleepers_[node & leafMask_]; }
    Node nodeOf(Time time, std::size_t leaf) const { return (static_cast<Node>(time) & ~leafMask_) | leaf; }
    /// Later than any time, and far enough from other empty leaves never to look like a tie.
    static Node emptyNode(std::size_t leaf) { return Node{1} << 63U | Node{leaf} << 32U | leaf; }

    Node breakTie(Node one, Node other) const;
    void replayWithTies(std::size_t at, Node node, std::size_t leaf);

    void replay(std::size_t leaf, Node node) {
        Node* const nodes = nodes_.data();
        const Node mask = leafMask_;
        std::size_t at = mask + 1 + leaf;
        do {
            nodes[at] = node;
            const Node rival = nodes[at ^ 1U];
            if ((node ^ rival) <= mask) [[unlikely]] {
                replayWithTies(at, node, leaf);
                return;
            }
            node = std::min(node, rival);
            at /= 2;
        } while (at > 1);
        nodes[1] = node;
    }

    void settle() {
        if (vacated_ == Sleeper::awake)
            return;
        const std::uint32_t leaf = std::exchange(vacated_, Sleeper::awake);
        free_[freeCount_++] = leaf;
        replay(leaf, emptyNode(leaf));
    }

    std::uint32_t takeLeaf() {
        if (vacated_ != Sleeper::awake)
            return std::exchange(vacated_, Sleeper::awake);
        if (freeCount_ == 0) [[unlikely]]
            rebuild(2 * sleepers_.size());
        return free_[--freeCount_];
    }

    void rebuild(std::size_t size);

    std::vector<Node> nodes_;
    std::vector<Sleeper*> sleepers_;
    std::vector<std::uint32_t> free_;
    std::size_t freeCount_ = 0;
    Node leafMask_ = 0;
    std::uint32_t vacated_ = Sleeper::awake;
    Sleeper nobody_{.kind = Sleeper::Kind::Request};
};

} // namespace lab::engine
