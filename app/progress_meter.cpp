#include "app/progress_meter.h"

#include <fmt/format.h>
#include <iostream>
#include <unistd.h>

namespace lab::app {

ProgressMeter::ProgressMeter() : thread_([this] { show(); }) {}

ProgressMeter::~ProgressMeter() {
    {
        const std::scoped_lock lock(mutex_);
        over_ = true;
    }
    ended_.notify_one();
    thread_.join();
}

void ProgressMeter::show() {
    const bool onTerminal = isatty(STDERR_FILENO) != 0;
    const std::chrono::seconds interval(onTerminal ? 1 : 10);
    std::string line;
    std::unique_lock lock(mutex_);
    while (!ended_.wait_for(lock, interval, [this] { return over_; })) {
        line = fmt::format("Simulating: {:2} %", std::min(99, static_cast<int>(100 * supervisor_.progress())));
        std::cerr << line << (onTerminal ? '\r' : '\n');
    }
    if (onTerminal && !line.empty())
        std::cerr << std::string(line.size(), ' ') << '\r';
}

} // namespace lab::app
