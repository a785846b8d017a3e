#include "core/engine/kernel/event_queue.h"

namespace lab::engine {

LAB_STAGE void EventQueue::setBeyondTree(Event& event) {
    if (event.alarm == never || shelves_.add(event)) {
        tree_.remove(event);
    } else if (!tree_.place(event)) {
        shelves_.openFromStart();
        shelves_.add(event);
        for (Event* other : tree_.removeAll())
            shelves_.add(*other);
    }
}

LAB_RARE Event& EventQueue::refill() {
    static_assert(AlarmShelves::mostTaken < AlarmTree::mostLeaves);
    placeLatest();
    if (tree_.first().alarm != never)
        return tree_.first();
    for (Event* event : shelves_.takeEarliest())
        tree_.place(*event);
    return tree_.first();
}

LAB_RARE Event& EventQueue::settleTie() {
    placeLatest();
    return firstBesidesTimers();
}

LAB_STAGE Event& EventQueue::admitTimers() {
    for (Event* timer : timers_) {
        timer->leaf = Event::noLeaf;
        place(*timer);
    }
    timers_.clear();
    timersAfter_ = never;
    return firstBesidesTimers();
}

void EventQueue::tidy() {
    tree_.shrinkIfSparse();
    shelves_.sweepIfDue();
}

} // namespace lab::engine
