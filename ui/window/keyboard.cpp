#include "ui/controls/control_panel.h"
#include "ui/controls/transport.h"
#include "ui/lessons/lesson_panel.h"
#include "ui/window/main_window.h"
#include "ui/window/summary_panel.h"
#include "ui/window/tab_order.h"

#include <QKeyEvent>
#include <QMenuBar>

namespace lab {

/// The File menu's shortcuts work while typing, and act on what was typed. Left alone, a text box takes Ctrl+E.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || watched != focusWidget())
        return false;
    const QKeySequence key(static_cast<QKeyEvent*>(event)->keyCombination());
    if (std::ranges::count(menuBar()->actions().constFirst()->menu()->actions(), key, &QAction::shortcut) == 0)
        return false;
    QWidget* typedIn = focusWidget();
    typedIn->clearFocus();
    typedIn->setFocus();
    return true;
}

/// These come here only if the focused widget had no use for them.
void MainWindow::keyPressEvent(QKeyEvent* event) {
    auto* focusedButton = qobject_cast<QAbstractButton*>(focusWidget());
    if (focusedButton && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        focusedButton->click();
    else if (event->key() == Qt::Key_Space)
        findChild<QAction*>("play")->trigger();
    else if (event->key() == Qt::Key_Escape && projector_->isChecked())
        projector_->trigger();
    else if (event->key() == Qt::Key_Escape && !session_.isEditing())
        views_->open("picture");
    else
        QMainWindow::keyPressEvent(event);
}

bool MainWindow::focusNextPrevChild(bool next) {
    QWidget* stop = centralWidget() ? nextTabStop(*centralWidget(), focusWidget(), next) : nullptr;
    if (stop)
        stop->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return stop != nullptr;
}

void MainWindow::focusView() {
    focusRing_.turnOn();
    DetailView& view = views_->currentView();
    (view.focusProxy() ? static_cast<QWidget*>(&view) : &views_->bar())->setFocus(Qt::ShortcutFocusReason);
}

void MainWindow::focusNextPane(int direction) {
    QList<QWidget*> panes{transport_, lesson_, views_, controls_, summary_, &views_->bar()};
    panes.removeIf([](QWidget* pane) { return tabStopsIn(*pane).isEmpty(); });
    const qsizetype here =
        std::ranges::find_if(panes, [&](const QWidget* pane) { return pane->isAncestorOf(focusWidget()); }) -
        panes.begin();
    QWidget* pane = panes.value(here == panes.size() ? 0 : (here + direction + panes.size()) % panes.size());
    focusRing_.turnOn();
    if (pane)
        (pane == lesson_ ? pane : tabStopsIn(*pane).front())->setFocus(Qt::ShortcutFocusReason);
}

} // namespace lab
