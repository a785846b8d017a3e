#pragma once

#include "core/analysis/results.h"
#include "ui/charts/limit_key.h"
#include "ui/charts/plot.h"

namespace lab {

/// Occupancy, latency and outcomes over time, for Before and After on the same axes. The whole run is drawn once, and
/// playing only moves a curtain that hides the future.
class WorldCharts : public Plot {
    Q_OBJECT

public:
    enum class Row : std::uint8_t { Occupancy, Latency, Outcomes };

    /// Plain has only the pool's threads and the watched traffic's latency. Full adds the queue, all other traffic,
    /// every limit, and the outcomes.
    enum class Detail : std::uint8_t { Plain, Full };

    explicit WorldCharts(Detail detail);

    void setResults(std::shared_ptr<const Results> results);
    /// What lies over the charts.
    struct Curtain {
        Time playhead = never;
        bool isFaint = false; ///< The future shows through.
        bool showsIncidents = true;
        std::optional<Row> pointed{}; ///< Framed, since a lesson is about it.

        bool operator==(const Curtain&) const = default;
    };
    void setCurtain(const Curtain& curtain);
    const Results* results() const { return results_.get(); }
    QPoint positionOf(Side side, const Dot& dot) const;
    /// The rows of text above the latency chart. There are none while its lines carry their own labels.
    QStringList keyOf(Side side) const;

signals:
    void requestClicked(std::uint64_t key);

protected:
    void restyle() override;
    QString describe(QPoint position) override;
    void mousePressEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct LimitLine {
        QString name;
        Steps steps;
    };
    struct Column {
        std::array<QCPAxisRect*, 3> rects{};
        std::vector<QCPGraph*> occupancy;
        std::vector<QCPGraph*> outcomes;
        QCPGraph* longQueue = nullptr;
        QCPGraph* median = nullptr;
        QCPGraph* tail = nullptr;
        QCPGraph* attempts = nullptr;
        QCPGraph* requests = nullptr;
        Steps capacity;
        std::vector<LimitLine> limits;
        std::size_t undrawnLimits = 0;

        QCPAxisRect* rect(Row row) const { return rects.at(static_cast<std::size_t>(row)); }
        QCPAxis* time(Row row) const { return rect(row)->axis(QCPAxis::atBottom); }
        QCPAxis* value(Row row) const { return rect(row)->axis(QCPAxis::atLeft); }
    };

    const Column& columnOf(Side side) const { return columns_.at(static_cast<std::size_t>(side)); }
    static int pixelOf(const QCPAxis& axis, double value) {
        return qRound(std::clamp(axis.coordToPixel(value), -1e5, 1e5));
    }

    // world_charts.cpp: the axes and their data.
    void buildColumn(Side side, QCPMarginGroup* margins);
    bool shows(const Dot& dot) const { return detail_ == Detail::Full || dot.traffic == results_->focus.traffic; }
    void refill();
    void fillOccupancy();
    void fillLatency();
    void fillOutcomes();
    void stack(std::vector<QCPGraph*>& graphs, QCPAxisRect* rect,
               const std::vector<std::pair<const Curve*, QBrush>>& layers);

    // world_chart_marks.cpp: what is drawn by hand, and what the pointer finds there.
    void paintIncidents(QCPPainter& painter, const QCPAxis& time, const QRect& area, int fromX) const;
    void paintTitle(QCPPainter& painter, Side side, Row row) const;
    void paintChanges(QCPPainter& painter, Side side, Row row) const;
    void nameTail(QCPPainter& painter, Side side) const;
    void paintDots(QCPPainter& painter, Side side);
    void paintCurtain(QCPPainter& painter, Side side, Row row) const;
    const QImage& markerOf(const Dot& dot);
    const Dot* dotAt(QPoint position) const;

    // world_chart_limits.cpp: the dashed lines and their names.
    void chooseLimits(Side side);
    std::vector<NamedLimit> limitsAt(Side side, Time time) const;
    void makeRoomForKey();
    int keyWidth() const;
    std::vector<LimitLine> limitsOf(Side side, Row row) const;
    int pixelOfLimit(Side side, Row row, std::int64_t limit) const;
    void paintLimits(QCPPainter& painter, Side side, Row row) const;
    void paintLabels(QCPPainter& painter, Side side, Row row) const;

    Detail detail_;
    std::vector<Row> rows_;
    std::shared_ptr<const Results> results_;
    std::array<Column, 2> columns_;
    std::map<std::pair<std::size_t, Outcome>, QImage> markers_;

    qsizetype keyRows_ = 0;
    Curtain curtain_;
};

} // namespace lab
