#include "tests/support/window_driver.h"

#include "core/scenario/path.h"
#include "ui/controls/control_panel.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/dialogs/protect_dialog.h"

#include <QAbstractItemView>
#include <QFileDialog>
#include <QProcess>
#include <QTabBar>

namespace lab::test {

PrivateDesktop::PrivateDesktop() {
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home_.path().toUtf8());
    QLocale::setDefault(QLocale::c());
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("LAB_TEST_PLATFORM", "offscreen").toUtf8());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
}

Finished runProgram(const QStringList& arguments, const QStringList& environment) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        variables.remove(variable);
    for (const QString& entry : environment)
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    QProcess program;
    program.setProcessEnvironment(variables);
    program.start(LAB_PROGRAM, arguments);
    program.waitForFinished(-1);
    return {program.exitStatus() == QProcess::NormalExit ? program.exitCode() : -1,
            program.readAllStandardOutput().toStdString(), program.readAllStandardError()};
}

std::string contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "no file";
}

WindowDriver::WindowDriver(const QString& scenario) {
    session.open(scenario);
    window = std::make_unique<MainWindow>(session);
    window->setWindowState(Qt::WindowNoState);
    window->resize(1366, 768);
    window->show();
    window->activateWindow();
    if (!QTest::qWaitForWindowActive(window.get()))
        throw std::runtime_error("the window did not open");
    settle();
}

bool WindowDriver::isSettled() const {
    const auto isBusy = [](const auto* part) { return part->isBusy(); };
    return !session.runner.isBusy() && !session.insights.isBusy() && !session.course.isBusy() &&
           std::ranges::none_of(window->findChildren<DetailView*>(), isBusy) &&
           std::ranges::none_of(window->findChildren<ImportDialog*>(), isBusy) &&
           std::ranges::none_of(window->findChildren<ProtectDialog*>(), isBusy) &&
           !window->findChild<ControlPanel*>()->strips().isBusy();
}

void WindowDriver::settle() const {
    QCoreApplication::processEvents();
    if (!QTest::qWaitFor([this] { return isSettled(); }, 300'000))
        throw std::runtime_error("the window never settled");
    QTest::qWait(1);
}

void WindowDriver::click(const QString& name) const {
    QWidget& widget = find(name);
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {7, widget.height() / 2});
    settle();
}

void WindowDriver::trigger(const QString& action) const {
    window->findChild<QAction*>(action)->trigger();
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const {
    window->activateWindow();
    if (QTest::qWaitForWindowActive(window.get()))
        QTest::keyClick(window->windowHandle(), key, modifiers);
    settle();
}

void WindowDriver::openTab(const QString& title) const {
    auto& bar = find<QTabBar>();
    for (int index = 0; index < bar.count(); ++index)
        if (bar.tabText(index).startsWith(title))
            QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(index).center());
    settle();
}

void WindowDriver::choose(const QString& box, const QString& item) const {
    QWidget& named = find(box);
    auto& list = qobject_cast<QComboBox*>(&named) ? static_cast<QComboBox&>(named) : *named.findChild<QComboBox*>();
    const int index = list.findText(item) >= 0 ? list.findText(item) : list.findText(item, Qt::MatchStartsWith);
    if (index < 0)
        throw std::runtime_error("no item " + item.toStdString());
    list.showPopup();
    list.view()->setCurrentIndex(list.model()->index(index, 0));
    QTest::keyClick(list.view(), Qt::Key_Return);
    settle();
}

void WindowDriver::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers) const {
    constexpr int steps = 6;
    QTest::mousePress(&widget, Qt::LeftButton, modifiers, from);
    for (int step = 1; step <= steps; ++step) {
        QTest::mouseMove(&widget, from + (to - from) * step / steps);
        QTest::qWait(2);
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to);
    settle();
}

ValueSlider& WindowDriver::slider(const QString& path) const {
    return find<ScalarControl>(path).slider();
}

void WindowDriver::dragSlider(const QString& path, double scalar) const {
    ValueSlider& dragged = slider(path);
    drag(dragged, dragged.pointOf(dragged.scalar()), dragged.pointOf(scalar));
}

void WindowDriver::type(const QString& path, const QString& text) const {
    auto* box = find(path).findChild<QLineEdit*>();
    box->setFocus();
    box->selectAll();
    QTest::keyClicks(box, text);
    QTest::keyClick(box, Qt::Key_Return);
    settle();
}

void WindowDriver::pauseAt(Time time) {
    session.playback.setPlaying(false);
    session.playback.seek(time);
}

void WindowDriver::withDialog(const std::function<void()>& action, const std::function<void(QWidget&)>& reply) {
    bool replied = false;
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, [&] {
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            watch.stop();
            reply(*dialog);
            replied = true;
        }
    });
    watch.start(5);
    action();
    if (!QTest::qWaitFor([&] { return replied; }, 60'000))
        throw std::runtime_error("no dialog opened");
}

QString WindowDriver::withFileDialog(const QString& name, const std::function<void()>& action) const {
    const QString path = folder.filePath(name);
    withDialog(action, [&](QWidget& dialog) {
        auto* box = dialog.findChild<QLineEdit*>("fileNameEdit");
        box->setText(path);
        QTest::keyClick(box, Qt::Key_Return);
    });
    settle();
    return path;
}

void WindowDriver::withAnswer(const QString& answer, const std::function<void()>& action) {
    withDialog(action, [&](QWidget& dialog) {
        for (QPushButton* button : dialog.findChildren<QPushButton*>())
            if (button->text().remove('&').startsWith(answer))
                QTest::mouseClick(button, Qt::LeftButton);
    });
}

double WindowDriver::figure(Side side, const std::string& subject, const std::string& metric) const {
    const Results& results = *session.results();
    return probeOf(results.graph, subject, metric).read(results.of(side).run()).value_or(std::nan(""));
}

Value WindowDriver::afterValue(const std::string& path) const {
    const System after = session.document.scenario().finalAfter();
    return valueAt(after, parseAddress(after, path));
}

} // namespace lab::test
