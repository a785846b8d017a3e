#pragma once

#include "core/analysis/comparison.h"

#include <QAbstractTableModel>

namespace lab {

/// The before/after table. Counts that are zero in both worlds are left out, unless every metric is asked for.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(const Comparison& table, bool all);

    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// Where a row stands in the exported table, which has the rows of zeros too.
    std::size_t rowInSheet(int row) const { return rows_.at(static_cast<std::size_t>(row)).rowInSheet; }

private:
    struct Row {
        QStringList cells;
        QString help;
        int verdict = 0;
        std::size_t rowInSheet = 0;
    };
    std::vector<Row> rows_;
    int seeds_ = 0;
};

} // namespace lab
