#pragma once

#include "core/engine/simulate.h"

#include <functional>

namespace lab {

struct Workers {
    int jobs = 0; ///< 0 means one for each core.
    Supervisor* supervisor = nullptr;
};

/// Runs tasks 0 to count - 1, starting them in order. The first to throw stops the rest, and its error is rethrown.
void forEachInParallel(std::size_t count, const Workers& workers, const std::function<void(std::size_t)>& task);

} // namespace lab
