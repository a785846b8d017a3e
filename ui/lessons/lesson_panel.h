#pragma once

#include "ui/document/session.h"
#include "ui/style/widgets.h"

#include <QScrollArea>

namespace lab {

/// One step of a lesson: what to do, the questions, the goals as they are met, the hints, and the way on.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    explicit LessonPanel(Session& session);

    /// On a projector, a step that asks something shows only that.
    void setProjected(bool projected);

signals:
    void reportWanted();
    void codeWanted();
    void saveWanted();

private:
    void rebuild();
    void addQuestions(const Step& step, bool predictions);

    void showProgress();
    void showHints(const Progress& progress);
    void giveHint();
    void changeEvent(QEvent* event) override;

    Session& session_;
    QLabel* heading_ = plainLabel({}, true);
    QScrollArea* scroll_ = new QScrollArea;
    QVBoxLayout* body_ = nullptr;
    QWidget* handIn_ = new QWidget;
    QPushButton* back_;
    QPushButton* hint_;
    QPushButton* next_;
    std::size_t hintsGiven_ = 0;
    bool projected_ = false;
    bool wasDone_ = false;

    // These belong to the present step.
    std::map<std::size_t, QLabel*> prompts_;
    std::map<std::size_t, QWidget*> editors_;
    QLabel* text_ = nullptr;
    QLabel* goals_ = nullptr;
    QLabel* warnings_ = nullptr;
    QLabel* hints_ = nullptr;
    QLabel* explanation_ = nullptr;
    QPushButton* drill_ = nullptr;
    QPushButton* replay_ = nullptr;
};

} // namespace lab
