#pragma once

#include "core/analysis/summary.h"
#include "ui/charts/tips.h"

#include <QWidget>

namespace lab {

/// The summary's results, as a small table of plain words.
class SummaryTable : public QWidget {
    Q_OBJECT

public:
    SummaryTable();

    void setRows(const std::vector<Summary::Row>& rows);
    /// As it is shown: "37.1 %".
    static QString textOf(const Summary::Row& row, const Summary::Value& value);
    const std::vector<Summary::Row>& rows() const { return rows_; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    int heightOf(const Summary::Row& row) const;

    std::vector<Summary::Row> rows_;
    Tips tips_;
};

} // namespace lab
