#pragma once

#include "core/engine/kernel/event.h"

#include <span>
#include <vector>

namespace lab::engine {

/// Alarms that are not due soon. Each shelf holds one stretch of time in no order, and only the earliest shelf is
/// ever split, as in a quicksort that stops once it has the first few. That reads memory in a line, so it costs
/// little more when the alarms outgrow the processor's cache.
class AlarmShelves {
public:
    static constexpr std::size_t mostTaken = 256;

    /// No alarm before this belongs here.
    Time opensAt() const { return opensAt_; }
    bool isEmpty() const { return shelves_.empty(); }

    /// False if its alarm comes before the earliest shelf.
    bool add(Event& event);
    /// Adds a shelf for everything before the earliest.
    void openFromStart();
    /// Takes away the first few events, in no order. There are none only if the shelves are now empty.
    std::span<Event* const> takeEarliest();
    /// Sweeps every shelf once the entries have grown fourfold since the last time.
    void sweepIfDue();

private:
    /// Where an alarm comes among all others.
    struct Turn {
        Time alarm;
        std::uint64_t order;

        /// Without a branch, which a split would mispredict half the time.
        bool operator<(const Turn& other) const { return alarm < other.alarm + (order < other.order ? 1 : 0); }
    };

    /// An entry is never looked for. If its alarm is moved or cancelled, it stays behind until a sweep.
    struct Entry {
        Turn turn;
        Event* event;
    };

    struct Shelf {
        Turn from{};
        std::vector<Entry> entries;
    };

    void split(const Shelf& whole);
    static void sweep(Shelf& shelf);
    std::size_t countEntries() const;

    Time opensAt_ = never;
    std::vector<Shelf> shelves_; ///< The latest first.
    std::vector<Event*> taken_;
    std::size_t sweepAbove_ = 0;
};

} // namespace lab::engine
