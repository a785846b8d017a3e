#pragma once

#include "ui/controls/scalar_control.h"
#include "ui/window/main_window.h"

#include <QTemporaryDir>
#include <QTest>

namespace lab::test {

/// Keeps settings and saved progress away from the user's own, and draws off screen unless told otherwise.
/// Make one before the QApplication.
class PrivateDesktop {
public:
    PrivateDesktop();

private:
    QTemporaryDir home_;
};

struct Finished {
    int status = 0;
    std::string output;
    QString errors;
};
/// Runs the real program, with no display.
Finished runProgram(const QStringList& arguments, const QStringList& environment = {});
std::string contentsOf(const QString& path);

/// The real window at 1366 × 768, worked with mouse and key events.
class WindowDriver {
public:
    explicit WindowDriver(const QString& scenario);

    Session session;
    std::unique_ptr<MainWindow> window;
    QTemporaryDir folder;

    /// The visible widget of that type and name.
    template <class Widget = QWidget>
    Widget& find(const QString& name = {}) const {
        for (Widget* widget : window->findChildren<Widget*>(name))
            if (widget->isVisible())
                return *widget;
        throw std::runtime_error("no visible " + std::string(Widget::staticMetaObject.className()) + " called " +
                                 name.toStdString());
    }

    /// Waits until nothing is running in the background.
    void settle() const;
    bool isSettled() const;
    void click(const QString& name) const;
    void trigger(const QString& action) const;
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    void openTab(const QString& title) const;
    /// With the keyboard, as a user would from the open list.
    void choose(const QString& box, const QString& item) const;
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) const;
    ValueSlider& slider(const QString& path) const;
    void dragSlider(const QString& path, double scalar) const;
    void type(const QString& path, const QString& text) const;
    void pauseAt(Time time);

    /// Runs `action`, and hands the dialog that it opens to `reply`.
    static void withDialog(const std::function<void()>& action, const std::function<void(QWidget&)>& reply);
    /// Types a name in the test's folder into the file dialog that `action` opens, and returns the path.
    QString withFileDialog(const QString& name, const std::function<void()>& action) const;
    static void withAnswer(const QString& answer, const std::function<void()>& action);

    double figure(Side side, const std::string& subject, const std::string& metric) const;
    Value afterValue(const std::string& path) const;
};

} // namespace lab::test
