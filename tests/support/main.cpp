#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QFileInfo>
#include <iostream>

namespace lab::test {

std::map<std::string, Suite>& suites() {
    static std::map<std::string, Suite> all;
    return all;
}

bool addSuite(const char* file, SuiteMaker make) noexcept {
    const QFileInfo source(file);
    return suites().emplace(source.baseName().toStdString(), Suite{make, source.path().endsWith("tests/ui")}).second;
}

} // namespace lab::test

/// lab_tests SUITE [Qt Test's own arguments]
int main(int argc, char** argv) {
    using namespace lab::test;
    if (argc < 2 || !suites().contains(argv[1])) {
        std::cerr << "Name a suite:\n";
        for (const auto& entry : suites())
            std::cerr << "  " << entry.first << '\n';
        return 2;
    }
    const PrivateDesktop desktop;
    int qtArguments = 1;
    const Suite& suite = suites().at(argv[1]);
    std::optional<QApplication> application;
    if (suite.needsApplication) {
        application.emplace(qtArguments, argv);
        lab::prepareApplication();
    }
    return QTest::qExec(suite.make().get(), argc - 1, argv + 1);
}
