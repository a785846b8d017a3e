#include "ui/document/session.h"

#include "core/analysis/effect.h"
#include "core/lessons/staging.h"
#include "core/scenario/edits.h"
#include "core/scenario/input_error.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/text.h"
#include "ui/document/qt_text.h"

namespace lab {
namespace {

bool exists(const Scenario& scenario, const Selection& selection) {
    const System& system = scenario.system;
    switch (selection.section) {
    case Section::Traffic:
        return system.traffics.contains(selection.name);
    case Section::Service:
        return system.services.contains(selection.name);
    case Section::Incident:
        return system.incidents.contains(selection.name);
    case Section::Call:
        return Graph(scenario).hasLink({selection.name, selection.other});
    case Section::Run:
        break;
    }
    return true;
}

} // namespace

Session::Session() {
    connect(&document, &Document::opened, this, &Session::begin);
    connect(&course, &Course::stepChanged, this, &Session::begin);
    connect(&course, &Course::locksChanged, this, [this] {
        if (course.drill() == Course::Drill::None) {
            playback.seek(0);
            playback.setPlaying(!course.hidesFuture());
        }
        rerun();
    });
    connect(&course, &Course::problem, this, &Session::notice);
    connect(&document, &Document::refused, this, &Session::notice);
    connect(&document, &Document::changed, this, [this] {
        const bool selectionGone = !exists(document.scenario(), selection_);
        if (selectionGone)
            selection_ = {};
        restage();
        const TimeRange usual = trial_ ? trial_->range : usualRangeOf(document.file());
        const bool follows =
            table_.range == std::exchange(usualRange_, usual) || table_.range.from >= played().system.duration;
        if (follows && table_.range != usual)
            setRange(usual);
        rerun();
        updateShown(true);
        if (selectionGone)
            emit selectionChanged();
    });
    connect(&playback, &Playback::moved, this, [this] {
        updateShown(false);
        emit momentChanged();
    });
    connect(&course, &Course::locksChanged, this, &Session::momentChanged);
    connect(&runner, &Runner::resultsChanged, this, [this] {
        playback.setEnd(results()->horizon);
        emit momentChanged();
    });
}

void Session::open(const QString& pathOrName) {
    Opened opened = library.open(pathOrName);
    if (!opened.lessonStarted) {
        document.open(std::move(opened));
        return;
    }
    course.resume(*opened.lessonStarted, opened.lessonPath);
    try {
        if (!opened.lessonPath.isEmpty())
            Library::keepCopy(*opened.lessonStarted, opened.lessonPath);
    } catch (const InputError& error) {
        emit notice(tr("Open this lesson's file again before any work saved from it. %1").arg(error.what()));
    }
}

bool Session::hasUnsavedWork() const {
    const bool keptAsProgress = course.keepsProgress() && document.path().isEmpty() && !document.draft();
    return document.isModified() && !keptAsProgress;
}

/// A new scenario or a new step of a lesson starts with the author's view of it, playing.
void Session::begin() {
    const View& view = document.file().view;
    const Step* step = course.step();
    runner.forget();
    trial_.reset();
    table_ = {usualRange_ = usualRangeOf(document.file())};
    slidersFor_ = -1;
    pool_ = view.pool;
    traffic_ = view.traffic;
    choice_ = {};
    if (step && !step->request.empty()) {
        const RequestPointer pointer = parseRequestPointer(step->request);
        choice_ = {std::nullopt, pointer.traffic, pointer.from};
    }
    selection_ = {};
    editing_ = false;
    fromPlayhead_ = view.fromPlayhead;
    heldHorizon_.reset();
    playFromStart();
    updateShown(true);
    rerun();
    emit selectionChanged();
    emit optionsChanged();
}

void Session::playFromStart() {
    const Time duration = played().system.duration;
    playback.setPlaying(false);
    playback.setEnd(duration);
    playback.setSpeed(duration > 100 * second ? 4 : 1);
    playback.seek(0);
    playback.setPlaying(!course.hidesFuture());
}

/// A trial follows the document, until an edit leaves it with nothing to break.
void Session::restage() {
    trial_.reset();
    slidersFor_ = isDragging() ? slidersFor_ : -1;
    if (!table_.trial)
        return;
    try {
        const Scenario& scenario = document.scenario();
        trial_ = TrialPlan(scenario).stage(scenario, parseTrial(scenario.system, table_.trial->name()));
    } catch (const InputError&) {
        table_.trial.reset();
        emit optionsChanged();
    }
}

void Session::playTrial(const Trial& trial) {
    if (course.hidesFuture() || course.isBlind())
        return;
    table_.trial = trial.kind == Trial::Kind::Incident ? std::nullopt : std::optional(trial);
    table_.healthy = false;
    restage();
    table_.range = usualRange_ = trial_ ? trial_->range : usualRangeOf(document.file());
    // The pool and traffic to watch are those that this fault hurts.
    pool_ = trial_ ? "" : document.file().view.pool;
    traffic_ = trial_ ? "" : document.file().view.traffic;
    choice_ = {};
    editing_ = false;
    playFromStart();
    rerun();
    emit optionsChanged();
    emit trialStarted();
}

void Session::endTrial() {
    if (trial_)
        playTrial({Trial::Kind::Incident});
}

void Session::setRange(TimeRange range) {
    TableOptions options = table_;
    options.range = range;
    setTable(options);
}

void Session::rerun() {
    const std::optional<Time> horizon =
        course.drill() == Course::Drill::None ? heldHorizon_ : document.scenario().system.duration;
    runner.request({document.scenario(), table_, pool_, traffic_, horizon,
                    requestShown_ || course.lesson() ? std::optional(choice_) : std::nullopt, course.isBlind()});
}

std::ptrdiff_t Session::changesReached() const {
    return std::ranges::count_if(document.scenario().changes,
                                 [&](const Change& timed) { return timed.at <= playback.position(); });
}

/// Worked out on demand, so that it is right for whoever hears of a change first.
const System& Session::shown() const {
    if (const std::pair basis(document.revision(), changesReached()); basis != std::exchange(shownFor_, basis))
        shown_ = document.scenario().world(Side::After).at(playback.position());
    return shown_;
}

std::shared_ptr<const Moment> Session::moment() const {
    const Moment::Secrets secrets{course.hidesFuture() || course.isBlind(), course.hidesFuture()};
    if (results() && (!moment_ || moment_->results.get() != results() || moment_->playhead != playback.position() ||
                      moment_->secrets != secrets))
        moment_ = std::make_shared<Moment>(runner.sharedResults(), playback.position(), secrets, moment_.get());
    return moment_;
}

const std::vector<Address>& Session::mainSliders() const {
    if (const Step* step = course.step())
        return step->controls;
    // They stay as they are under the pointer.
    if (const ScenarioFile& file = document.file();
        slidersFor_ != document.revision() && (!isDragging() || slidersFor_ < 0)) {
        sliders_ = trial_ && table_.trial && table_.trial->breaksService()
                       ? slidersInTrial(trial_->scenario, table_.trial->service, file.view.sliders)
                   : file.view.sliders.empty() ? naturalSliders(file.scenario)
                                               : file.view.sliders;
        slidersFor_ = document.revision();
    }
    return sliders_;
}

void Session::updateShown(bool documentChanged) {
    if (const std::ptrdiff_t reached = changesReached();
        reached != std::exchange(changesShown_, reached) || documentChanged)
        emit shownChanged();
}

void Session::setTable(const TableOptions& options) {
    table_ = options;
    rerun();
    emit optionsChanged();
}

void Session::watch(const std::string& pool, const std::string& traffic) {
    pool_ = pool.empty() ? pool_ : pool;
    traffic_ = traffic.empty() ? traffic_ : traffic;
    rerun();
}

void Session::follow(const RequestChoice& choice) {
    choice_ = choice;
    rerun();
    emit requestChosen();
}

void Session::followSlowest(const std::string& traffic) {
    follow({.traffic = traffic, .until = playback.isAtEnd() || course.lesson() ? never : playback.position()});
}

void Session::setRequestShown(bool shown) {
    requestShown_ = shown;
    if (shown && !choice_.key && !choice_.from && !course.lesson())
        choice_.until = playback.isAtEnd() ? never : playback.position();
    if (shown)
        rerun();
}

void Session::select(const Selection& selection) {
    if (selection == selection_ || !exists(document.scenario(), selection))
        return;
    selection_ = selection;
    // While building, the charts stay on the pool that matters.
    if (selection.section == Section::Traffic && !editing_)
        watch("", selection.name);
    else if ((selection.section == Section::Service || selection.section == Section::Call) && !editing_)
        watch(document.scenario().system.services.contains(selection.name) ? selection.name : selection.other, "");
    emit selectionChanged();
}

std::string Session::serviceInFocus() const {
    const System& system = document.scenario().system;
    if (selection_.section == Section::Service || selection_.section == Section::Call)
        return selection_.section == Section::Call ? selection_.other : selection_.name;
    return servicesReached(system, system.traffics.rbegin()->first).back();
}

void Session::setEditing(bool editing) {
    if (editing)
        endTrial();
    editing_ = editing && !course.lesson();
    if (editing_) {
        playback.setPlaying(false);
        playback.seek(std::max(playback.position(), document.scenario().system.duration * 3 / 4));
    }
    emit optionsChanged();
}

void Session::setFromPlayhead(bool fromPlayhead) {
    fromPlayhead_ = course.lesson() ? course.drill() != Course::Drill::None : fromPlayhead;
    emit optionsChanged();
}

Time Session::changeTime() const {
    const Time now = playback.position() / (10 * millisecond) * (10 * millisecond);
    if (course.drill() != Course::Drill::None)
        return std::max(now, millisecond);
    return fromPlayhead_ && !editing_ && !trial_ && now < document.scenario().system.duration ? now : 0;
}

void Session::beginDrag() {
    document.beginGesture();
    dragTime_ = changeTime();
    heldHorizon_ = results() ? results()->horizon : playback.end();
    emit draggingChanged();
}

void Session::endDrag() {
    document.endGesture();
    heldHorizon_.reset();
    rerun();
    emit draggingChanged();
}

QString Session::whyBlocked() const {
    return document.draft() ? tr("The text has an error. Mend it or discard it in the Text tab first.") : QString();
}

bool Session::refuses(const QString& reason) {
    const QString why = reason.isEmpty() ? whyBlocked() : reason;
    if (!why.isEmpty()) {
        emit notice(why);
        emit shownChanged();
    }
    return !why.isEmpty();
}

bool Session::change(const Address& address, const Value& value) {
    if (refuses(course.whyLocked(address)))
        return false;
    // A run of key presses is one change too, so it keeps the time of the first.
    const bool continues = lastKeyed_ == address && !sinceKeyed_.hasExpired(1000) && dragTime_ <= changeTime() &&
                           changeTime() - dragTime_ < 5 * second && (dragTime_ > 0 || changeTime() == 0);
    if (!isDragging() && !continues)
        dragTime_ = changeTime();
    lastKeyed_ = isDragging() ? std::nullopt : std::optional(address);
    sinceKeyed_.start();
    const Time at = !address.has(Trait::FixedForRun) ? dragTime_ : 0;
    if (at > 0 && table_.range != usualRange_)
        setRange(usualRange_);
    const QString label = tr("change %1").arg(toQt(labelOf(address)));
    const auto revise = [&](const ScenarioFile& file) { return withSettingFrom(file, at, address, value); };
    const bool done = isDragging() || !address.setting->isScalar()
                          ? document.edit(label, revise)
                          : document.editAgain(toQt(pathText(address)), label, revise);
    if (!done)
        emit shownChanged();
    return done;
}

bool Session::apply(const QString& label, const std::vector<Override>& settings) {
    for (const Override& setting : settings)
        if (refuses(course.whyLocked(setting.address)))
            return false;
    const Time at = course.drill() == Course::Drill::None ? 0 : changeTime();
    return document.edit(label, [&](const ScenarioFile& file) {
        // Advice and sweeps follow a moment behind, and what they name may have gone since.
        for (const Override& setting : settings)
            requireOwner(file.scenario.system, setting.address);
        return withSettingsFrom(file, at, settings);
    });
}

bool Session::edit(const QString& label, const Document::Edit& change) {
    if (refuses(course.lesson() ? tr("The lesson has locked this. Leave the lesson to change it.") : QString()))
        return false;
    const bool done = document.edit(label, change);
    if (!done)
        emit shownChanged();
    return done;
}

void Session::makePart(std::string service, std::string host) {
    const Scenario old = document.scenario();
    const Address address = addressOf(&Service::partOf, std::move(service));
    const Value value(std::move(host));
    if (!edit(tr("change %1").arg(toQt(labelOf(address))),
              [&](const ScenarioFile& file) { return withDesign(file, address, value); }))
        return;
    if (const std::vector<std::string> lost = lostBetween(old, document.scenario()); !lost.empty())
        emit notice(
            tr("Threads, replicas and connections belong to hosts, so this has cost: %1. Undo brings them back.")
                .arg(toQt(listed(lost))));
}

void Session::restart(const std::string& service) {
    if (trial_)
        return;
    const auto revise = [&](const ScenarioFile& file) {
        return withRestart(file, playback.position() / millisecond * millisecond, service);
    };
    const QString label = tr("restart %1").arg(toQt(service));
    if (course.drill() == Course::Drill::Running ? document.edit(label, revise) : edit(label, revise))
        emit notice(
            tr("Restarted %1. Its slots are free, and every request that was running or queued there has failed.")
                .arg(toQt(service)));
}

} // namespace lab
