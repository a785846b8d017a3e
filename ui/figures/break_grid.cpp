#include "ui/figures/break_grid.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"
#include "ui/style/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace lab {
namespace {

using Role = Breakage::Reading::Role;

/// The first column names the service, and the two lines of its row.
const Breakage::Cell* cellAt(const Breakage& breakage, int row, int column) {
    return column < 1 || row < 0 || row >= std::ssize(breakage.rows)
               ? nullptr
               : &breakage.rows[static_cast<std::size_t>(row)].cells.at(static_cast<std::size_t>(column) - 1);
}

QString wordsOf(const Breakage::Cell& cell) {
    if (!cell.whyNotRun.empty())
        return BreakGrid::tr("Not run: %1.").arg(toQt(cell.whyNotRun));
    constexpr std::size_t mostLines = 16;
    QStringList lines{BreakGrid::tr("%1, from Before to After:").arg(capitalised(toQt(cell.when)))};
    for (const auto& [probe, role, figures, whenHealthy] :
         std::span(cell.readings).first(std::min(mostLines, cell.readings.size())))
        lines << (role > Role::Bystander
                      ? BreakGrid::tr("%1 at %2: %3 → %4")
                            .arg(toQt(probe.metric->key).replace('_', ' '), toQt(probe.subject),
                                 toQt(formatCount(std::llround(figures[0]))),
                                 toQt(formatCount(std::llround(figures[1]))))
                      : (role == Role::NeedsIt ? BreakGrid::tr("%1, which needs it: %2 % → %3 % served")
                                               : BreakGrid::tr("%1, a bystander: %2 % → %3 % served"))
                            .arg(toQt(probe.subject), toQt(formatPercent(figures[0])),
                                 toQt(formatPercent(figures[1]))));
    return (lines << BreakGrid::tr("Click to play it.")).join('\n');
}

class CellPainter : public QStyledItemDelegate {
public:
    explicit CellPainter(BreakGrid& grid) : QStyledItemDelegate(&grid), grid_(grid) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme theme(grid_.palette());
        const QRectF box = QRectF(option.rect).adjusted(6, 4, -6, -4);
        painter->save();
        painter->setOpacity(grid_.isStale() ? 0.35 : 1);
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme.grid);
        if (const Breakage::Cell* cell = cellAt(grid_.breakage(), index.row(), index.column()))
            paintCell(*painter, theme, box, *cell);
        else
            paintName(*painter, theme, box, index.data().toString());
        if (index.column() > 0 && (option.state & (QStyle::State_HasFocus | QStyle::State_MouseOver)) != 0) {
            painter->setPen(QPen(theme.accent, 2));
            painter->drawRect(box.adjusted(-3, -2, 3, 2));
        }
        painter->restore();
    }

private:
    void paintName(QPainter& painter, const Theme& theme, const QRectF& box, const QString& name) const {
        painter.setFont(scaledFont(grid_.font(), 0.86));
        const QRectF upper(box.topLeft(), QSizeF(box.width(), box.height() / 2));
        writeFitted(painter, upper, Qt::AlignRight, {BreakGrid::tr("needs it")}, theme.faint);
        const double left = writeFitted(painter, upper.translated(0, upper.height()), Qt::AlignRight,
                                        {BreakGrid::tr("bystanders")}, theme.faint)
                                .left();
        painter.setFont(scaledFont(grid_.font(), 1, true));
        writeFitted(painter, QRectF(box.topLeft(), QPointF(left - 6, box.bottom())), Qt::AlignLeft, {name}, theme.ink);
    }

    void paintCell(QPainter& painter, const Theme& theme, const QRectF& box, const Breakage::Cell& cell) const {
        painter.setFont(scaledFont(grid_.font(), 0.86));
        if (!cell.whyNotRun.empty()) {

            writeFitted(
                painter, box, Qt::AlignHCenter,
                {cell.hasNoMeaning() ? BreakGrid::tr("it has no timeout") : BreakGrid::tr("too large to run"), "–"},
                theme.faint);
            return;
        }
        const QSizeF half(box.width() / 2 - 1, box.height() / 2 - 1);
        for (const Side side : {Side::Before, Side::After})
            for (const Role role : {Role::NeedsIt, Role::Bystander})
                paintFigure(painter, theme,
                            {box.topLeft() + QPointF(side == Side::After ? half.width() + 2 : 0,
                                                     role == Role::Bystander ? half.height() + 2 : 0),
                             half},
                            cell, role, side);
    }

    /// Those who need a broken service are expected to lose, so only a bystander's loss is drawn as harm.
    void paintFigure(QPainter& painter, const Theme& theme, const QRectF& box, const Breakage::Cell& cell, Role role,
                     Side side) const {
        const std::optional<double> served = cell.lowest(role, side);
        const bool hasSideEffect = role == Role::NeedsIt && cell.hasSideEffect(side);
        if (!served) {
            painter.setFont(scaledFont(grid_.font(), 0.86));
            writeFitted(painter, box, Qt::AlignHCenter, {"–"}, theme.faint);
            return;
        }
        const double lost = 1 - *served / 100;
        const bool isHarm = role == Role::Bystander && cell.contagion(side) > 0;
        const QColor fill = role == Role::NeedsIt ? Theme::mix(theme.paper, theme.ink, 0.04 + 0.16 * lost)
                            : isHarm              ? Theme::mix(theme.paper, theme.bad, 0.3 + 0.6 * lost)
                                                  : Theme::mix(theme.paper, theme.good, 0.16);
        painter.fillRect(box, fill);
        painter.setFont(scaledFont(grid_.font(), 0.92, isHarm));
        const QString figure = toQt(briefPercent(*served)) + " %";
        const QString mark = isHarm ? "✗"
                             : role == Role::Bystander && cell.markOf(role, side).empty()
                                 ? "✓"
                                 : toQt(cell.markOf(role, side));
        writeFitted(painter, box, Qt::AlignHCenter, {(mark + " " + figure).trimmed(), figure, mark},
                    isHarm          ? Theme::inkOn(fill)
                    : hasSideEffect ? theme.bad
                                    : theme.ink);
    }

    BreakGrid& grid_;
};

} // namespace

BreakGrid::BreakGrid() : QTableWidget(0, 1 + everyFault.size()) {
    setObjectName("break grid");
    setAccessibleName(tr("Each service under each fault. Enter plays one."));
    QStringList headings{tr("Broken service")};
    for (const Trial::Kind fault : everyFault)
        headings << toQt(headingOf(fault)) + "\n" + tr("Before  |  After");
    setHorizontalHeaderLabels(headings);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Fixed);
    horizontalHeader()->setSectionsClickable(false);
    verticalHeader()->hide();
    setItemDelegate(new CellPainter(*this));
    setShowGrid(false);
    setFrameShape(QFrame::NoFrame);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setMouseTracking(true);
    viewport()->setCursor(Qt::PointingHandCursor);
    connect(this, &QTableWidget::cellClicked, this, &BreakGrid::choose);
}

void BreakGrid::present(Breakage breakage) {
    breakage_ = std::move(breakage);
    setRowCount(static_cast<int>(breakage_.rows.size()));
    verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 16);
    int widest = 0;
    for (int row = 0; row < rowCount(); ++row) {
        const QString name = toQt(breakage_.rows[static_cast<std::size_t>(row)].service);
        widest = std::max(widest, QFontMetrics(scaledFont(font(), 1, true)).horizontalAdvance(name));
        for (int column = 0; column < columnCount(); ++column) {
            const Breakage::Cell* cell = cellAt(breakage_, row, column);
            auto* entry = new QTableWidgetItem(cell ? wordsOf(*cell) : name);
            entry->setToolTip(asRichText(entry->text()));
            setItem(row, column, entry);
        }
    }
    const int letter = fontMetrics().averageCharWidth();
    setColumnWidth(0, std::clamp(widest, 9 * letter, 22 * letter) + 14 * letter);
    if (currentColumn() < 1)
        setCurrentCell(0, 1);
}

void BreakGrid::setStale(bool stale) {
    if (stale != std::exchange(stale_, stale))
        viewport()->update();
}

void BreakGrid::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        choose(currentRow(), currentColumn());
    else
        QTableWidget::keyPressEvent(event);
}

void BreakGrid::choose(int row, int column) {
    if (const Breakage::Cell* cell = cellAt(breakage_, row, column); cell && cell->whyNotRun.empty())
        emit trialChosen(Trial(cell->trial));
}

} // namespace lab
