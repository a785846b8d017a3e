#include "ui/charts/limit_key.h"

#include "ui/document/qt_text.h"

#include <QObject>
#include <algorithm>

namespace lab {
namespace {

QStringList wrapped(const QStringList& items, const QFontMetrics& metrics, int width) {
    QStringList rows;
    for (const QString& item : items) {
        const QString longer = rows.isEmpty() ? item : rows.last() + "  ·  " + item;
        if (!rows.isEmpty() && metrics.horizontalAdvance(longer) <= width)
            rows.last() = longer;
        else
            rows << metrics.elidedText(item, Qt::ElideLeft, width);
    }
    return rows;
}

} // namespace

QStringList limitKey(std::vector<NamedLimit> limits, std::size_t undrawn, const QFontMetrics& metrics, int width,
                     qsizetype mostRows) {
    for (std::size_t unnamed = undrawn; !limits.empty(); limits.pop_back(), ++unnamed) {
        std::vector<NamedLimit> inOrder = limits;
        std::ranges::stable_sort(inOrder, std::greater(), &NamedLimit::value);
        QStringList items;
        for (const NamedLimit& limit : inOrder)
            items << limit.name + " " + durationText(limit.value);
        items.first().prepend(QObject::tr("dashed: "));
        if (unnamed > 0)
            items << QObject::tr("%1 more").arg(unnamed);
        if (const QStringList rows = wrapped(items, metrics, width); rows.size() <= mostRows || limits.size() == 1)
            return rows.first(std::min(rows.size(), mostRows));
    }
    return {};
}

} // namespace lab
