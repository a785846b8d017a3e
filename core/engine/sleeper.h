#pragma once

#include "core/scenario/duration.h"

#include <span>

namespace lab::engine {

/// Something that can wait in the event queue. It has at most one alarm there: its earliest.
struct Sleeper {
    enum class Kind : std::uint8_t { Attempt, Guard, Source, Request };
    static constexpr std::uint32_t noLeaf = 0;

    Time alarm = never;
    std::uint32_t leaf = noLeaf;
    Kind kind;
};

/// Alarms of the same time ring in rising order of this.
std::uint64_t orderOf(const Sleeper& sleeper);

// These start to fetch, into the processor's cache, a sleeper and then what its alarm will touch.
void prepareToRead(const Sleeper* sleeper);
void prepareToWake(std::span<Sleeper* const> sleepers);

} // namespace lab::engine
