#include "ui/charts/bar_chart.h"

#include "ui/charts/tips.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QBarCategoryAxis>
#include <QBarSet>
#include <QChartView>
#include <QGraphicsLayout>
#include <QHelpEvent>
#include <QHorizontalBarSeries>
#include <QLegend>
#include <QVBoxLayout>
#include <QValueAxis>

namespace lab {

class BarChart::View : public QChartView {
public:
    View() {
        bars_->setBarWidth(barShare);
        chart()->addSeries(bars_);
        chart()->addAxis(categories_, Qt::AlignLeft);
        chart()->addAxis(values_, Qt::AlignBottom);
        bars_->attachAxis(categories_);
        bars_->attachAxis(values_);
        chart()->setMargins({4, 4, 22, 0});
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        chart()->setBackgroundRoundness(0);
        chart()->legend()->hide();
        categories_->setGridLineVisible(false);
        categories_->setTruncateLabels(false);
        values_->setTruncateLabels(false);
        setFrameShape(QFrame::NoFrame);
        setFocusPolicy(Qt::NoFocus);
    }

    void restyle() {
        const Theme theme(parentWidget()->palette());
        chart()->setBackgroundBrush(theme.paper);
        setBackgroundBrush(theme.paper);
        for (QAbstractAxis* axis : chart()->axes()) {
            axis->setLabelsColor(axis == values_ ? theme.faint : theme.ink);
            axis->setLabelsFont(scaledFont(parentWidget()->font(), 0.88));
            axis->setGridLineColor(theme.grid);
            axis->setLinePenColor(theme.grid);
        }
    }

    /// Qt Charts lays out again for every call, so only what differs is set. It also draws from the bottom up.
    void setContent(const Content& next) {
        const bool reshaped = next.categories != content.categories || next.series.size() != content.series.size();
        if (reshaped) {
            bars_->clear();
            QStringList names;
            for (const QString& name : next.categories)
                names.prepend(name.toHtmlEscaped());
            categories_->setCategories(names);
            for (const Series& series : next.series) {
                auto* set = new QBarSet("");
                set->append(QList<double>(series.values.size()));
                set->setPen(Qt::NoPen);
                bars_->append(set);
            }
        }
        for (std::size_t index = 0; index < next.series.size(); ++index) {
            const Series& series = next.series[index];
            QBarSet* set = bars_->barSets().at(static_cast<qsizetype>(next.series.size() - 1 - index));
            set->setColor(series.colour);
            for (int category = 0; category < set->count(); ++category)
                if (const double value = series.values[set->count() - 1 - category]; set->at(category) != value)
                    set->replace(category, value);
        }
        values_->setRange(0, next.maximum);
        if (next.format != content.format)
            values_->setLabelFormat(next.format);
        content = next;
        viewport()->update();
    }

    Content content;

private:
    static constexpr double barShare = 0.72;

    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

    bool viewportEvent(QEvent* event) override {
        if (event->type() != QEvent::ToolTip)
            return QChartView::viewportEvent(event);
        const auto* help = static_cast<QHelpEvent*>(event);
        tips_.show(mapToScene(help->pos()), help->globalPos(), this);
        return true;
    }

    double xOf(double value) const {
        const QRectF area = chart()->plotArea();
        return area.left() + area.width() * std::min(1.0, value / content.maximum);
    }

    /// Labels go on the bars themselves, so that nobody has to match colours with a legend.
    void drawForeground(QPainter* painter, const QRectF& /*exposed*/) override {
        const Theme theme(parentWidget()->palette());
        const QRectF area = chart()->plotArea();
        const double row = area.height() / static_cast<double>(std::max<qsizetype>(1, content.categories.size()));
        const double thickness = row * barShare / static_cast<double>(content.series.size());
        painter->setFont(scaledFont(parentWidget()->font(), 0.82));
        tips_.clear();
        for (int category = 0; category < content.categories.size(); ++category) {
            QRectF bar(area.left(), area.top() + row * (category + (1 - barShare) / 2), 0, thickness);

            for (const Series& series : content.series) {
                bar.setRight(xOf(series.values[category]));
                const QString text = series.labels.value(category);
                const bool fits = painter->fontMetrics().horizontalAdvance(text) + 6 < bar.width();
                painter->setPen(fits ? Theme::inkOn(series.colour) : theme.ink);
                tips_.add(bar, text);
                if (thickness >= painter->fontMetrics().ascent() - 1)
                    painter->drawText(bar.translated(fits ? 4 : bar.width() + 4, 0),
                                      Qt::AlignVCenter | Qt::TextDontClip, text);

                bar.translate(0, thickness);
            }
        }
    }

    Tips tips_;
    QAbstractBarSeries* bars_ = new QHorizontalBarSeries;
    QBarCategoryAxis* categories_ = new QBarCategoryAxis;
    QValueAxis* values_ = new QValueAxis;
};

BarChart::BarChart() : view_(new View) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(view_);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    view_->restyle();
}

void BarChart::setContent(const Content& content) {
    if (content != view_->content)
        view_->setContent(content);
}

const BarChart::Content& BarChart::content() const {
    return view_->content;
}

void BarChart::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        view_->restyle();
}

} // namespace lab
