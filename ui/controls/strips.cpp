#include "ui/controls/strips.h"

#include "core/scenario/path.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"

namespace lab {

Strips::Strips(Session& session, QWidget* panel) : session_(session), panel_(panel) {
    delay_.setSingleShot(true);
    delay_.setInterval(60);
    connect(&delay_, &QTimer::timeout, this, &Strips::update);
    connect(&session.runner, &Runner::resultsChanged, this, &Strips::schedule);
    connect(&session.course, &Course::locksChanged, this, &Strips::schedule);
    connect(&session.document, &Document::opened, this, [this] { known_.clear(); });
}

void Strips::setShown(bool shown) {
    shown_ = shown;
    update();
}

bool Strips::areWanted() const {
    // Each strip is some sixty runs. Past this size they would keep the machine busy for minutes.
    constexpr std::size_t mostAttempts = 300'000;
    const Results* results = session_.results();
    // A step's goal is the measure there, and a strip must neither contradict it nor give it away.
    const Step* step = session_.course.step();
    return shown_ && (!step || step->goals.empty()) && !session_.table().trial && !session_.course.isBlind() &&
           !session_.course.hidesFuture() &&
           (!results || (results->of(Side::After).replay->isWhole() &&
                         results->of(Side::After).replay->attemptsKept() < mostAttempts));
}

void Strips::update() {
    struct Job {
        QPointer<ScalarControl> control;
        Address address;
        Scenario basis;
    };
    const Results* results = session_.results();
    if (!results || !session_.runner.isCurrent())
        return;
    const bool wanted = areWanted();
    std::vector<Job> jobs;
    for (ScalarControl* control : panel_->findChildren<ScalarControl*>()) {
        const Address& address = control->address();

        if (!wanted || address.has(Trait::RedrawsRun) || address.has(Trait::ChangesNoRun) || !control->isVisible()) {
            control->slider().setStrip({});
            continue;
        }
        Scenario basis = results->request.scenario.withoutChangesTo(address);
        const Value current = valueAt(basis.world(Side::After).system, address);
        basis.set(address, fromScalar(*address.setting, control->slider().scale().highest(), current));
        if (const auto known = known_.find(control->objectName());
            known != known_.end() && known->second.first == basis)
            control->slider().setStrip(known->second.second);
        else
            jobs.push_back({control, address, std::move(basis)});
    }
    task_.cancel();
    if (jobs.empty())
        return;
    task_.start([this, jobs](const BackgroundTask::Context& context) {
        for (const Job& job : jobs)
            context.post([this, job, strip = computeStrip(job.basis, job.address, context.supervisor())] {
                known_[toQt(pathText(job.address))] = {job.basis, strip};
                if (job.control)
                    job.control->slider().setStrip(strip);
            });
    });
}

} // namespace lab
