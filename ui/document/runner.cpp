#include "ui/document/runner.h"

#include <utility>

namespace lab {

Runner::Runner() {
    connect(&task_, &BackgroundTask::busyChanged, this, &Runner::statusChanged);
    connect(&task_, &BackgroundTask::failed, this, [this](const QString& message) {
        error_ = message;
        waiting_.clear();
        emit statusChanged();
    });
}

void Runner::request(RunRequest request) {
    if (request == asked_)
        return;
    asked_ = request;
    error_.clear();
    task_.start([this, request = std::move(request), previous = results_](const BackgroundTask::Context& context) {
        context.post(
            [this, results = computeResults(request, previous.get(), context.supervisor())] { accept(results); });
    });
}

void Runner::forget() {
    task_.cancel();
    asked_.reset();
    waiting_.clear();
}

void Runner::whenCurrent(std::function<void(const Results&)> action) {
    if (isCurrent())
        action(*sharedResults());
    else if (error_.isEmpty())
        waiting_.push_back(std::move(action));
}

void Runner::accept(std::shared_ptr<const Results> results) {
    std::swap(results, results_);
    error_.clear();
    emit resultsChanged();
    // Freeing a trace of a million spans would hold up the window.
    if (results &&
        results->of(Side::Before).replay->attemptsKept() + results->of(Side::After).replay->attemptsKept() > 100'000)
        disposal_.start([old = std::move(results)](const BackgroundTask::Context&) {});
    if (const std::shared_ptr<const Results> current = results_; isCurrent())
        for (const auto& action : std::exchange(waiting_, {}))
            action(*current);
}

} // namespace lab
