#include "ui/document/course.h"

#include "core/lessons/staging.h"
#include "core/scenario/edits.h"
#include "core/scenario/input_error.h"
#include "ui/document/qt_text.h"

#include <QRandomGenerator>

namespace lab {

Course::Course(Document& document, Library& library, Insights& insights, Playback& playback)
    : document_(document), library_(library), insights_(insights), playback_(playback) {
    judging_.setSingleShot(true);
    judging_.setInterval(80);
    connect(&judging_, &QTimer::timeout, this, &Course::judge);
    connect(&document, &Document::opened, this, [this] {
        saveProgress();
        own_ = std::exchange(opening_, std::nullopt);
        kept_ = document_.file().text;
        saving_ = Saving::Fine;
        follow(true);
    });
    connect(&document, &Document::changed, this, [this] { follow(false); });
    connect(&playback, &Playback::finished, this, [this] {
        if (drill_ == Drill::Running)
            setDrill(Drill::Over);
    });
    connect(&task_, &BackgroundTask::failed, this, &Course::problem);
}

Course::~Course() {
    disconnect();
    saveProgress();
}

bool Course::hasAnswered(bool predictionsOnly) const {
    return std::ranges::all_of(step()->questions, [&](const Question& question) {
        return (predictionsOnly && !question.isPrediction) || document_.file().coursework.answers.contains(question.id);
    });
}

bool Course::awaitsPrediction() const {
    return lesson_ && !hasAnswered(true);
}

bool Course::isBlind() const {
    return lesson_ && step()->blind && !hasAnswered(false);
}

QString Course::whyLocked(const Address& address) const {
    if (!lesson_)
        return {};
    if (std::ranges::count(step()->controls, address) == 0)
        return tr("This step of the lesson does not let you change %1.").arg(toQt(labelOf(address)));
    if (awaitsPrediction())
        return tr("Make your prediction first.");
    if (drill_ == Drill::Ready || drill_ == Drill::Over)
        return drill_ == Drill::Ready ? tr("Start the drill first.") : tr("The drill is over.");
    return {};
}

/// Text that was opened, pasted or reloaded may be somebody else's hand-in, and must not replace your own progress.
bool Course::isOwnWork() const {
    return own_ && lesson_ == &own_->lesson() && !document_.wasReplaced();
}

void Course::resume(const Lesson& lesson, QString path) {
    saveProgress();
    SavedProgress progress(lesson, std::move(path));
    std::optional<ScenarioFile> file;
    QString trouble;
    try {
        file = progress.load();
    } catch (const InputError& error) {
        trouble = tr("Your saved progress could not be read, and is kept apart. %1").arg(error.what());
    }
    Opened opened{file ? *file : stage(lesson, 0, lesson.world)};
    opening_ = std::move(progress);
    document_.open(std::move(opened));
    if (!trouble.isEmpty())
        emit problem(trouble);
}

void Course::follow(bool reopened) {
    const ScenarioFile& file = document_.file();
    const Lesson* lesson = nullptr;
    try {
        lesson = library_.lessonOf(file);
    } catch (const InputError& error) {
        if (reopened)
            emit problem(error.what());
    }
    const std::size_t index = lesson ? stepOf(*lesson, file) : 0;
    if (reopened || lesson != lesson_ || index != stepIndex_) {
        saveProgress();
        lesson_ = lesson;
        stepIndex_ = index;
        task_.cancel();
        progress_.reset();
        drill_ = !lesson || !step()->isDrill()   ? Drill::None
                 : file.scenario.changes.empty() ? Drill::Ready
                                                 : Drill::Over;
        emit stepChanged();
    }
    if (const std::pair locks(awaitsPrediction(), isBlind()); locks != std::exchange(locks_, locks))
        emit locksChanged();
    if (!lesson_)
        return;
    if (isOwnWork())
        unsaved_ = file.text;
    if (!judging_.isActive())
        judging_.start();
}

void Course::judge() {
    saveProgress();
    if (!lesson_)
        return;
    task_.start([this, lesson = lesson_, file = document_.file()](const BackgroundTask::Context& context) {
        context.post([this, progress = progressOf(*lesson, file, insights_.days(), context.supervisor())] {
            progress_ = progress;
            emit progressChanged();
        });
    });
}

void Course::saveProgress() {
    const auto unsaved = std::exchange(unsaved_, std::nullopt);
    if (!unsaved || *unsaved == kept_ || saving_ == Saving::Overtaken)
        return;
    try {
        saving_ = own_->save(*unsaved) ? Saving::Fine : Saving::Overtaken;
        kept_ = *unsaved;
    } catch (const InputError& error) {
        saving_ = Saving::Failed;
        emit problem(tr("Your progress is not being kept; use Save. %1").arg(error.what()));
    }
    if (saving_ == Saving::Overtaken)
        emit overtaken();
}

void Course::goTo(std::size_t step) {
    document_.endGesture();
    document_.edit(tr("go to step %1").arg(step + 1),
                   [&](const ScenarioFile& file) { return stage(*lesson_, step, file); });
}

void Course::answer(const std::string& question, const std::string& text) {
    document_.editAgain("answer " + toQt(question), tr("answer"), [&](const ScenarioFile& file) {
        Coursework work = file.coursework;
        work.answers[question] = text;
        if (text.empty())
            work.answers.erase(question);
        return withCoursework(file, work);
    });
}

void Course::applyWorkedAnswer() {
    document_.edit(tr("use the worked answer"),
                   [&](const ScenarioFile& file) { return withWorkedAnswer(*lesson_, file); });
    if (drill_ != Drill::None)
        setDrill(Drill::Over);
}

void Course::startOver() {
    document_.edit(tr("start the lesson over"),
                   [&](const ScenarioFile&) { return stage(*lesson_, 0, lesson_->world); });
    follow(true);
}

void Course::leave() {
    document_.edit(tr("leave the lesson"), [](const ScenarioFile& file) { return withCoursework(file, {}); });
}

void Course::startDrill() {
    newDrill();
    setDrill(Drill::Running);
    playback_.setSpeed(1);
    playback_.seek(0);
    playback_.setPlaying(true);
}

void Course::newDrill() {
    const std::int64_t seed = QRandomGenerator::global()->bounded(1, 100'000);
    document_.edit(tr("new drill"), [&](const ScenarioFile& file) { return withNewDrill(*lesson_, file, seed); });
}

void Course::setDrill(Drill drill) {
    drill_ = drill;
    emit locksChanged();
    emit progressChanged();
}

} // namespace lab
