#include "core/engine/kernel/alarm_tree.h"

namespace lab::engine {

AlarmTree::Node AlarmTree::breakTie(Node one, Node other) const {
    if ((one ^ other) > leafMask)
        return std::min(one, other);
    const Event& first = eventOf(one);
    const Event& rival = eventOf(other);
    if (first.alarm != rival.alarm)
        return first.alarm < rival.alarm ? one : other;
    return orderOf(first) < orderOf(rival) ? one : other;
}

/// Settling a tie reads the events, which is slow. So it stops where another leaf wins as before.
LAB_STAGE void AlarmTree::replayWithTies(std::size_t at, Node node, std::size_t leaf) {
    for (; at > 1; at /= 2) {
        node = breakTie(node, nodes_[at ^ 1U]);
        if (std::exchange(nodes_[at / 2], node) == node && (node & leafMask) != leaf)
            return;
    }
}

std::vector<Event*> AlarmTree::removeAll() {
    settle();
    std::vector<Event*> events;
    events.reserve(leaves_);
    for (std::size_t leaf = 1; leaf < leaves_; ++leaf)
        if (std::exchange(nodes_[leaves_ + leaf], emptyNode(leaf)) != emptyNode(leaf)) {
            events.push_back(events_[leaf]);
            events_[leaf]->leaf = Event::noLeaf;
        }
    // Leaf 0 stays empty. Its number means "not in the tree", and it wins when all the others are empty too.
    leaves_ = 1;
    freeCount_ = 0;
    nodes_[1] = emptyNode(0);
    events_[0] = &nobody_;
    return events;
}

void AlarmTree::shrinkIfSparse() {
    if (leaves_ > 16 && 4 * freeCount_ >= 3 * leaves_)
        rebuild(leaves_ / 2);
}

LAB_RARE bool AlarmTree::grow() {
    if (leaves_ == mostLeaves)
        return false;
    rebuild(2 * leaves_);
    return true;
}

LAB_RARE void AlarmTree::rebuild(std::size_t leaves) {
    const std::vector<Event*> events = removeAll();
    leaves_ = leaves;
    nodes_[leaves] = emptyNode(0);
    for (auto leaf = static_cast<std::uint32_t>(leaves - 1); leaf > 0; --leaf) {
        if (leaf > events.size()) {
            nodes_[leaves + leaf] = emptyNode(leaf);
            free_[freeCount_++] = leaf;
        } else {
            Event& event = *(events_[leaf] = events[leaf - 1]);
            nodes_[leaves + leaf] = nodeOf(event.alarm, leaf);
            event.leaf = leaf;
        }
    }
    for (std::size_t at = leaves - 1; at > 0; --at)
        nodes_[at] = breakTie(nodes_[2 * at], nodes_[2 * at + 1]);
}

} // namespace lab::engine
