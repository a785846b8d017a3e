#pragma once

#include "core/lessons/lesson.h"

#include <QString>
#include <list>
#include <mutex>

namespace lab {

struct CatalogEntry {
    std::string group;
    std::string name;
    std::string title;
    std::string about;
    bool isLesson = false;
};

/// Scenarios first, then lessons.
std::vector<CatalogEntry> catalog();
std::string builtInScenario(const std::string& name);
ScenarioFile newScenario();

/// What a name on the command line or a chosen file turned out to be.
struct Opened {
    ScenarioFile file;
    QString path{}; ///< Empty for anything built in, and for a lesson.
    bool isLessonStart = false;
};

/// Finds lessons by name: those added here, then the built-in ones, then those opened from disk before. Safe to share
/// between threads.
class Library {
public:
    /// A file if there is one at that path, otherwise a built-in. A lesson opens at its first step.
    Opened open(const QString& pathOrName);
    const Lesson& addLesson(const QString& path);
    const Lesson& lesson(const std::string& name);
    /// Null if the file belongs to no lesson.
    const Lesson* lessonOf(const ScenarioFile& file);

    /// Where the program keeps its own files: "lessons", "progress" or "recovery".
    static QString dataFolder(const QString& kind);

private:
    std::recursive_mutex mutex_;
    std::map<std::string, const Lesson*> byName_;
    std::list<Lesson> lessons_; ///< Never shrinks, since background work may still read an older version.
};

} // namespace lab
