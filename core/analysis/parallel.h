#pragma once

#include "core/engine/simulate.h"

#include <functional>

namespace lab {

struct Workers {
    int jobs = 0; ///< 0 means one for each core.
    const CancelFlag* cancel = nullptr;
};

/// Runs tasks 0 to count - 1, starting them in order. If some throw, it rethrows the error of the lowest, so that even
/// a failure is the same for any number of jobs.
void forEachInParallel(std::size_t count, const Workers& workers, const std::function<void(std::size_t)>& task);

} // namespace lab
