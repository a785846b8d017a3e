#pragma once

#include "core/analysis/results.h"
#include "ui/document/background_task.h"

namespace lab {

/// Keeps the results in step with what is asked for. While a run is under way or has failed, the last good ones stay.
class Runner : public QObject {
    Q_OBJECT

public:
    Runner();

    /// Null until the first run ends.
    const Results* results() const { return results_.get(); }
    std::shared_ptr<const Results> sharedResults() const { return results_; }
    const QString& error() const { return error_; }
    bool isBusy() const { return task_.isBusy(); }
    double progress() const { return task_.progress(); }
    bool isCurrent() const { return results_ && results_->request == asked_; }

    void request(RunRequest request);
    /// Drops the run under way, so that no result of another scenario can arrive.
    void forget();
    /// Runs `action` once the results match the scenario, or never if that run fails.
    void whenCurrent(std::function<void(const Results&)> action);

signals:
    void resultsChanged();
    void statusChanged();

private:
    void accept(std::shared_ptr<const Results> results);

    std::optional<RunRequest> asked_;
    std::shared_ptr<const Results> results_;
    QString error_;
    std::vector<std::function<void(const Results&)>> waiting_;
    BackgroundTask disposal_{BackgroundTask::Urgency::Frame};
    BackgroundTask task_{BackgroundTask::Urgency::Frame};
};

} // namespace lab
