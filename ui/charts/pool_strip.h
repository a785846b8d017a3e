#pragma once

#include "ui/document/results.h"

#include <QWidget>

namespace lab {

/// One world's headline, and its pool's slots and queue at the playhead.
class PoolStrip : public QWidget {
    Q_OBJECT

public:
    explicit PoolStrip(Side side, QWidget* parent = nullptr);

    void present(const Results& results, Time playhead);
    void setPointed(bool pointed);
    const QString& headline() const { return headline_; }
    /// Where the occupied slots are drawn, threads first.
    std::vector<QRect> occupiedSlots() const;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {100, sizeHint().height()}; }

signals:
    void requestClicked(std::uint64_t key);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct Slot {
        QRect box;
        const Occupant* occupant = nullptr;
    };
    /// A bulkhead's share of the threads.
    struct Compartment {
        std::size_t link;
        std::int64_t size;
    };
    struct Layout {
        std::vector<Slot> cells;
        std::vector<QRect> frames;
    };

    QRect rowArea(int row) const;
    Layout arrange() const;
    void arrangeRow(Layout& layout, int row, const std::vector<const Occupant*>& places) const;
    const Occupant* occupantAt(QPoint position) const;
    void paintSlot(QPainter& painter, const Slot& slot) const;

    Side side_;
    QString headline_;
    QString degraded_;
    QString period_;
    double successRate_ = -1; ///< Negative while there is nothing to judge.
    PoolSnapshot pool_;
    std::int64_t threads_ = 0;
    std::int64_t queue_ = 0;
    std::int64_t replicas_ = 1;
    std::vector<Compartment> compartments_;
    QStringList traffics_;
    QStringList callees_;
    Time playhead_ = 0;
    bool pointed_ = false;
};

} // namespace lab
