#include "core/engine/event_queue.h"

namespace lab::engine {

LAB_STAGE void EventQueue::setBeyondTree(Sleeper& sleeper) {
    if (sleeper.alarm == never || shelves_.add(sleeper)) {
        tree_.remove(sleeper);
    } else if (!tree_.place(sleeper)) {
        shelves_.openFromStart();
        shelves_.add(sleeper);
        for (Sleeper* other : tree_.removeAll())
            shelves_.add(*other);
    }
}

LAB_RARE Sleeper& EventQueue::refill() {
    static_assert(AlarmShelves::mostTaken < AlarmTree::mostLeaves);
    const std::span<Sleeper* const> due = shelves_.takeEarliest();
    prepareToWake(due);
    for (Sleeper* sleeper : due)
        tree_.place(*sleeper);
    return tree_.first();
}

void EventQueue::tidy() {
    tree_.shrinkIfSparse();
    shelves_.sweepIfDue();
}

} // namespace lab::engine
