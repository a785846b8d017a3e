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
    const Lesson* lessonStarted = nullptr;
    QString lessonPath{}; ///< If that lesson came from a file.
};

/// Finds lessons. An edited copy is another lesson, even if it keeps the name. Safe to share between threads.
class Library {
public:
    /// A file if there is one at that path, otherwise a built-in. A lesson opens at its first step.
    Opened open(const QString& pathOrName);
    /// Makes this file the lesson for all work of its name, as --lesson does.
    void prefer(const QString& path);
    /// Keeps a copy of a lesson's file, so that work saved from it opens again.
    static void keepCopy(const Lesson& lesson, const QString& path);

    const Lesson& lesson(const std::string& name, const std::string& edition = {});
    /// Null if the file belongs to no lesson.
    const Lesson* lessonOf(const ScenarioFile& file);

    /// Where the program keeps its own files: "lessons", "progress" or "recovery".
    static QString dataFolder(const QString& kind);
    /// One lesson's file in such a folder.
    static QString dataFile(const QString& kind, const std::string& name, const std::string& edition);
    static bool isBuiltInLesson(const std::string& name);

private:
    const Lesson& read(const QString& path);
    const Lesson* readIfThere(const QString& path);

    std::recursive_mutex mutex_;
    std::list<Lesson> lessons_;                 ///< Never shrinks, since background work may still read any of them.
    std::map<QString, const Lesson*> ownFiles_; ///< Built in or kept, by path.
    std::vector<const Lesson*> preferred_;      ///< These two have the latest last.
    std::vector<const Lesson*> opened_;
};

} // namespace lab
