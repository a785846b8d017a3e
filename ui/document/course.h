#pragma once

#include "core/lessons/marking.h"
#include "ui/document/insights.h"
#include "ui/document/playback.h"
#include "ui/document/saved_progress.h"

namespace lab {

/// The lesson that the open scenario belongs to, if any: what it locks, how far the student is, and the drill's clock.
class Course : public QObject {
    Q_OBJECT

public:
    enum class Drill : std::uint8_t { None, Ready, Running, Over };

    Course(Document& document, Library& library, Insights& insights, Playback& playback);
    ~Course() override;

    /// Null outside a lesson.
    const Lesson* lesson() const { return lesson_; }
    const Step* step() const { return lesson_ ? &lesson_->steps[stepIndex_] : nullptr; }
    std::size_t stepIndex() const { return stepIndex_; }
    /// Null until the present step has been judged.
    const Progress* progress() const { return progress_ ? &*progress_ : nullptr; }
    bool isBusy() const { return judging_.isActive() || task_.isBusy(); }

    /// Whether the document is the student's progress, and is safe on disk as that.
    bool keepsProgress() const { return isOwnWork() && saving_ == Saving::Fine; }
    bool isOvertaken() const { return isOwnWork() && saving_ == Saving::Overtaken; }
    bool awaitsPrediction() const;
    bool isBlind() const;
    Drill drill() const { return drill_; }
    /// In a drill, or before a prediction, nothing may tell what is still to come.
    bool hidesFuture() const {
        return drill_ == Drill::Ready || drill_ == Drill::Running || (awaitsPrediction() && !isBlind());
    }
    /// Why the student cannot change this setting now. Empty if they can.
    QString whyLocked(const Address& address) const;

    /// Opens a lesson where the student left it. `path` is empty for a built-in one.
    void resume(const Lesson& lesson, QString path);
    /// Drops this window's work for what another window has saved.
    void catchUp() { resume(own_->lesson(), own_->lessonPath()); }
    void saveProgress();
    void goTo(std::size_t step);
    void answer(const std::string& question, const std::string& text);
    void applyWorkedAnswer();
    void startOver();
    void leave();
    void startDrill();

signals:
    void stepChanged();
    void locksChanged();
    void progressChanged();
    void problem(const QString& message);
    /// Another window has saved progress in this lesson, so this one has stopped saving.
    void overtaken();

private:
    enum class Saving : std::uint8_t { Fine, Failed, Overtaken };

    void follow(bool reopened);
    void judge();
    void newDrill();
    bool isOwnWork() const;
    void setDrill(Drill drill);
    bool hasAnswered(bool predictionsOnly) const;

    Document& document_;
    Library& library_;
    Insights& insights_;
    Playback& playback_;
    const Lesson* lesson_ = nullptr;
    std::size_t stepIndex_ = 0;
    std::optional<Progress> progress_;
    Drill drill_ = Drill::None;
    std::pair<bool, bool> locks_;
    std::optional<SavedProgress> own_; ///< Only if the document was opened as the student's progress.
    std::optional<SavedProgress> opening_;
    std::string kept_; ///< The document's text when it was opened, or last saved as progress.
    std::optional<std::string> unsaved_;
    Saving saving_ = Saving::Fine;
    QTimer judging_;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
