#include "ui/lessons/lesson_panel.h"

#include "core/scenario/text.h"
#include "core/scenario/value_text.h"
#include "ui/dialogs/question.h"
#include "ui/document/qt_text.h"
#include "ui/lessons/question_editor.h"
#include "ui/style/theme.h"

#include <QApplication>
#include <QEvent>
#include <QMenu>
#include <QScrollBar>
#include <QShortcut>
#include <QToolButton>

namespace lab {
namespace {

QLabel* richLabel(const QString& name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setMinimumWidth(40);
    return label;
}

/// A lesson's text is plain. A blank line starts a paragraph.
QString paragraphs(const std::string& text) {
    return toQt(text).toHtmlEscaped().replace("\n\n", "<br><br>");
}

void setRich(QLabel* label, const QString& html) {
    label->setText(html);
    label->setVisible(!html.isEmpty());
}

QString boxed(const QString& html, const QColor& tint, const Theme& theme) {
    return QString("<table width='100%' cellpadding='6' bgcolor='%1'><tr><td>%2</td></tr></table>")
        .arg(Theme::mix(tint, theme.paper, 0.86).name(), html);
}

QString checklist(const QString& title, const std::vector<Verdict>& verdicts, const Theme& theme) {
    QString html;
    for (const Verdict& verdict : verdicts)
        html += QString("<tr><td width='18' style='color:%1'><b>%2</b></td><td>%3</td></tr>")
                    .arg((verdict.met ? theme.good : theme.faint).name(), verdict.met ? "✓" : "○",
                         paragraphs(verdict.text));
    return html.isEmpty() ? html : "<b>" + title + "</b><table cellspacing='2'>" + html + "</table>";
}

} // namespace

LessonPanel::LessonPanel(Session& session)
    : session_(session),
      back_(button(tr("◂ Back"), "back", this, [this] { session_.course.goTo(session_.course.stepIndex() - 1); })),
      hint_(button(tr("Hint"), "hint button", this, [this] { giveHint(); })),
      next_(button(tr("Next ▸"), "next", this, [this] { session_.course.goTo(session_.course.stepIndex() + 1); })) {
    setObjectName("lesson");
    setAccessibleName(tr("Lesson"));

    setFocusProxy(scroll_);
    auto* menu = new QMenu(this);
    menu->addAction(tr("Start this lesson over…"), this,
                    [this] {
                        if (ask(*this, tr("Starting over erases your answers and settings in this lesson."),
                                {tr("&Start over"), tr("Cancel")}, 1) == 0)
                            session_.course.startOver();
                    })
        ->setObjectName("start over");
    menu->addAction(tr("Leave the lesson, and unlock everything"), &session.course, &Course::leave);
    auto* options = new QToolButton;
    options->setText("⋯");
    options->setAccessibleName(tr("Lesson options"));
    options->setMenu(menu);
    options->setPopupMode(QToolButton::InstantPopup);
    options->setAutoRaise(true);
    scroll_->setAccessibleName(tr("This step"));
    scroll_->setWidget(new QWidget);
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll_->widget()->setBackgroundRole(QPalette::Base);
    body_ = new QVBoxLayout(scroll_->widget());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 4);
    layout->setSpacing(3);
    QHBoxLayout* top = rowOf({heading_, options});
    top->setStretch(0, 1);
    layout->addLayout(top);
    layout->addWidget(scroll_);
    handIn_->setLayout(rowOf({button(tr("Report…"), "hand in report", this, [this] { emit reportWanted(); }),
                              button(tr("Code…"), "hand in code", this, [this] { emit codeWanted(); }),
                              button(tr("Save…"), "hand in file", this, [this] { emit saveWanted(); })}));
    layout->addWidget(handIn_);
    layout->addLayout(rowOf({back_, hint_, next_}));
    for (const auto& [turn, key] : {std::pair(back_, Qt::Key_Left), {next_, Qt::Key_Right}}) {
        turn->setToolTip(QKeySequence(Qt::ALT | key).toString(QKeySequence::NativeText));
        new QShortcut(Qt::ALT | key, this, turn, &QPushButton::click);
    }
    connect(&session.course, &Course::stepChanged, this, &LessonPanel::rebuild);
    connect(&session.course, &Course::progressChanged, this, &LessonPanel::showProgress);
    rebuild();
}

void LessonPanel::setProjected(bool projected) {
    projected_ = projected;
    setMinimumWidth(QFontMetrics(QApplication::font()).averageCharWidth() * (projected ? 56 : 40));
    showProgress();
}

void LessonPanel::rebuild() {
    clearLayout(*body_);
    prompts_.clear();
    editors_.clear();
    hintsGiven_ = 0;
    wasDone_ = true;
    const Lesson* lesson = session_.course.lesson();
    if (!lesson)
        return;
    const Step& step = *session_.course.step();
    const std::size_t number = session_.course.stepIndex() + 1;
    heading_->setText(QString(static_cast<qsizetype>(number), u'●') +
                      QString(static_cast<qsizetype>(lesson->steps.size() - number), u'○') + "  " +
                      toQt(lesson->title));
    heading_->setAccessibleName(tr("Step %1 of %2").arg(number).arg(lesson->steps.size()));
    body_->addWidget(headingLabel(toQt(step.title)));
    body_->addWidget(text_ = richLabel("step text"));
    addQuestions(step, true);
    drill_ = button({}, "start drill", this, [this] { session_.course.startDrill(); });
    replay_ = button(tr("Replay"), "replay", this, [this] {
        session_.playback.seek(0);
        session_.playback.setPlaying(true);
    });
    body_->addLayout(rowOf({drill_, replay_}));
    addQuestions(step, false);
    for (const auto& [label, name] :
         {std::pair(&warnings_, "warnings"), {&goals_, "goals"}, {&hints_, "hints"}, {&explanation_, "explanation"}})
        body_->addWidget(*label = richLabel(name));
    handIn_->hide();
    body_->addStretch();
    back_->setEnabled(number > 1);
    next_->setEnabled(number < lesson->steps.size());
    scroll_->verticalScrollBar()->setValue(0);
    showProgress();
}

void LessonPanel::addQuestions(const Step& step, bool predictions) {
    for (std::size_t index = 0; index < step.questions.size(); ++index)
        if (step.questions[index].isPrediction == predictions) {
            body_->addWidget(prompts_[index] = richLabel("prompt"));
            body_->addWidget(editors_[index] = questionEditor(session_, step.questions[index]));
        }
}

void LessonPanel::showProgress() {
    const Course& course = session_.course;
    if (!course.lesson())
        return;
    const Step& step = *course.step();
    drill_->setText(course.drill() == Course::Drill::Over ? tr("Another drill") : tr("Start the drill"));
    drill_->setVisible(course.drill() == Course::Drill::Ready || course.drill() == Course::Drill::Over);
    replay_->setVisible(course.drill() == Course::Drill::Over);
    for (const auto& [index, editor] : editors_)
        for (QWidget* part : {editor, static_cast<QWidget*>(prompts_.at(index))})
            part->setVisible(step.questions[index].isPrediction || !course.awaitsPrediction());
    const Progress* progress = course.progress();
    hint_->setEnabled(progress != nullptr);
    if (!progress || progress->step != course.stepIndex())
        return;
    const Theme theme(palette());
    const bool done = progress->isDone() && !course.awaitsPrediction() && !course.hidesFuture();
    text_->setText(paragraphs(progress->text));
    handIn_->setVisible(!projected_ && course.stepIndex() + 1 == course.lesson()->steps.size());
    for (const auto& [index, label] : prompts_)
        label->setText("<b>" + (step.questions[index].isPrediction ? tr("Predict: ") : QString()) +
                       paragraphs(progress->prompts[index]) + "</b>");
    QString warnings;
    for (const std::string& warning : progress->warnings)
        warnings += boxed("⚠ " + paragraphs(warning), theme.bad, theme);
    setRich(warnings_, course.awaitsPrediction() ? QString() : warnings);
    setRich(goals_, course.hidesFuture() ? QString()
                                         : checklist(tr("Goals"), progress->goals, theme) +
                                               checklist(tr("Rubric"), progress->rubric, theme));
    const bool explained = (done || course.drill() == Course::Drill::Over) && !progress->explanation.empty();
    setRich(explanation_, explained ? boxed(paragraphs(progress->explanation), theme.good, theme) : QString());
    showHints(*progress);
    const bool last = course.stepIndex() + 1 == course.lesson()->steps.size();
    next_->setText(last ? (done ? tr("Finished ✓") : tr("Last step")) : done ? tr("Next ▸") : tr("Skip ▸"));
    next_->setFont(scaledFont(font(), 1, done));
    // Reading on must not pull the page from under somebody who is still typing.
    if (!std::exchange(wasDone_, done) && explained && !scroll_->widget()->isAncestorOf(window()->focusWidget()))
        QTimer::singleShot(0, explanation_, [this] { scroll_->ensureWidgetVisible(explanation_, 0, 0); });
}

void LessonPanel::showHints(const Progress& progress) {
    const Step& step = *session_.course.step();
    QStringList lines;
    for (std::size_t index = 0; index < std::min(hintsGiven_, progress.hints.size()); ++index)
        lines << tr("<b>Hint %1.</b> %2").arg(index + 1).arg(paragraphs(progress.hints[index]));
    std::vector<std::string> worked;
    worked.reserve(step.worked.size());
    for (const auto& [address, value] : step.worked)
        worked.push_back(labelOf(address) + " " + describeValue(*address.setting, value));
    for (std::size_t index = 0; index < step.questions.size(); ++index)
        if (!progress.workedAnswers[index].empty() && !step.questions[index].isPrediction)
            worked.push_back("“" + progress.workedAnswers[index] + "”");
    if (hintsGiven_ > progress.hints.size())
        lines << tr("<b>Worked answer.</b> %1").arg(paragraphs(joined(worked, "; ")));
    setRich(hints_,
            lines.isEmpty() ? QString() : boxed(lines.join("<br><br>"), Theme(palette()).accent, Theme(palette())));
    const std::size_t presses = progress.hints.size() + (worked.empty() ? 0 : 1) + (step.worked.empty() ? 0 : 1);
    hint_->setEnabled(hintsGiven_ < presses && !session_.course.awaitsPrediction());
    hint_->setText(hintsGiven_ < progress.hints.size() || presses == 0 ? tr("Hint")
                   : hintsGiven_ == progress.hints.size()              ? tr("Answer")
                                                                       : tr("Use it"));
}

void LessonPanel::giveHint() {
    const Progress* progress = session_.course.progress();
    if (!progress)
        return;
    if (hintsGiven_ > progress->hints.size())
        session_.course.applyWorkedAnswer();
    else
        ++hintsGiven_;
    showProgress();
    QTimer::singleShot(0, hints_, [this] { scroll_->ensureWidgetVisible(hints_, 0, 0); });
}

void LessonPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        showProgress();
}

} // namespace lab
