#include "ui/views/text_view.h"

#include "core/scenario/input_error.h"
#include "core/scenario/outline.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QFontDatabase>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>

namespace lab {
namespace {

class TomlHighlighter : public QSyntaxHighlighter {
public:
    explicit TomlHighlighter(QPlainTextEdit* editor) : QSyntaxHighlighter(editor->document()), editor_(editor) {}

private:
    void highlightBlock(const QString& text) override {
        const Theme theme(editor_->palette());
        // One byte for each character keeps the offsets in step, and TOML's own signs are all ASCII.
        const std::string line = text.toLatin1().toStdString();
        const bool header = trimmed(line).starts_with('[') && line.find(',') == std::string::npos;
        for (Token token = nextToken(line, 0); token.kind != Token::Kind::End;
             token = nextToken(line, token.span.end)) {
            QTextCharFormat style;
            if (token.kind == Token::Kind::Comment) {
                style.setForeground(theme.faint);
            } else if (header) {
                style.setForeground(theme.accent);
                style.setFontWeight(QFont::Bold);
            } else if (token.kind == Token::Kind::String) {
                style.setForeground(theme.good);
            } else if (parseNumber(token.span.in(line)) || token.span.in(line) == "true" ||
                       token.span.in(line) == "false") {
                style.setForeground(theme.bad);
            }
            setFormat(static_cast<int>(token.span.begin), static_cast<int>(token.span.end - token.span.begin), style);
        }
    }

    QPlainTextEdit* editor_;
};

} // namespace

TextView::TextView(Session& owner)
    : DetailView(owner), discard_(button(tr("Discard this text"), "discard text", this, [this] {
          delay_.stop();
          session().document.setDraft(std::nullopt);
      })) {
    setFocusProxy(editor_);
    editor_->setAccessibleName(tr("The scenario as text"));
    editor_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->installEventFilter(this);
    new TomlHighlighter(editor_);
    error_->setObjectName("text error");
    error_->setMargin(4);
    QHBoxLayout* problem = rowOf({error_, discard_});
    problem->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(editor_);
    layout->addLayout(problem);
    showError({}, 0);
    delay_.setSingleShot(true);
    delay_.setInterval(200);
    connect(&delay_, &QTimer::timeout, this, &TextView::parse);
    connect(editor_->document(), &QTextDocument::contentsChanged, this, [this] {
        // The highlighter changes the document too, but not its text.
        if (following_ || replaced(typedText(), "\r", "") == replaced(shown_, "\r", ""))
            return;
        delay_.start();
        session().document.setDraft(shown_ = typedText());
    });
    connect(&owner.document, &Document::changed, this, &TextView::follow);
    connect(&owner.document, &Document::stateChanged, this, &TextView::follow);
    connect(&owner.document, &Document::opened, &delay_, &QTimer::stop);
}

/// Leaving the editor, or pressing a shortcut such as Save, must not wait for the pause in typing.
bool TextView::eventFilter(QObject* watched, QEvent* event) {
    const bool shortcut = event->type() == QEvent::ShortcutOverride &&
                          (static_cast<QKeyEvent*>(event)->modifiers() & Qt::ControlModifier) != 0;
    if (delay_.isActive() && (shortcut || event->type() == QEvent::FocusOut))
        parse();
    return DetailView::eventFilter(watched, event);
}

std::string TextView::typedText() const {
    const bool windowsLines = session().document.file().text.find("\r\n") != std::string::npos;
    return editor_->document()
        ->toRawText()
        .replace(QChar::ParagraphSeparator, windowsLines ? "\r\n" : "\n")
        .toStdString();
}

void TextView::follow() {
    const Document& document = session().document;
    editor_->setReadOnly(session().course.lesson() != nullptr);
    if (!isVisible() || document.latestText() == shown_)
        return;
    shown_ = document.latestText();
    // Replacing only what differs keeps the cursor and the scroll, and lays out one line instead of all.
    const QString old = editor_->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
    const QString text = toQt(shown_).remove('\r');
    const qsizetype head = std::ranges::mismatch(old, text).in1 - old.begin();
    const qsizetype tail =
        std::mismatch(old.rbegin(), old.rend() - head, text.rbegin(), text.rend() - head).first - old.rbegin();
    following_ = true;
    QTextCursor cursor(editor_->document());
    cursor.setPosition(static_cast<int>(head));
    cursor.setPosition(static_cast<int>(old.size() - tail), QTextCursor::KeepAnchor);
    cursor.insertText(text.mid(head, text.size() - head - tail));
    editor_->document()->clearUndoRedoStacks();
    following_ = false;
    if (old.isEmpty())
        editor_->moveCursor(QTextCursor::Start);
    showError({}, 0);
    if (document.draft())
        parse();
}

void TextView::parse() {
    delay_.stop();
    Document& document = session().document;
    if (!document.draft())
        return;
    try {
        document.retype(readScenario(document.latestText()));
        showError({}, 0);
    } catch (const InputError& error) {
        showError(tr("%1. The charts show the last text that worked.").arg(error.what()), error.place().line);
    }
}

void TextView::showError(const QString& message, int line) {
    error_->setText(message);
    error_->setVisible(!message.isEmpty());
    discard_->setVisible(!message.isEmpty());
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextBlock block = editor_->document()->findBlockByNumber(line - 1); block.isValid()) {
        QTextEdit::ExtraSelection mark{QTextCursor(block), {}};
        mark.format.setBackground(Theme::mix(Theme(palette()).bad, Theme(palette()).paper, 0.75));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        marks << mark;
    }
    editor_->setExtraSelections(marks);
}

} // namespace lab
