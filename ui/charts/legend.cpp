#include "ui/charts/legend.h"

#include "core/analysis/plain_words.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QPainter>

namespace lab {
namespace {

constexpr int swatchWidth = 25;
constexpr double textScale = 0.88;

} // namespace

Legend::Legend(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Legend"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void Legend::setResults(const Results& results) {
    using Kind = Entry::Kind;
    std::vector<Entry> entries;
    for (std::size_t traffic = 0; traffic < std::min<std::size_t>(20, results.graph.traffics.size()); ++traffic)
        entries.push_back({Kind::Traffic, toQt(results.graph.traffics[traffic]).left(24), traffic});
    entries.push_back({Kind::Queue, tr("queued")});
    if (std::ranges::any_of(results.sides, [](const SideResults& side) { return !side.series->leakedThreads.empty(); }))
        entries.push_back({Kind::Leak, tr("leaked")});
    entries.insert(entries.end(), {{Kind::Median, "p50"}, {Kind::Tail, "p99"}});
    for (const Outcome outcome : allOutcomes) {
        const auto occurs = [&](const SideResults& side) {
            return std::ranges::count(side.series->dots, outcome, &Dot::outcome) > 0;
        };
        if (outcome == Outcome::Served || outcome == Outcome::Timeout || std::ranges::any_of(results.sides, occurs))
            entries.push_back({Kind::Result, toQt(plainNameOf(outcome)), static_cast<std::size_t>(outcome)});
    }
    if (entries == entries_)
        return;
    entries_ = std::move(entries);
    updateGeometry();
    update();
}

std::vector<QRect> Legend::arrange(int width) const {
    const QFontMetrics metrics(scaledFont(font(), textScale));
    std::vector<QRect> boxes;
    QPoint at(4, 0);
    for (const Entry& entry : entries_) {
        const QSize size(swatchWidth + metrics.horizontalAdvance(entry.text) + 9, metrics.height() + 2);
        if (at.x() + size.width() > width + 6 && at.x() > 4)
            at = {4, at.y() + size.height()};
        boxes.emplace_back(at, size);
        at.rx() += size.width();
    }
    return boxes;
}

int Legend::heightForWidth(int width) const {
    return entries_.empty() ? fontMetrics().height() : arrange(width).back().bottom() + 1;
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    using Kind = Entry::Kind;
    const Theme theme(palette());
    QPainter painter(this);
    painter.setFont(scaledFont(font(), textScale));
    painter.translate(QPoint(0, (height() - heightForWidth(width())) / 2));
    const std::vector<QRect> boxes = arrange(width());
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const Entry& entry = entries_[index];
        const QRect swatch(boxes[index].left() + 11, boxes[index].center().y() - 5, 11, 11);
        const QPointF marker(swatch.left() - 6, swatch.center().y() + 0.5);
        if (entry.kind == Kind::Traffic) {
            painter.fillRect(swatch, theme.trafficBrush(entry.index));
            drawMarker(painter, marker, theme.traffic(entry.index), entry.index, Outcome::Served);
        } else if (entry.kind == Kind::Result) {
            painter.fillRect(swatch, theme.outcomeBrush(allOutcomes.at(entry.index)));
            drawMarker(painter, marker, theme.ink, 0, allOutcomes.at(entry.index));
        } else if (entry.kind == Kind::Queue || entry.kind == Kind::Leak) {
            painter.fillRect(swatch, entry.kind == Kind::Queue ? theme.queueBrush() : theme.leakBrush());
        } else {
            painter.setPen(QPen(theme.ink, 1, entry.kind == Kind::Median ? Qt::DotLine : Qt::SolidLine));
            painter.drawLine(swatch.left() - 6, swatch.center().y(), swatch.right(), swatch.center().y());
        }
        painter.setPen(theme.ink);
        painter.drawText(boxes[index].adjusted(swatchWidth, 0, 0, 0), Qt::AlignVCenter, entry.text);
    }
}

} // namespace lab
