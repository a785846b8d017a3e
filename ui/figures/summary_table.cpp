#include "ui/figures/summary_table.h"

#include "core/export/sheet.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"
#include "ui/style/theme.h"

#include <QHelpEvent>

namespace lab {
namespace {

bool isInWords(const Summary::Row& row) {
    return row.unit.empty();
}

} // namespace

SummaryTable::SummaryTable() {
    setAccessibleName(tr("Summary of Before and After"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

QString SummaryTable::textOf(const Summary::Row& row, const Summary::Value& value) {
    if (!value.figure)
        return value.words.empty() ? "–" : toQt(value.words);
    return toQt(Cell::number(value.figure).text + (row.unit == "%" || row.unit == "ms" ? " " + row.unit : ""));
}

void SummaryTable::setRows(const std::vector<Summary::Row>& rows) {
    if (rows == rows_)
        return;
    const QSize old = sizeHint();
    rows_ = rows;
    QStringList spoken;
    for (const Summary::Row& row : rows_)
        spoken << tr("%1: before %2, after %3").arg(toQt(row.label), textOf(row, row.before), textOf(row, row.after));
    setAccessibleDescription(spoken.join('\n'));
    if (sizeHint() != old)
        updateGeometry();
    update();
}

int SummaryTable::heightOf(const Summary::Row& row) const {
    return fontMetrics().height() * (isInWords(row) ? 19 : 10) / 10 + (rows_.size() > 7 ? 3 : 6);
}

QSize SummaryTable::sizeHint() const {
    int height = fontMetrics().height() + 2;
    for (const Summary::Row& row : rows_)
        height += heightOf(row);
    return {200, height};
}

void SummaryTable::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    const double line = fontMetrics().height();
    const double column = std::round(0.355 * width());
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    tips_.clear();
    const auto cell = [&](Side side, double top, double height) {
        return QRectF(width() - (side == Side::Before ? 2 : 1) * column + 4, top, column - 4, height);
    };
    painter.setFont(scaledFont(font(), 0.88));
    writeFitted(painter, cell(Side::Before, 0, line), Qt::AlignRight, {tr("Before")}, theme.faint);
    writeFitted(painter, cell(Side::After, 0, line), Qt::AlignRight, {tr("After")}, theme.faint);
    double top = line + 2;
    for (const Summary::Row& row : rows_) {
        const double height = heightOf(row);
        const double first = isInWords(row) ? line + 3 : height;
        painter.fillRect(QRectF(0, top, width(), 1), theme.grid);
        painter.setFont(scaledFont(font(), 0.95, true));
        writeFitted(painter, cell(Side::After, top + 1, first), Qt::AlignRight,
                    {textOf(row, row.after), textOf(row, row.after).section(' ', 0, 1)},
                    row.verdict > 0   ? theme.good
                    : row.verdict < 0 ? theme.bad
                                      : theme.ink);
        painter.setFont(scaledFont(font(), 0.95));
        const QRectF before =
            writeFitted(painter, cell(Side::Before, top + 1, first), Qt::AlignRight,
                        {textOf(row, row.before), textOf(row, row.before).section(' ', 0, 1)}, theme.ink);
        const QString label = capitalised(toQt(row.label));
        const QRectF room(0, top + 1, before.left() - 6, first);
        if (painter.fontMetrics().horizontalAdvance(label) > room.width())
            painter.setFont(scaledFont(font(), 0.82));
        // A label begins with a name, and its end says what the row is.
        writeFitted(painter, room, Qt::AlignLeft,
                    {label, painter.fontMetrics().elidedText(label, Qt::ElideMiddle, qFloor(room.width()) - 2)},
                    theme.ink);
        painter.setFont(scaledFont(font(), 0.78));
        const QRectF below(0, top + first - 1, width(), height - first);
        writeFitted(painter, below.adjusted(0, 0, -column, 0), Qt::AlignRight, {toQt(row.before.detail)}, theme.faint);
        const QString detail = toQt(row.after.detail);
        writeFitted(painter, cell(Side::After, below.top(), below.height()), Qt::AlignRight,
                    {detail, QString(detail).replace("about ", "~"),
                     QString(detail).replace("in about ", "~").remove("worst: "), detail.section(" in about", 0, 0),
                     ""},
                    theme.faint);
        tips_.add({0, top, static_cast<double>(width()), height},
                  label + "\n" + toQt(row.help) +
                      (isInWords(row)
                           ? tr("\nBefore: %1, %2\nAfter: %3, %4")
                                 .arg(toQt(row.before.words), toQt(row.before.detail), toQt(row.after.words), detail)
                           : QString()));
        top += height;
    }
}

bool SummaryTable::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    tips_.show(help->pos(), help->globalPos(), this);
    return true;
}

} // namespace lab
