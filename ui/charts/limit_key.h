#pragma once

#include "core/scenario/duration.h"

#include <QFontMetrics>
#include <QStringList>
#include <vector>

namespace lab {

struct NamedLimit {
    QString name;
    Time value;
};

/// Names limits in rows of text, longest first, as their lines lie from the top down. `limits` come most important
/// first, since those that do not fit are only counted, along with the `undrawn`.
QStringList limitKey(std::vector<NamedLimit> limits, std::size_t undrawn, const QFontMetrics& metrics, int width,
                     qsizetype mostRows);

} // namespace lab
