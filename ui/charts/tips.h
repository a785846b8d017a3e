#pragma once

#include "ui/document/qt_text.h"

#include <QToolTip>
#include <algorithm>
#include <vector>

namespace lab {

/// The tooltips of what a chart has painted. Where two overlap, the first wins.
class Tips {
public:
    void clear() { tips_.clear(); }
    void add(const QRectF& place, const QString& text) { tips_.emplace_back(place, text); }

    void show(QPointF place, QPoint onScreen, QWidget* chart) const {
        const auto tip = std::ranges::find_if(tips_, [&](const auto& each) { return each.first.contains(place); });
        QToolTip::showText(onScreen, tip == tips_.end() ? QString() : asRichText(tip->second), chart);
    }

private:
    std::vector<std::pair<QRectF, QString>> tips_;
};

} // namespace lab
