#include "ui/document/insights.h"

#include <QElapsedTimer>

namespace lab {

Insights::Insights(Document& document) : document_(document) {
    delay_.setSingleShot(true);
    delay_.setInterval(50);
    connect(&delay_, &QTimer::timeout, this, &Insights::start);
    connect(&document, &Document::changed, this, [this] {
        // A drag needs the processor more than advice on a value that it has left.
        task_.cancel();
        const bool wasWaiting = delay_.isActive();
        delay_.start();
        if (!wasWaiting)
            emit busyChanged();
    });
    connect(&document, &Document::opened, this, [this] {
        task_.cancel();
        baseline_.reset();
        advice_.reset();
        error_.clear();
        emit changed();
    });
    connect(&task_, &BackgroundTask::failed, this, [this](const QString& error) {
        advice_.reset();
        error_ = error;
        emit changed();
    });
    connect(&task_, &BackgroundTask::busyChanged, this, &Insights::busyChanged);
}

void Insights::setFixesWanted(bool wanted) {
    fixesWanted_ = wanted;
    if (wanted && fixesSoughtOn_ != document_.revision() && !delay_.isActive())
        start();
}

void Insights::stop() {
    delay_.stop();
    task_.cancel();
    emit busyChanged();
}

void Insights::start() {
    fixesSoughtOn_ = fixesWanted_ ? document_.revision() : -1;
    task_.start([this, scenario = document_.scenario(), waivers = document_.file().waivers, withFixes = fixesWanted_,
                 revision = document_.revision()](const BackgroundTask::Context& context) {
        context.post([this, baseline = std::make_shared<const Baseline>(scenario, days_, context.supervisor())] {
            baseline_ = baseline;
            emit changed();
        });
        const auto deliver = [&](const Advice& advice) {
            context.post([this, advice, revision] {
                advice_ = advice;
                advisedOn_ = revision;
                error_.clear();
                emit changed();
            });
        };
        // Quick advice comes whole, so that its cards do not move under the pointer.
        QElapsedTimer waited;
        waited.start();
        deliver(advise(scenario, days_, {0, context.supervisor()}, {waivers, withFixes, [&](const Advice& soFar) {
                                                                        if (waited.hasExpired(700))
                                                                            deliver(soFar);
                                                                    }}));
    });
    emit busyChanged();
}

} // namespace lab
