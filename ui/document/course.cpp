#include "ui/document/course.h"

#include "core/lessons/staging.h"
#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "ui/document/files.h"
#include "ui/document/qt_text.h"

#include <QDateTime>
#include <QDir>
#include <QRandomGenerator>

namespace lab {
namespace {

QString progressPath(const std::string& lesson) {
    return Library::dataFolder("progress") + "/" + toQt(lesson) + ".toml";
}

} // namespace

Course::Course(Document& document, Library& library, Insights& insights, Playback& playback)
    : document_(document), library_(library), insights_(insights), playback_(playback) {
    judging_.setSingleShot(true);
    judging_.setInterval(80);
    connect(&judging_, &QTimer::timeout, this, &Course::judge);
    connect(&document, &Document::opened, this, [this] {
        isOwnWork_ = document_.path().isEmpty();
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

Opened Course::resumed(Opened opened) {
    saveProgress();
    const QString path = progressPath(opened.file.coursework.lesson);
    if (!opened.isLessonStart || !QFile::exists(path))
        return opened;
    try {
        const Lesson& lesson = library_.lesson(opened.file.coursework.lesson);
        const ScenarioFile saved = inFile(path, [&] { return readScenario(readTextFile(path)); });
        opened.file = restage(lesson, stepOf(lesson, saved), saved);
    } catch (const InputError& error) {
        QFile::rename(path, path + ".unreadable-" + QString::number(QDateTime::currentMSecsSinceEpoch()));
        emit problem(tr("Your saved progress could not be read, and was set aside. %1").arg(error.what()));
    }
    return opened;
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
    // Opening a file, which may be somebody else's hand-in, must not replace your own progress.
    if (isOwnWork_)
        unsaved_ = {lesson_->name, file.text};
    if (!judging_.isActive())
        judging_.start();
}

void Course::judge() {
    saveProgress();
    if (!lesson_)
        return;
    task_.start([this, lesson = lesson_, file = document_.file()](const BackgroundTask::Context& context) {
        context.post([this, progress = progressOf(*lesson, file, insights_.days(), context.cancel())] {
            progress_ = progress;
            emit progressChanged();
        });
    });
}

void Course::saveProgress() {
    const auto unsaved = std::exchange(unsaved_, std::nullopt);
    if (!unsaved)
        return;
    try {
        QDir().mkpath(Library::dataFolder("progress"));
        writeFile(progressPath(unsaved->first), unsaved->second);
        saveFailed_ = false;
    } catch (const InputError& error) {
        saveFailed_ = true;
        emit problem(tr("Your progress is not being kept; use Save. %1").arg(error.what()));
    }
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
