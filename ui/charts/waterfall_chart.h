#pragma once

#include "core/analysis/results.h"
#include "ui/charts/tips.h"

#include <QWidget>

namespace lab {

struct Theme;

/// One request in both worlds, Before above After, on one time axis.
class WaterfallChart : public QWidget {
    Q_OBJECT

public:
    explicit WaterfallChart(QWidget* parent = nullptr);
    void setResults(const Results& results);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool event(QEvent* event) override;

private:
    QString headingOf(std::size_t side) const;
    int headingHeight(std::size_t side, int width) const;
    int heightNeeded() const;
    int leastRowHeight() const { return fontMetrics().height() + 7; }
    int rowHeight() const { return rowHeight_; }
    int rowCount() const;
    int labelWidth() const;
    int xOf(Time time) const;
    void paintKey(QPainter& painter, const Theme& theme, int top) const;
    void paintRow(QPainter& painter, const Theme& theme, const Waterfall::Row& row, int top);

    std::array<std::optional<Waterfall>, 2> sides_;
    Time end_ = 1;
    int rowHeight_ = 0; ///< As last painted. Rows grow into the room that there is.
    Tips tips_;
};

} // namespace lab
