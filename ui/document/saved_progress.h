#pragma once

#include "core/lessons/lesson.h"

#include <QString>

namespace lab {

/// A student's progress in one lesson, on disk. Other windows may hold the same one, so it replaces only text that it
/// has read or written itself.
class SavedProgress {
public:
    /// `lessonPath` is empty for a built-in lesson.
    SavedProgress(const Lesson& lesson, QString lessonPath);

    const Lesson& lesson() const { return *lesson_; }
    const QString& lessonPath() const { return lessonPath_; }

    /// Nothing if the lesson has not been begun. Progress that cannot be read is set aside, with an InputError.
    std::optional<ScenarioFile> load();
    /// False if another window has written since, and then nothing is written. May throw an InputError.
    bool save(const std::string& text);

private:
    QString earlierEdition() const;

    const Lesson* lesson_;
    QString lessonPath_;
    QString path_;
    std::optional<std::string> known_;
};

} // namespace lab
