#pragma once

#include <QWidget>

namespace lab::test {

/// Paints every visible part of a window onto a device that notes where each piece of text lands, and describes each
/// that is cut off, shortened or written over another.
QStringList faultyLabelsIn(QWidget& window);

} // namespace lab::test
