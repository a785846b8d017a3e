#pragma once

#include <QWidget>

/// Qt orders Tab by when widgets were made. Views, controls and questions are made as they are needed, so here the
/// order is read from the layouts each time instead.
namespace lab {

/// What Tab can stop at inside a widget, in reading order.
QList<QWidget*> tabStopsIn(QWidget& part);
/// Where Tab or Shift+Tab goes from the widget that has the focus. Null if there is nowhere.
QWidget* nextTabStop(QWidget& window, QWidget* focused, bool forwards);

} // namespace lab
