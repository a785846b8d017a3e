#include "ui/views/table_model.h"

#include "core/export/sheet.h"
#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QApplication>

namespace lab {
namespace {

constexpr int changeColumn = 4;

QString numberText(const Metric& metric, Metric::Figure figure, bool sign = false) {
    if (!figure)
        return "–";
    const int decimals = std::abs(*figure) >= 1000 ? 0 : std::abs(*figure) >= 10 ? 1 : 2;
    return (sign && metric.rounded(figure, decimals) > 0 ? "+" : "") +
           toQt(Cell::number(metric.rounded(figure, decimals)).text);
}

QString figureText(const Metric& metric, Metric::Figure figure) {
    return numberText(metric, figure) +
           (!figure || metric.unit.empty() || metric.unit == "threads" ? "" : " " + toQt(metric.unit));
}

QString luckText(const Metric& metric, const Estimate& luck) {
    if (!luck.low)
        return "–";
    const QString verdict = luck.excludesZero()     ? TableModel::tr("real")
                            : luck.low == luck.high ? TableModel::tr("no change")
                                                    : TableModel::tr("could be luck");
    return TableModel::tr("%1 (%2 to %3): %4")
        .arg(numberText(metric, luck.mean, true), numberText(metric, luck.low), numberText(metric, luck.high), verdict);
}

} // namespace

void TableModel::setTable(const Comparison& table, bool all) {
    std::vector<Row> rows;
    for (const MetricRow& row : table.metrics) {
        const Metric& metric = *row.probe.metric;
        if (!all && row.isZero() && metric.unit.empty())
            continue;
        const int verdict = numberText(metric, row.change()) == "0" ? 0 : row.verdict();
        const QString mark = verdict > 0 ? " ✓" : verdict < 0 ? " ✗" : "";
        rows.push_back(
            {{toQt(row.probe.subject), toQt(metric.key), figureText(metric, row.before), figureText(metric, row.after),
              numberText(metric, row.change(), true) + mark, luckText(metric, row.changeOverSeeds)},
             toQt(metric.help),
             verdict,
             static_cast<std::size_t>(&row - table.metrics.data())});
    }
    for (const SettingRow& row : table.settings) {
        const auto withUnit = [&](const std::string& text) {
            return toQt(parseNumber(text) && !row.unit.empty() ? text + " " + row.unit : text);
        };
        rows.push_back({{tr("settings"), toQt(row.name), withUnit(row.before), withUnit(row.after), "", ""},
                        toQt(row.name),
                        0,
                        table.metrics.size() + static_cast<std::size_t>(&row - table.settings.data())});
    }
    if ((table.seeds > 0) != (seeds_ > 0)) {
        beginResetModel();
        rows_ = std::move(rows);
        seeds_ = table.seeds;
        endResetModel();
        return;
    }
    // Rows come and go at the end, so that the view keeps its place during a drag.
    const auto oldCount = static_cast<int>(rows_.size());
    const auto count = static_cast<int>(rows.size());
    if (count > oldCount)
        beginInsertRows({}, oldCount, count - 1);
    else if (count < oldCount)
        beginRemoveRows({}, count, oldCount - 1);
    rows_.resize(rows.size(), rows.back());
    if (count > oldCount)
        endInsertRows();
    else if (count < oldCount)
        endRemoveRows();
    rows_ = std::move(rows);
    emit dataChanged(index(0, 0), index(count - 1, columnCount({}) - 1));
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : changeColumn + (seeds_ > 0 ? 2 : 1);
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Row& row = rows_[static_cast<std::size_t>(index.row())];
    if (role == Qt::DisplayRole)
        return row.cells[index.column()];
    if (role == Qt::ToolTipRole)
        return asRichText(index.column() == 1 ? row.help : row.cells[index.column()]);
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (index.column() < 2 ? Qt::AlignLeft : Qt::AlignRight));
    if (role == Qt::ForegroundRole && index.column() == changeColumn && row.verdict != 0)
        return row.verdict > 0 ? Theme(QApplication::palette()).good : Theme(QApplication::palette()).bad;
    return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (section < 2 ? Qt::AlignLeft : Qt::AlignRight));
    const QStringList titles{tr("Subject"), tr("Metric"), tr("Before"),
                             tr("After"),   tr("Change"), tr("Over %1 seeds (95 % interval)").arg(seeds_)};
    return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace lab
