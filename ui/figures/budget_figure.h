#pragma once

#include "core/analysis/nested_waits.h"
#include "ui/figures/limit_figure.h"

namespace lab {

/// One traffic's unluckiest request, as bars laid end to end against its deadline. Under them, each call of a deep or
/// parallel graph has a row of its own on the same clock.
class BudgetFigure : public LimitFigure {
    Q_OBJECT

public:
    BudgetFigure();

    void present(const System& after, const std::string& traffic, const HealthyDay* healthy);
    const ChainBudget& chain() const { return chain_; }
    const std::vector<NestedWait>& nestedWaits() const { return nested_; }
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// Calls made in parallel share one piece, as long as the slowest.
    struct Piece {
        QString name;
        Time start = 0;
        Time length = 0;
        bool isCall = false;
        bool starved = false;
    };

    Track track() const override;
    bool showsBudget() const { return chain_.budget != Budget::Ignore && chain_.deadline != never; }
    double barHeight() const;
    double heightFor(double bar) const;
    std::vector<Piece> piecesOf(bool budgeted) const;
    void paintVerdict(QPainter& painter, const Theme& theme, bool budgeted, double top) const;
    void paintChain(QPainter& painter, const Theme& theme, bool budgeted, double top);
    void paintPiece(QPainter& painter, const QRectF& box, const QColor& colour, const QString& name,
                    const QStringList& length);
    void paintTimeLeft(QPainter& painter, const Theme& theme, const std::vector<Piece>& pieces, double top) const;
    void paintNested(QPainter& painter, const Theme& theme, double top);
    QString marginOf(const NestedWait& wait) const;
    void paintAxis(QPainter& painter, const Theme& theme) const;
    /// The wider side of a box that the deadline crosses.
    QRectF clearOfLine(QRectF box) const;

    ChainBudget chain_;
    std::vector<NestedWait> nested_; ///< Empty when the bars above say it all.
    std::size_t nestedLeftOut_ = 0;
    std::size_t traffic_ = 0;
    Time end_ = second;
};

} // namespace lab
