#pragma once

#include "core/analysis/advice/advice.h"
#include "ui/document/background_task.h"
#include "ui/document/document.h"

namespace lab {

/// What a long healthy day says about After: each call's p99, and the advice. It follows the document a moment behind.
class Insights : public QObject {
    Q_OBJECT

public:
    explicit Insights(Document& document);

    /// Null until the first measurement ends.
    const Evidence* evidence() const { return evidence_.get(); }
    const HealthyDay* healthy() const { return evidence_ ? evidence_->healthy.get() : nullptr; }
    const std::vector<Finding>& findings() const { return findings_; }
    const QString& error() const { return error_; }
    bool isBusy() const { return delay_.isActive() || task_.isBusy(); }
    HealthyDays& days() { return days_; }

signals:
    void changed();

private:
    void measure();

    Document& document_;
    HealthyDays days_;
    std::shared_ptr<const Evidence> evidence_;
    std::vector<Finding> findings_;
    QString error_;
    QTimer delay_;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
