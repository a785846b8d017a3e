#include "core/engine/event_queue.h"

namespace lab::engine {

EventQueue::Node EventQueue::breakTie(Node one, Node other) const {
    if ((one ^ other) > leafMask_)
        return std::min(one, other);
    const Sleeper& first = sleeperOf(one);
    const Sleeper& rival = sleeperOf(other);
    if (first.alarm != rival.alarm)
        return first.alarm < rival.alarm ? one : other;
    return orderOf(first) < orderOf(rival) ? one : other;
}

/// Settling a tie reads the sleepers, which is slow in a large tree. So it stops where another leaf wins as before.
LAB_STAGE void EventQueue::replayWithTies(std::size_t at, Node node, std::size_t leaf) {
    for (; at > 1; at /= 2) {
        node = breakTie(node, nodes_[at ^ 1U]);
        if (std::exchange(nodes_[at / 2], node) == node && (node & leafMask_) != leaf)
            return;
    }
}

void EventQueue::shrinkIfSparse() {
    if (sleepers_.size() > 16 && 4 * freeCount_ >= 3 * sleepers_.size())
        rebuild(sleepers_.size() / 2);
}

LAB_RARE void EventQueue::rebuild(std::size_t size) {
    settle();
    // Leaf 0 stays empty. Its number means "not in the queue", and it wins when all the others are empty too.
    std::vector<Sleeper*> sleepers{&nobody_};
    sleepers.reserve(size);
    for (std::size_t leaf = 1; leaf < sleepers_.size(); ++leaf)
        if (nodes_[sleepers_.size() + leaf] != emptyNode(leaf))
            sleepers.push_back(sleepers_[leaf]);
    const std::size_t taken = sleepers.size();
    sleepers.resize(size, &nobody_);
    sleepers_ = std::move(sleepers);
    nodes_.assign(2 * size, emptyNode(0));
    free_.resize(size);
    freeCount_ = 0;
    leafMask_ = size - 1;
    for (auto leaf = static_cast<std::uint32_t>(size - 1); leaf > 0; --leaf) {
        nodes_[size + leaf] = leaf < taken ? nodeOf(sleepers_[leaf]->alarm, leaf) : emptyNode(leaf);
        (leaf < taken ? sleepers_[leaf]->leaf : free_[freeCount_++]) = leaf;
    }
    for (std::size_t at = size - 1; at > 0; --at)
        nodes_[at] = breakTie(nodes_[2 * at], nodes_[2 * at + 1]);
}

} // namespace lab::engine
