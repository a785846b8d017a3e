#pragma once

#include "core/engine/kernel/alarm_shelves.h"
#include "core/engine/kernel/alarm_tree.h"

namespace lab::engine {

/// The alarms to come. The earliest are in a tree that is small enough to stay in the processor's cache. Most runs
/// need no more; in the others, everything later waits on shelves until the tree has run dry.
/// An event may be read even after its alarm is cancelled, so it must last as long as the queue is in use.
class EventQueue {
public:
    /// The earliest event, or one whose alarm is never. It stays in the queue until its alarm is moved or cancelled.
    Event& next() {
        Event& first = tree_.first();
        if (first.alarm == never && !shelves_.isEmpty()) [[unlikely]]
            return refill();
        return first;
    }

    /// Call it again whenever the event's order changes.
    void set(Event& event, Time time) {
        event.alarm = time;
        if (time >= shelves_.opensAt() || !tree_.place(event)) [[unlikely]]
            setBeyondTree(event);
    }

    void cancel(Event& event) {
        tree_.remove(event);
        event.alarm = never;
    }

    /// Call now and then, to give back what bursts and cancelled alarms have left behind.
    void tidy();

private:
    void setBeyondTree(Event& event);
    Event& refill();

    AlarmShelves shelves_;
    AlarmTree tree_;
};

} // namespace lab::engine
