#include "core/engine/kernel/memory_hints.h"

#include <memory>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace lab {

void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    if (std::align(hugePage, hugePage, start, bytes))
        madvise(start, bytes - bytes % hugePage, MADV_HUGEPAGE);
#endif
}

} // namespace lab
