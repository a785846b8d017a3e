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
    const auto start = [](const Lesson& lesson) { return Opened{stage(lesson, 0, lesson.world), {}, true}; };
    const std::string name = pathOrName.toStdString();
    const QFileInfo info(pathOrName);
    if (!info.exists() || (info.isDir() && keyText({name}) == name)) {
        if (QFile::exists(pathIn(":/lessons", lowered(name))))
            return start(lesson(lowered(name)));
        if (keyText({name}) == name)
            return {readScenario(builtInScenario(name))};
    }
    return inFile(pathOrName, [&] {
        std::string text = readTextFile(pathOrName);
        if (looksLikeLesson(text))
            return start(addLesson(pathOrName));
        return Opened{readScenario(std::move(text)), info.absoluteFilePath()};
    });
}

const Lesson& Library::addLesson(const QString& path) {
    const std::scoped_lock lock(mutex_);
    const Lesson& added =
        lessons_.emplace_back(inFile(path, [&] { return readLesson(readTextFile(path), builtInScenario); }));
    byName_[added.name] = &added;
    return added;
}

const Lesson& Library::lesson(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = byName_.find(name); known != byName_.end())
        return *known->second;
    for (const QString& folder : {QString(":/lessons"), dataFolder("lessons")})
        if (QFile::exists(pathIn(folder, name)))
            return addLesson(pathIn(folder, name));
    throw InputError(
        fmt::format("the lesson \"{}\" is not built in; open its file first, or give it with --lesson", name));
}

const Lesson* Library::lessonOf(const ScenarioFile& file) {
    return file.coursework.lesson.empty() ? nullptr : &lesson(file.coursework.lesson);
}

QString Library::dataFolder(const QString& kind) {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/timeout-lab/" + kind;
}

} // namespace lab
