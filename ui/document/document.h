#pragma once

#include "ui/document/library.h"

#include <QElapsedTimer>
#include <QObject>
#include <QUndoStack>

namespace lab {

/// The open scenario: its text, its file and its history.
class Document : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<ScenarioFile(const ScenarioFile&)>;

    Document();
    ~Document() override;

    const ScenarioFile& file() const { return file_; }
    const Scenario& scenario() const { return file_.scenario; }
    /// Rises with every change.
    int revision() const { return revision_; }
    const QString& path() const { return path_; }
    QUndoStack& history() { return history_; }
    bool isModified() const { return !history_.isClean() || draft_.has_value() || fileIsMissing_; }
    /// Whether text from elsewhere has taken the place of what was opened. Undo can make it false again.
    bool wasReplaced() const { return replacements_ > 0; }

    /// What the file held when the document was last read from it or written to it.
    const std::string& savedText() const { return savedText_; }
    /// Whether the file now holds anything else, which saving would destroy.
    bool fileHasChanged() const;
    void setFileMissing(bool missing);

    void open(Opened source);
    /// Throws an InputError, and then nothing has changed.
    void saveAs(const QString& path);
    /// Unsaved work from a crash, with the savedText() that it had.
    void recover(Opened source, std::string savedText);
    /// Takes the file's new text, as one undoable edit.
    void reload(ScenarioFile file);
    /// Takes what was typed or pasted as text. A run of typing is one undo step.
    void retype(ScenarioFile file);

    /// An edit that throws an InputError changes nothing, and is reported by refused().
    bool edit(const QString& label, const Edit& change);
    /// Until the gesture ends, each edit starts again from the scenario as it is now, and all make one undo step.
    void beginGesture();
    void endGesture() { gestureBase_.reset(); }
    /// For typing and key presses: edits that follow one another with the same `topic` make one undo step.
    bool editAgain(const QString& topic, const QString& label, const Edit& change);

    /// Text that does not parse yet. It is kept beside the last scenario that did.
    const std::optional<std::string>& draft() const { return draft_; }
    void setDraft(std::optional<std::string> text);
    const std::string& latestText() const { return draft_ ? *draft_ : file_.text; }

signals:
    void opened();
    void changed();
    void saved();
    void stateChanged();
    void refused(const QString& reason);

private:
    class Command;
    int mergeIdFor(const QString& topic);
    bool push(const QString& label, const Edit& change, int mergeId, bool replaces = false);
    void become(ScenarioFile file);

    ScenarioFile file_;
    QString path_;
    std::string savedText_;
    bool fileIsMissing_ = false;
    int replacements_ = 0;
    std::optional<std::string> draft_;
    std::optional<ScenarioFile> gestureBase_;
    int revision_ = 0;
    int gesture_ = 0;
    QString topic_;
    QElapsedTimer sinceEdit_;
    QUndoStack history_;
};

} // namespace lab
