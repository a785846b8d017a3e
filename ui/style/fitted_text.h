#pragma once

#include <QPainter>

namespace lab {

/// Writes the first of these texts that fits the box, or else the last, shortened. An empty one gives up instead.
/// Returns the room that it took.
QRectF writeFitted(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QStringList& texts,
                   const QColor& colour);

} // namespace lab
