#pragma once

#include <QWidget>

namespace lab {

/// The index of the answer. Enter gives `usual`, which must lose nothing by surprise, and Escape gives the last.
qsizetype ask(QWidget& parent, const QString& question, const QStringList& answers, qsizetype usual = 0);

} // namespace lab
