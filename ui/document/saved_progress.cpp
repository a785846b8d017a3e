#include "ui/document/saved_progress.h"

#include "core/lessons/staging.h"
#include "core/scenario/reader.h"
#include "ui/document/files.h"
#include "ui/document/library.h"
#include "ui/document/qt_text.h"

#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <QSettings>

namespace lab {
namespace {

/// Under it, the settings hold the progress that was last saved from a lesson at this path.
QString settingsKey(const Lesson& lesson, const QString& lessonPath) {
    return "progress/" + toQt(lesson.name + "-" + editionOf(lessonPath.toStdString()));
}

} // namespace

SavedProgress::SavedProgress(const Lesson& lesson, QString lessonPath)
    : lesson_(&lesson), lessonPath_(std::move(lessonPath)),
      path_(Library::dataFile("progress", lesson.name, lesson.edition)) {}

/// A lesson that was corrected in place goes on from the work done before the correction.
QString SavedProgress::earlierEdition() const {
    if (lessonPath_.isEmpty())
        return {};
    if (const QVariant earlier = QSettings().value(settingsKey(*lesson_, lessonPath_)); earlier.isValid())
        return earlier.toString();
    // Before lessons had editions, progress and the lesson's copy were kept by name alone.
    const QString copy = Library::dataFile("lessons", lesson_->name, "");
    const bool wasOpenedThen = QFile::exists(copy) && (!Library::isBuiltInLesson(lesson_->name) ||
                                                       editionOf(readTextFile(copy)) == lesson_->edition);
    return wasOpenedThen ? Library::dataFile("progress", lesson_->name, "") : QString();
}

std::optional<ScenarioFile> SavedProgress::load() {
    known_.reset();
    const bool isOwn = QFile::exists(path_);
    const QString path = isOwn ? path_ : earlierEdition();
    if (!QFile::exists(path))
        return std::nullopt;
    try {
        const ScenarioFile saved = inFile(path, [&] { return readScenario(readTextFile(path)); });
        ScenarioFile staged = restage(*lesson_, stepOf(*lesson_, saved), saved);
        if (isOwn)
            known_ = saved.text;
        return staged;
    } catch (const InputError& error) {
        const QString aside = path + ".unreadable-" + QString::number(QDateTime::currentMSecsSinceEpoch());
        throw isOwn && QFile::rename(path, aside) ? error.inFile(aside.toStdString()) : error;
    }
}

bool SavedProgress::save(const std::string& text) {
    constexpr int longestWait = 2000;
    QDir().mkpath(Library::dataFolder("progress"));
    QLockFile lock(path_ + ".lock");
    // Where no lock can be made, the write fails too, and says why.
    if (!lock.tryLock(longestWait) && lock.error() == QLockFile::LockFailedError)
        throw InputError({.file = path_.toStdString()}, "another program has locked it");
    if (QFile::exists(path_) && readTextFile(path_) != known_)
        return false;
    writeFile(path_, text);
    known_ = text;
    if (!lessonPath_.isEmpty())
        QSettings().setValue(settingsKey(*lesson_, lessonPath_), path_);
    return true;
}

} // namespace lab
