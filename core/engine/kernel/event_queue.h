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
        Event& first = firstBesidesTimers();
        return first.alarm <= timersAfter_ ? first : admitTimers();
    }

    /// Call it again whenever the event's order changes.
    void set(Event& event, Time time) {
        event.alarm = time;
        if (event.leaf != Event::noLeaf) {
            if (isTimer(event))
                dropTimer(event);
            place(event);
        } else if (&event != latest_) {
            placeLatest();
            latest_ = &event;
        }
    }

    /// The same, for an alarm that will probably be cancelled long before it rings.
    LAB_RARE void setTimer(Event& event, Time time) {
        cancel(event);
        event.alarm = time;
        event.leaf = firstTimer + static_cast<std::uint32_t>(timers_.size());
        timers_.push_back(&event);
        timersAfter_ = std::min(timersAfter_, time - 1);
    }

    void cancel(Event& event) {
        event.alarm = never;
        latest_ = &event == latest_ ? &nothing_ : latest_;
        if (isTimer(event)) {
            dropTimer(event);
        } else if (event.leaf != Event::noLeaf) {
            tree_.remove(event);
            placeLatest();
        }
    }

    /// Call now and then, to give back what bursts and cancelled alarms have left behind.
    void tidy();

private:
    /// A timer's place in their list is kept as a leaf past any in the tree.
    static constexpr std::uint32_t firstTimer = AlarmTree::mostLeaves;

    static bool isTimer(const Event& event) { return event.leaf >= firstTimer; }

    LAB_RARE void dropTimer(Event& event) {
        Event* last = timers_.back();
        timers_[event.leaf - firstTimer] = last;
        last->leaf = event.leaf;
        timers_.pop_back();
        event.leaf = Event::noLeaf;
    }

    Event& firstBesidesTimers() {
        Event& first = tree_.first();
        if (first.alarm < latest_->alarm) [[likely]]
            return first;
        if (first.alarm == never && !shelves_.isEmpty()) [[unlikely]]
            return refill();
        return latest_->alarm < first.alarm || first.alarm == never ? *latest_ : settleTie();
    }

    LAB_STAGE void place(Event& event) {
        if (event.alarm >= shelves_.opensAt() || !tree_.place(event)) [[unlikely]]
            setBeyondTree(event);
    }

    void placeLatest() {
        if (latest_ != &nothing_)
            place(*std::exchange(latest_, &nothing_));
    }

    Event& settleTie();
    Event& admitTimers();
    void setBeyondTree(Event& event);
    Event& refill();

    Event nothing_;
    /// Kept out of the tree for one turn. Its time has only just been drawn, and is seldom the next, so the processor
    /// can go on to the next event while it works that time out.
    Event* latest_ = &nothing_;
    /// In no order. Those that are left when the earliest may be due go into the tree, and most never do.
    std::vector<Event*> timers_;
    Time timersAfter_ = never;
    AlarmShelves shelves_;
    AlarmTree tree_;
};

} // namespace lab::engine
