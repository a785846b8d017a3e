#include "core/analysis/parallel.h"

#include <algorithm>
#include <mutex>
#include <thread>

namespace lab {

void forEachInParallel(std::size_t count, const Workers& workers, const std::function<void(std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    Supervisor* const supervisor = workers.supervisor;
    if (supervisor)
        supervisor->beginTasks(count);
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                throwIfCancelled(supervisor);
                task(index);
                if (supervisor)
                    supervisor->finishTask();
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                if (!failure)
                    failure = std::current_exception();
                if (supervisor)
                    supervisor->setFailed(true);
            }
        }
    };

    const std::size_t jobs =
        workers.jobs > 0 ? static_cast<std::size_t>(workers.jobs) : std::thread::hardware_concurrency();
    std::vector<std::thread> helpers;
    while (helpers.size() + 1 < std::min(jobs, count))
        helpers.emplace_back(work);
    work();
    for (std::thread& helper : helpers)
        helper.join();
    if (supervisor)
        supervisor->setFailed(false);
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace lab
