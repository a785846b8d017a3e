#pragma once

#include "core/advice/advice.h"
#include "core/analysis/baseline.h"
#include "ui/document/background_task.h"
#include "ui/document/document.h"

namespace lab {

/// What trials say about After: each call's healthy p99, and the advice. It follows the document a moment behind.
class Insights : public QObject {
    Q_OBJECT

public:
    explicit Insights(Document& document);

    /// Each is null until it is first known.
    const Baseline* baseline() const { return baseline_.get(); }
    const HealthyDay* healthy() const { return baseline_ ? baseline_->healthy.get() : nullptr; }
    const Advice* advice() const { return advice_ ? &*advice_ : nullptr; }
    /// Whether that advice is about the document as it now is.
    bool isCurrent() const { return advisedOn_ == document_.revision(); }
    const QString& error() const { return error_; }
    bool isBusy() const { return delay_.isActive() || task_.isBusy(); }
    bool isAtWork() const { return delay_.isActive() || task_.isWanted(); }
    double progress() const { return task_.progress(); }
    HealthyDays& days() { return days_; }

    /// Trying fixes takes longer than finding problems, so it is done only while somebody looks.
    void setFixesWanted(bool wanted);
    void start();
    void stop();

signals:
    void changed();
    void busyChanged();

private:
    Document& document_;
    HealthyDays days_;
    std::shared_ptr<const Baseline> baseline_;
    std::optional<Advice> advice_;
    int advisedOn_ = -1;
    int fixesSoughtOn_ = -1;
    bool fixesWanted_ = false;
    QString error_;
    QTimer delay_;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
