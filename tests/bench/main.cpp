#include "tests/bench/bench.h"
#include "tests/support/window_driver.h"
#include "ui/document/files.h"

#include <QApplication>
#include <QDir>

namespace lab::bench {

QStringList largeSystems() {
    return qEnvironmentVariable("LAB_BENCH_SYSTEMS").split(QDir::listSeparator(), Qt::SkipEmptyParts)
           << QString(LAB_SOURCE_DIR "/tests/data/marketplace.toml");
}

QString scratchFile(const QString& name, std::string_view contents) {
    static const QTemporaryDir folder;
    writeFile(folder.filePath(name), contents);
    return folder.filePath(name);
}

} // namespace lab::bench

int main(int argc, char** argv) try {
    const lab::test::PrivateDesktop desktop;
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    lab::prepareApplication();
    if (QApplication::arguments().contains("first-frame"))
        lab::bench::showFirstFrame();
    lab::bench::addWindowBenchmarks();
    lab::bench::addCommandBenchmarks();
    lab::bench::addEditBenchmarks();
    benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
