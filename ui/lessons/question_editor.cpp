#include "ui/lessons/question_editor.h"

#include "ui/document/qt_text.h"
#include "ui/style/widgets.h"

#include <QLineEdit>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QRadioButton>

namespace lab {
namespace {

/// A radio button cannot wrap its own text, so the text stands beside it and passes its clicks on.
class ChoiceText : public QLabel {
public:
    ChoiceText(const QString& text, QRadioButton* choice) : choice_(choice) {
        setTextFormat(Qt::PlainText);
        setText(text);
        setWordWrap(true);
    }

private:
    void mousePressEvent(QMouseEvent* /*event*/) override { choice_->click(); }

    QRadioButton* choice_;
};

QString answerIn(const Session& session, const std::string& id) {
    const auto& answers = session.document.file().coursework.answers;
    return answers.contains(id) ? toQt(answers.at(id)) : QString();
}

template <class Show>
void keepInStep(Session& session, QWidget* editor, const std::string& id, const Show& show) {
    show(answerIn(session, id));
    QObject::connect(&session.document, &Document::changed, editor,
                     [&session, id, show] { show(answerIn(session, id)); });
}

QWidget* choicesEditor(Session& session, const Question& question) {
    auto* group = new QWidget;
    auto* layout = new QGridLayout(group);
    layout->setContentsMargins(2, 0, 0, 0);
    layout->setSpacing(3);
    layout->setColumnStretch(1, 1);
    for (const std::string& text : question.choices) {
        auto* choice = new QRadioButton;
        choice->setAccessibleName(toQt(text));
        const int row = layout->rowCount();
        layout->addWidget(choice, row, 0, Qt::AlignTop);
        layout->addWidget(new ChoiceText(toQt(text), choice), row, 1);
        QObject::connect(choice, &QRadioButton::clicked, group,
                         [&session, id = question.id, text] { session.course.answer(id, text); });
        keepInStep(session, choice, question.id, [choice, text](const QString& answer) {
            // An exclusive button refuses to be the last one unchecked.
            choice->setAutoExclusive(false);
            choice->setChecked(answer == toQt(text));
            choice->setAutoExclusive(true);
        });
    }
    return group;
}

QWidget* numberEditor(Session& session, const std::string& id) {
    auto* box = new QLineEdit;
    box->setPlaceholderText(QLineEdit::tr("a number"));
    QObject::connect(box, &QLineEdit::textEdited, box,
                     [&session, id](const QString& text) { session.course.answer(id, text.toStdString()); });
    keepInStep(session, box, id, [box](const QString& answer) {
        if (box->text() != answer)
            box->setText(answer);
    });
    return box;
}

QWidget* textEditor(Session& session, const std::string& id) {
    auto* box = new QPlainTextEdit;
    box->setPlaceholderText(QPlainTextEdit::tr("In your own words"));
    box->setTabChangesFocus(true);
    box->setFixedHeight(4 * box->fontMetrics().height() + 12);
    keepInStep(session, box, id, [box](const QString& answer) {
        if (box->toPlainText() != answer)
            box->setPlainText(answer);
    });
    QObject::connect(box, &QPlainTextEdit::textChanged, box, [&session, id, box] {
        if (box->toPlainText() != answerIn(session, id))
            session.course.answer(id, box->toPlainText().toStdString());
    });
    return box;
}

} // namespace

QWidget* questionEditor(Session& session, const Question& question) {
    QWidget* editor = !question.choices.empty() ? choicesEditor(session, question)
                      : question.isNumber       ? numberEditor(session, question.id)
                                                : textEditor(session, question.id);
    editor->setObjectName("answer " + toQt(question.id));
    editor->setAccessibleName(toQt(question.prompt));
    return editor;
}

} // namespace lab
