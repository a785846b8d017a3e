#pragma once

#include "core/engine/kernel/inlining.h"

#include <cstddef>
#include <cstdint>

// A large run spends much of its time waiting for memory. These hints shorten the wait.

namespace lab {

inline constexpr std::size_t cacheLine = 64;

/// Starts to bring memory into the processor's cache, and does not wait for it. Any address is safe, even null.
inline void prefetchStart([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t lines) {
#if defined(__GNUC__)
    // Without this, g++ finds that a function which only prefetches does nothing, and drops the calls to it.
    asm volatile("");
    LAB_UNROLL
    for (std::size_t line = 0; line < lines; ++line) {
        // Counted as a number, since a pointer may not be moved past its object.
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(start) + line * cacheLine;
        __builtin_prefetch(reinterpret_cast<const void*>(address)); // NOLINT(performance-no-int-to-ptr)
    }
#endif
}

/// Asks for huge pages where the system has them, since filling memory a small page at a time is slow.
void preferHugePages(void* start, std::size_t bytes);

} // namespace lab
