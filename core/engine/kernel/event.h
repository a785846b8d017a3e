#pragma once

#include "core/scenario/duration.h"

namespace lab::engine {

/// Something that can wait in the event queue. It has at most one alarm there: its earliest.
struct Event {
    static constexpr std::uint32_t noLeaf = 0;

    Time alarm = never;
    std::uint32_t leaf = noLeaf;
};

/// Alarms of the same time ring in rising order of this. The rules supply it.
std::uint64_t orderOf(const Event& event);

} // namespace lab::engine
