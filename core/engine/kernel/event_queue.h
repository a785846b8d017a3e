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
        if (first.alarm < latest_->alarm) [[likely]]
            return first;
        if (first.alarm == never && !shelves_.isEmpty()) [[unlikely]]
            return refill();
        return latest_->alarm < first.alarm || first.alarm == never ? *latest_ : settleTie();
    }

    /// Call it again whenever the event's order changes.
    void set(Event& event, Time time) {
        event.alarm = time;
        if (event.leaf != Event::noLeaf) {
            place(event);
        } else if (&event != latest_) {
            placeLatest();
            latest_ = &event;
        }
    }

    void cancel(Event& event) {
        event.alarm = never;
        latest_ = &event == latest_ ? &nothing_ : latest_;
        if (event.leaf != Event::noLeaf) {
            tree_.remove(event);
            placeLatest();
        }
    }

    /// Call now and then, to give back what bursts and cancelled alarms have left behind.
    void tidy();

private:
    void place(Event& event) {
        if (event.alarm >= shelves_.opensAt() || !tree_.place(event)) [[unlikely]]
            setBeyondTree(event);
    }

    void placeLatest() {
        if (latest_ != &nothing_)
            place(*std::exchange(latest_, &nothing_));
    }

    Event& settleTie();
    void setBeyondTree(Event& event);
    Event& refill();

    Event nothing_;
    /// Kept out of the tree for one turn. Its time has only just been drawn, and is seldom the next, so the processor
    /// can go on to the next event while it works that time out.
    Event* latest_ = &nothing_;
    AlarmShelves shelves_;
    AlarmTree tree_;
};

} // namespace lab::engine
