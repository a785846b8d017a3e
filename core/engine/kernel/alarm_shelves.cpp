#include "core/engine/kernel/alarm_shelves.h"

#include "core/engine/kernel/inlining.h"
#include "core/engine/kernel/memory_hints.h"

#include <algorithm>
#include <array>

namespace lab::engine {

/// With the rest of what it is part of, which is read as soon as it rings.
constexpr std::size_t linesOfAnEvent = 4;

bool AlarmShelves::add(Event& event) {
    const Turn turn{event.alarm, orderOf(event)};
    const auto shelf = std::ranges::partition_point(shelves_, [&](const Shelf& each) { return turn < each.from; });
    if (shelf == shelves_.end())
        return false;
    shelf->entries.push_back({turn, &event});
    return true;
}

void AlarmShelves::openFromStart() {
    shelves_.emplace_back();
    opensAt_ = 0;
}

std::span<Event* const> AlarmShelves::takeEarliest() {
    taken_.clear();
    while (taken_.empty() && !isEmpty()) {
        Shelf shelf = std::move(shelves_.back());
        shelves_.pop_back();
        if (shelf.entries.size() > mostTaken) {
            split(shelf);
            continue;
        }
        for (const Entry& entry : shelf.entries)
            prefetchStart(entry.event, linesOfAnEvent);
        sweep(shelf);
        for (const Entry& entry : shelf.entries)
            taken_.push_back(entry.event);
    }
    opensAt_ = isEmpty() ? never : shelves_.back().from.alarm;
    return taken_;
}

/// Deals its entries out to new shelves, whose edges are a sample of them.
void AlarmShelves::split(const Shelf& whole) {
    constexpr std::size_t partCount = 16;
    const std::size_t count = whole.entries.size();
    std::array<Turn, partCount> edges;
    for (std::size_t part = 0; part + 1 < partCount; ++part)
        edges[part] = whole.entries[(part + 1) * count / partCount].turn;
    edges.back() = whole.from;
    std::ranges::sort(edges, [](const Turn& one, const Turn& other) { return other < one; });
    for (const Turn& edge : edges)
        shelves_.emplace_back(Shelf{edge, {}}).entries.reserve(2 * count / partCount);

    const auto parts = std::span(shelves_).last<partCount>();
    for (const Entry& entry : whole.entries) {
        std::size_t part = 0;
        LAB_UNROLL
        for (std::size_t step = partCount / 2; step > 0; step /= 2)
            part += step * static_cast<std::size_t>(entry.turn < edges[part + step - 1]);
        parts[part].entries.push_back(entry);
    }
    // Nothing was split off, so the samples were all copies of one entry. Left there, they would repeat this for ever.
    if (parts.front().entries.size() == count)
        sweep(parts.front());
}

/// Leaves one entry for each alarm that still stands. An event that has one is marked meanwhile, by a false leaf.
void AlarmShelves::sweep(Shelf& shelf) {
    constexpr std::uint32_t seen = ~Event::noLeaf;
    std::size_t kept = 0;
    for (const Entry& entry : shelf.entries) {
        Event& event = *entry.event;
        if (event.leaf == Event::noLeaf && event.alarm == entry.turn.alarm && orderOf(event) == entry.turn.order) {
            event.leaf = seen;
            shelf.entries[kept++] = entry;
        }
    }
    shelf.entries.resize(kept);
    for (const Entry& entry : shelf.entries)
        entry.event->leaf = Event::noLeaf;
}

std::size_t AlarmShelves::countEntries() const {
    std::size_t count = 0;
    for (const Shelf& shelf : shelves_)
        count += shelf.entries.size();
    return count;
}

void AlarmShelves::sweepIfDue() {
    if (countEntries() <= sweepAbove_)
        return;
    for (Shelf& shelf : shelves_) {
        sweep(shelf);
        // Otherwise each shelf would keep the most that it has ever held.
        if (shelf.entries.capacity() > 4 * shelf.entries.size())
            shelf.entries.shrink_to_fit();
    }
    sweepAbove_ = 4 * countEntries();
}

} // namespace lab::engine
