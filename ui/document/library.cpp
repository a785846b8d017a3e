#include "ui/document/library.h"

#include "core/lessons/staging.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "core/scenario/toml_values.h"
#include "ui/document/files.h"
#include "ui/document/qt_text.h"

#include <QDir>
#include <QStandardPaths>
#include <fmt/format.h>

namespace lab {
namespace {

QString pathIn(const QString& folder, const std::string& name) {
    return keyText({name}) == name ? folder + "/" + toQt(name) + ".toml" : QString();
}

std::vector<std::string> builtInNames() {
    std::vector<std::string> names;
    for (const QFileInfo& file : QDir(":/scenarios").entryInfoList() + QDir(":/lessons").entryInfoList())
        names.push_back(file.baseName().toStdString());
    return names;
}

/// A built-in that has been redesigned keeps its first form for lessons.
std::string lessonWorld(const std::string& name) {
    const QString first = pathIn(":/lesson-worlds", name);
    return QFileInfo::exists(first) ? readTextFile(first) : builtInScenario(name);
}

CatalogEntry entryOf(const std::string& group, const std::string& name, bool isLesson) {
    const toml::table file = parseToml(readTextFile(pathIn(isLesson ? ":/lessons" : ":/scenarios", name)));
    return {group, name, readText(file.at("title")), readText(file.at("about")), isLesson};
}

} // namespace

std::vector<CatalogEntry> catalog() {
    const toml::table order = parseToml(readTextFile(":/catalog.toml"));
    std::vector<CatalogEntry> entries;
    for (const toml::node& group : readList(order.at("group")))
        for (const toml::node& name : readList(readTable(group).at("scenarios")))
            entries.push_back(entryOf(readText(readTable(group).at("title")), readText(name), false));
    for (const toml::node& name : readList(order.at("lessons")))
        entries.push_back(entryOf("Lessons", readText(name), true));
    return entries;
}

std::string builtInScenario(const std::string& name) {
    const QString path = pathIn(":/scenarios", lowered(name));
    if (!QFile::exists(path))
        throw InputError(
            fmt::format("there is no file or built-in called \"{}\"{}", name, suggestion(name, builtInNames())));
    return readTextFile(path);
}

ScenarioFile newScenario() {
    return readScenario(readTextFile(":/template.toml"));
}

Opened Library::open(const QString& pathOrName) {
    const std::string name = pathOrName.toStdString();
    const QFileInfo info(pathOrName);
    if ((!info.exists() || info.isDir()) && keyText({name}) == name) {
        if (const Lesson* builtIn = readIfThere(pathIn(":/lessons", lowered(name))))
            return {stage(*builtIn, 0, builtIn->world), {}, builtIn};
        return {readScenario(builtInScenario(name))};
    }
    return inFile(pathOrName, [&] {
        std::string text = readTextFile(pathOrName);
        if (!looksLikeLesson(text))
            return Opened{readScenario(std::move(text)), info.absoluteFilePath()};
        const std::scoped_lock lock(mutex_);
        const Lesson* lesson = opened_.emplace_back(&read(pathOrName));
        return Opened{stage(*lesson, 0, lesson->world),
                      {},
                      lesson,
                      lesson->edition.empty() ? QString() : info.absoluteFilePath()};
    });
}

void Library::prefer(const QString& path) {
    const std::scoped_lock lock(mutex_);
    preferred_.push_back(&read(path));
}

void Library::keepCopy(const Lesson& lesson, const QString& path) {
    QDir().mkpath(dataFolder("lessons"));
    writeFile(dataFile("lessons", lesson.name, lesson.edition), readTextFile(path));
}

const Lesson& Library::read(const QString& path) {
    const std::string text = readTextFile(path);
    Lesson lesson = inFile(path, [&] { return readLesson(text, lessonWorld); });
    if (!isBuiltInLesson(lesson.name) || editionOf(readTextFile(pathIn(":/lessons", lesson.name))) != editionOf(text))
        lesson.edition = editionOf(text);
    const auto known = std::ranges::find_if(
        lessons_, [&](const Lesson& each) { return each.name == lesson.name && each.edition == lesson.edition; });
    return known == lessons_.end() ? lessons_.emplace_back(std::move(lesson)) : *known;
}

const Lesson* Library::readIfThere(const QString& path) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = ownFiles_.find(path); known != ownFiles_.end())
        return known->second;
    return QFile::exists(path) ? ownFiles_[path] = &read(path) : nullptr;
}

const Lesson& Library::lesson(const std::string& name, const std::string& edition) {
    const std::scoped_lock lock(mutex_);
    const auto among = [&](const std::vector<const Lesson*>& lessons, bool anyEdition) -> const Lesson* {
        const auto found = std::ranges::find_if(lessons.rbegin(), lessons.rend(), [&](const Lesson* each) {
            return each->name == name && (anyEdition || each->edition == edition);
        });
        return found == lessons.rend() ? nullptr : *found;
    };
    // Work saved before lessons had editions names none, and takes the newest file of its name.
    const auto newestKept = [&] {
        const QString stem = toQt(name);
        const QFileInfoList kept =
            QDir(dataFolder("lessons")).entryInfoList({stem + ".toml", stem + ".*.toml"}, QDir::Files, QDir::Time);
        return edition.empty() && keyText({name}) == name ? readIfThere(kept.value(0).filePath()) : nullptr;
    };
    const std::initializer_list<std::function<const Lesson*()>> searches{
        [&] { return among(preferred_, false); },
        [&] { return among(preferred_, true); },
        [&] { return among(opened_, false); },
        [&] { return readIfThere(edition.empty() ? pathIn(":/lessons", name) : dataFile("lessons", name, edition)); },
        [&] {
            const Lesson* other = among(opened_, true);
            return other && !other->edition.empty() ? other : nullptr;
        },
        newestKept};
    for (const auto& search : searches)
        if (const Lesson* found = search())
            return *found;
    throw InputError(fmt::format("the lesson \"{}\" {}; open its file first, or give it with --lesson", name,
                                 isBuiltInLesson(name) ? "is an edited copy of the built-in one" : "is not built in"));
}

const Lesson* Library::lessonOf(const ScenarioFile& file) {
    return file.coursework.lesson.empty() ? nullptr : &lesson(file.coursework.lesson, file.coursework.edition);
}

bool Library::isBuiltInLesson(const std::string& name) {
    return QFile::exists(pathIn(":/lessons", name));
}

QString Library::dataFile(const QString& kind, const std::string& name, const std::string& edition) {
    QString path = pathIn(dataFolder(kind), name);
    if (edition.empty() || path.isEmpty())
        return path;
    return keyText({edition}) == edition ? path.chopped(4) + toQt(edition) + ".toml" : QString();
}

QString Library::dataFolder(const QString& kind) {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/timeout-lab/" + kind;
}

} // namespace lab
