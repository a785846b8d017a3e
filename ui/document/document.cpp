#include "ui/document/document.h"

#include "core/scenario/reader.h"
#include "ui/document/files.h"
#include "ui/document/qt_text.h"

#include <QFileInfo>
#include <utility>

namespace lab {

/// History holds only text, which is small, and reads it again on the way back.
class Document::Command : public QUndoCommand {
public:
    Command(Document& document, const QString& label, ScenarioFile result, int gesture, bool replaces)
        : QUndoCommand(label), document_(document), old_(document.file_.text), new_(result.text),
          fresh_(std::move(result)), gesture_(gesture), replaces_(replaces) {}

    int id() const override { return gesture_; }
    void undo() override {
        document_.endGesture();
        document_.replacements_ -= replaces_ ? 1 : 0;
        document_.become(readScenario(old_));
    }
    void redo() override {
        document_.replacements_ += replaces_ ? 1 : 0;
        document_.become(fresh_ ? *std::exchange(fresh_, std::nullopt) : readScenario(new_));
    }

    bool mergeWith(const QUndoCommand* later) override {
        new_ = static_cast<const Command*>(later)->new_;
        setObsolete(new_ == old_);
        // The two count as one now, or as none.
        document_.replacements_ -= !replaces_ ? 0 : isObsolete() ? 2 : 1;
        return true;
    }

private:
    Document& document_;
    std::string old_;
    std::string new_;
    std::optional<ScenarioFile> fresh_;
    int gesture_;
    bool replaces_;
};

Document::Document() : file_(newScenario()) {
    connect(&history_, &QUndoStack::cleanChanged, this, &Document::stateChanged);
}

Document::~Document() {
    history_.disconnect();
}

void Document::open(Opened source) {
    endGesture();
    file_ = std::move(source.file);
    ++revision_;
    path_ = source.path;
    savedText_ = file_.text;
    fileIsMissing_ = false;
    replacements_ = 0;
    draft_.reset();
    history_.clear();
    emit opened();
    emit changed();
    emit stateChanged();
}

void Document::saveAs(const QString& path) {
    if (draft_)
        throw InputError(
            "the text has an error, and a file with one would not open again; mend it or discard it in the Text tab");
    writeFile(path, file_.text);
    path_ = QFileInfo(path).absoluteFilePath();
    savedText_ = file_.text;
    fileIsMissing_ = false;
    endGesture();
    history_.setClean();
    emit saved();
    emit stateChanged();
}

void Document::recover(Opened source, std::string savedText) {
    open(std::move(source));
    savedText_ = std::move(savedText);
    history_.resetClean();
}

void Document::reload(ScenarioFile file) {
    endGesture();
    topic_.clear();
    setDraft(std::nullopt);
    savedText_ = file.text;
    push(tr("reload"), [&](const ScenarioFile&) { return std::move(file); }, -1, true);
    history_.setClean();
}

void Document::retype(ScenarioFile file) {
    push(tr("typing"), [&](const ScenarioFile&) { return std::move(file); }, mergeIdFor("text"), true);
    setDraft(std::nullopt);
}

bool Document::fileHasChanged() const {
    try {
        return QFileInfo(path_).isFile() && readTextFile(path_) != savedText_;
    } catch (const InputError&) {
        return true;
    }
}

void Document::setFileMissing(bool missing) {
    if (missing != std::exchange(fileIsMissing_, missing))
        emit stateChanged();
}

bool Document::edit(const QString& label, const Edit& change) {
    topic_.clear();
    return push(label, change, gestureBase_ ? gesture_ : -1);
}

bool Document::editAgain(const QString& topic, const QString& label, const Edit& change) {
    return push(label, change, mergeIdFor(topic));
}

int Document::mergeIdFor(const QString& topic) {
    constexpr qint64 pauseThatEndsIt = 1500;
    endGesture();
    if (topic != std::exchange(topic_, topic) || sinceEdit_.hasExpired(pauseThatEndsIt))
        ++gesture_;
    sinceEdit_.start();
    return gesture_;
}

bool Document::push(const QString& label, const Edit& change, int mergeId, bool replaces) {
    try {
        ScenarioFile result = change(gestureBase_ ? *gestureBase_ : file_);
        if (result.text != file_.text)
            history_.push(new Command(*this, asMenuText(label), std::move(result), mergeId, replaces));
        return true;
    } catch (const InputError& error) {
        const std::string& key = error.place().key;
        emit refused(toQt(key.empty() ? error.cause() : key + ": " + error.cause()));
        return false;
    }
}

void Document::beginGesture() {
    gestureBase_ = file_;
    ++gesture_;
}

void Document::setDraft(std::optional<std::string> text) {
    if (text == draft_)
        return;
    draft_ = std::move(text);
    emit stateChanged();
}

void Document::become(ScenarioFile file) {
    file_ = std::move(file);
    ++revision_;
    emit changed();
}

} // namespace lab
