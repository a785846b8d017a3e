#include "ui/document/insights.h"

namespace lab {

Insights::Insights(Document& document) : document_(document) {
    delay_.setSingleShot(true);
    delay_.setInterval(100);
    connect(&delay_, &QTimer::timeout, this, &Insights::measure);
    connect(&document, &Document::changed, this, [this] { delay_.start(); });
    const auto clear = [this](const QString& error) {
        task_.cancel();
        evidence_.reset();
        findings_.clear();
        error_ = error;
        emit changed();
    };
    connect(&document, &Document::opened, this, [clear] { clear({}); });
    connect(&task_, &BackgroundTask::failed, this, clear);
}

void Insights::measure() {
    task_.start([this, system = document_.scenario().finalAfter()](const BackgroundTask::Context& context) {
        const auto evidence = std::make_shared<const Evidence>(system, days_, context.supervisor());
        context.post([this, evidence, findings = advise(*evidence)] {
            evidence_ = evidence;
            findings_ = findings;
            error_.clear();
            emit changed();
        });
    });
}

} // namespace lab
