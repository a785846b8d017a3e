#include "app/verbs.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <cstdlib>
#include <iostream>

namespace lab::app {
namespace {

/// Qt ends the program with abort() when it cannot reach a display. This says what to do instead.
void explainMissingDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
    if (type != QtFatalMsg)
        return;
    std::cerr << "timeout-lab: there is no display to open the window on. The table needs none: try `timeout-lab run "
                 "mercado`.\n";
    std::_Exit(static_cast<int>(Exit::BadInput));
}

} // namespace

Exit openWindow(const Arguments& arguments) {
    const QString source = toQt(arguments.scenario.empty() ? "mercado-live" : arguments.scenario);
    // A mistyped verb or a bad file is worth hearing about even where there is no display.
    if (!arguments.scenario.empty())
        Library().open(source);
    const QtMessageHandler usual = qInstallMessageHandler(explainMissingDisplay);
    QtArguments qt({"timeout-lab"});
    const QApplication application(qt.count, qt.pointers.data());
    qInstallMessageHandler(usual);
    QApplication::setApplicationVersion(LAB_VERSION);
    prepareApplication();
    Session session;
    session.open(source);
    MainWindow window(session);
    window.show();
    QTimer::singleShot(0, &window, [&] { window.files().offerRecovery(); });
    QApplication::exec();
    return Exit::Done;
}

} // namespace lab::app
