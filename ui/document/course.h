#pragma once

#include "core/lessons/marking.h"
#include "ui/document/insights.h"
#include "ui/document/playback.h"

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

    /// False outside a lesson, and once the progress could not be written.
    bool keepsProgress() const { return lesson_ && !saveFailed_; }
    bool awaitsPrediction() const;
    bool isBlind() const;
    Drill drill() const { return drill_; }
    /// In a drill, or before a prediction, nothing may tell what is still to come.
    bool hidesFuture() const {
        return drill_ == Drill::Ready || drill_ == Drill::Running || (awaitsPrediction() && !isBlind());
    }
    /// Why the student cannot change this setting now. Empty if they can.
    QString whyLocked(const Address& address) const;

    /// The student's saved progress, in place of a lesson's first step.
    Opened resumed(Opened opened);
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

private:
    void follow(bool reopened);
    void judge();
    void newDrill();
    void saveProgress();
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
    std::optional<std::pair<std::string, std::string>> unsaved_; ///< A lesson's name, and the text to keep for it.
    bool isOwnWork_ = false;
    bool saveFailed_ = false;
    QTimer judging_;
    BackgroundTask task_{BackgroundTask::Urgency::Awaited};
};

} // namespace lab
