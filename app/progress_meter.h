#pragma once

#include "core/engine/limits/supervisor.h"

#include <thread>

namespace lab::app {

/// Says on standard error how far long work has got: in place on a terminal, and otherwise a line every ten seconds.
class ProgressMeter {
public:
    ProgressMeter();
    ProgressMeter(const ProgressMeter&) = delete;
    ProgressMeter& operator=(const ProgressMeter&) = delete;
    ~ProgressMeter();

    Supervisor* supervisor() { return &supervisor_; }

private:
    void show();

    Supervisor supervisor_;
    std::mutex mutex_;
    std::condition_variable ended_;
    bool over_ = false;
    std::thread thread_;
};

/// Gives `work` a supervisor whose progress is shown.
template <class Work>
auto withProgress(Work work) {
    ProgressMeter meter;
    return work(meter.supervisor());
}

} // namespace lab::app
