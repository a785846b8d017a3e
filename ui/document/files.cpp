#include "ui/document/files.h"

#include "core/scenario/reader.h"
#include "core/scenario/stated_limits.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QStringDecoder>
#include <fmt/format.h>

namespace lab {
namespace {

[[noreturn]] void fail(const QFileDevice& file, std::string_view doing) {
    throw InputError({.file = file.fileName().toStdString()},
                     fmt::format("cannot {} it: {}", doing, file.errorString().toStdString()));
}

/// Decodes a file piece by piece.
class TextFile {
public:
    TextFile(const QString& path, std::size_t limit) : file_(path), limit_(static_cast<qint64>(limit)) {
        if (!file_.open(QIODevice::ReadOnly))
            fail(file_, "read");
        requireWithinLimit(file_.size());
        decoder_ = QStringDecoder(QStringConverter::encodingForData(file_.peek(4)).value_or(QStringConverter::Utf8));
    }

    std::string next() {
        const QByteArray bytes = file_.read(qint64{1} << 15U);
        if (file_.error() != QFile::NoError)
            fail(file_, "read");
        requireWithinLimit(done_ += bytes.size());
        return QString(decoder_(bytes)).toStdString();
    }

    bool hadBadBytes() const { return decoder_.hasError(); }
    double shareDone() const {
        return static_cast<double>(done_) / static_cast<double>(std::max({file_.size(), done_, qint64{1}}));
    }

private:
    void requireWithinLimit(qint64 bytes) const {
        if (bytes > limit_)
            throw InputError({.file = file_.fileName().toStdString()},
                             fmt::format("the file is past the limit of {} MB", limit_ / 1'000'000));
    }

    QFile file_;
    QStringDecoder decoder_;
    qint64 limit_;
    qint64 done_ = 0;
};

void writeAll(QFileDevice& file, std::string_view bytes) {
    const QByteArrayView view(bytes);
    // QSaveFile::commit() does not notice a failure of its own last flush, so the flush is done here.
    if (!file.open(QIODevice::WriteOnly) || file.write(view.data(), view.size()) != view.size() || !file.flush())
        fail(file, "write");
}

} // namespace

std::string readTextFile(const QString& path) {
    TextFile file(path, limits::fileBytes);
    std::string text;
    for (std::string piece = file.next(); !piece.empty(); piece = file.next())
        text += piece;
    if (file.hadBadBytes() || text.find('\0') != std::string::npos) {
        const std::string good = text.substr(0, std::min(text.find("\uFFFD"), text.find('\0')));
        throw InputError({path.toStdString(), static_cast<int>(std::ranges::count(good, '\n')) + 1},
                         "this is not UTF-8 text; save the file again as UTF-8");
    }
    return text;
}

void writeFile(const QString& path, std::string_view bytes) {
    // Renaming over a pipe or a device would destroy it.
    if (const QFileInfo target(path); target.exists() && !target.isFile()) {
        QFile device(path);
        writeAll(device, bytes);
        return;
    }
    QSaveFile file(path);
    writeAll(file, bytes);
    if (!file.commit())
        fail(file, "write");
}

void requireNoScenarioAt(const QString& path) {
    const QFileInfo file(path);
    if (!file.isFile() || file.size() == 0)
        return;
    // The ending counts too, since a file with a typo in it is still somebody's work.
    if (file.suffix().toLower() == "toml" ||
        (file.isReadable() && startsLikeScenario(TextFile(path, static_cast<std::size_t>(file.size())).next())))
        throw InputError({.file = path.toStdString()}, "this is a scenario, a lesson or a hand-in, and the output "
                                                       "would replace it; name another file for the output");
}

Measurement readLatencyFile(const QString& path, const LatencyChoices& choices, Supervisor* supervisor,
                            const std::function<void(double)>& progress) {
    TextFile file(path, limits::latencyFileBytes);
    const TextSource source = [&] {
        throwIfCancelled(supervisor);
        if (progress)
            progress(file.shareDone());
        return file.next();
    };
    return inFile(path, [&] { return readLatencies(source, choices); });
}

} // namespace lab
