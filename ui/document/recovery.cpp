#include "ui/document/recovery.h"

#include "core/scenario/reader.h"
#include "ui/document/files.h"
#include "ui/document/qt_text.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace lab {
namespace {

QJsonObject readCopy(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

} // namespace

Recovery::Recovery(Session& session)
    : session_(session), document_(session.document),
      file_(Library::dataFolder("recovery") + "/" + QUuid::createUuid().toString(QUuid::Id128) + ".json"),
      lock_(file_ + ".lock") {
    delay_.setSingleShot(true);
    delay_.setInterval(1000);
    connect(&delay_, &QTimer::timeout, this, &Recovery::write);
    const auto schedule = [this] {
        if (!delay_.isActive())
            delay_.start();
    };
    connect(&document_, &Document::changed, this, schedule);
    connect(&document_, &Document::stateChanged, this, schedule);
    connect(&session.course, &Course::overtaken, this, schedule);
}

Recovery::~Recovery() {
    if (std::uncaught_exceptions() == 0)
        QFile::remove(file_);
}

void Recovery::write() {
    if (!session_.hasUnsavedWork()) {
        QFile::remove(file_);
        return;
    }
    QJsonObject copy{{"title", toQt(document_.file().title)},
                     {"path", document_.path()},
                     {"text", toQt(document_.file().text)},
                     {"saved", toQt(document_.savedText())}};
    if (const std::optional<std::string>& draft = document_.draft())
        copy["draft"] = toQt(*draft);
    try {
        QDir().mkpath(Library::dataFolder("recovery"));
        if (!lock_.isLocked())
            lock_.tryLock();
        writeFile(file_, QJsonDocument(copy).toJson().toStdString());
    } catch (const InputError& error) {
        emit failed(tr("No recovery copy could be kept. %1").arg(error.what()));
    }
}

std::vector<Recovery::Copy> Recovery::abandonedCopies() {
    std::vector<Copy> copies;
    for (const QFileInfo& file :
         QDir(Library::dataFolder("recovery")).entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        // With no time limit, a lock is stale only when its process is gone.
        lock.setStaleLockTime(0);
        if (lock.tryLock())
            copies.push_back({file.filePath(), readCopy(file.filePath())["title"].toString(), file.lastModified()});
    }
    return copies;
}

void Recovery::restore(const Copy& copy) {
    const QJsonObject saved = readCopy(copy.file);
    // If the file has been written since, the copy comes back untitled, so that Save cannot replace newer work.
    const QString path = saved["path"].toString();
    document_.recover({inFile(copy.file, [&] { return readScenario(saved["text"].toString().toStdString()); }),
                       QFileInfo(path).lastModified() > copy.written ? QString() : path},
                      saved["saved"].toString().toStdString());
    if (saved.contains("draft"))
        document_.setDraft(saved["draft"].toString().toStdString());
    write();
    if (QFile::exists(file_))
        discard(copy);
}

void Recovery::discard(const Copy& copy) {
    QFile::remove(copy.file);
}

} // namespace lab
