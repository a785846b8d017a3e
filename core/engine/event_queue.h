#pragma once

#include "core/engine/alarm_shelves.h"
#include "core/engine/alarm_tree.h"

namespace lab::engine {

/// The alarms to come. The earliest are in a tree that is small enough to stay in the processor's cache. Most runs
/// need no more; in the others, everything later waits on shelves until the tree has run dry.
/// A sleeper may be read even after its alarm is cancelled, so it must last as long as the queue is in use.
class EventQueue {
public:
    /// The earliest sleeper, or one whose alarm is never. It stays in the queue until its alarm is moved or cancelled.
    Sleeper& next() {
        Sleeper& first = tree_.first();
        if (first.alarm == never && !shelves_.isEmpty()) [[unlikely]]
            return refill();
        return first;
    }

    /// Call it again whenever the sleeper's order changes.
    void set(Sleeper& sleeper, Time time) {
        sleeper.alarm = time;
        if (time >= shelves_.opensAt() || !tree_.place(sleeper)) [[unlikely]]
            setBeyondTree(sleeper);
    }

    void cancel(Sleeper& sleeper) {
        tree_.remove(sleeper);
        sleeper.alarm = never;
    }

    /// Call now and then, to give back what bursts and cancelled alarms have left behind.
    void tidy();

private:
    void setBeyondTree(Sleeper& sleeper);
    Sleeper& refill();

    AlarmShelves shelves_;
    AlarmTree tree_;
};

} // namespace lab::engine
