#include "tests/support/label_check.h"

#include <QtWidgets>
#include <qcustomplot.h>

namespace lab::test {
namespace {

struct Written {
    QString text;
    QRectF ink;
    QRectF clip;
};

class NotingEngine : public QPaintEngine {
public:
    NotingEngine() : QPaintEngine(AllFeatures) {}

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*target*/, const QPixmap& /*picture*/, const QRectF& /*source*/) override {}
    void drawTiledPixmap(const QRectF& /*target*/, const QPixmap& /*tile*/, const QPointF& /*offset*/) override {}
    void drawImage(const QRectF& /*target*/, const QImage& /*picture*/, const QRectF& /*source*/,
                   Qt::ImageConversionFlags /*flags*/) override {}
    void drawPath(const QPainterPath& /*path*/) override {}
    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}

    void drawTextItem(const QPointF& baseline, const QTextItem& item) override {
        if (item.text().trimmed().isEmpty())
            return;
        const QFontMetricsF metrics(item.font());
        const double width = std::min(item.width(), metrics.horizontalAdvance(item.text().trimmed()) +
                                                        (item.text().startsWith(' ') ? item.width() : 0));
        const QTransform toDevice = painter()->combinedTransform();
        const QRectF ink(baseline - QPointF(0, metrics.capHeight()),
                         QSizeF(width, metrics.capHeight() + metrics.descent() / 2));
        written.push_back({item.text(), toDevice.mapRect(ink).adjusted(1, 0.5, -1, -0.5),
                           painter()->hasClipping() ? toDevice.mapRect(painter()->clipBoundingRect())
                                                    : QRectF(-1e6, -1e6, 2e6, 2e6)});
    }

    std::vector<Written> written;
};

class NotingDevice : public QPaintDevice {
public:
    explicit NotingDevice(const QWidget& like) : like_(like.size()) {}

    QPaintEngine* paintEngine() const override { return &engine; }

    mutable NotingEngine engine;

private:
    int metric(PaintDeviceMetric metric) const override {
        switch (metric) {
        case PdmWidth:
            return like_.width();
        case PdmHeight:
            return like_.height();
        case PdmDpiX:
        case PdmDpiY:
        case PdmPhysicalDpiX:
        case PdmPhysicalDpiY:
            return qRound(QApplication::primaryScreen()->logicalDotsPerInch());
        case PdmDevicePixelRatioScaled:
            return qRound(devicePixelRatioFScale());
        case PdmDevicePixelRatio:
            return 1;
        default:
            return 32;
        }
    }

    QSize like_;
};

std::vector<Written> textOn(QWidget& widget) {
    NotingDevice device(widget);
    // A plot paints into a buffer of its own, and shows only that.
    if (auto* plot = qobject_cast<QCustomPlot*>(&widget)) {
        QCPPainter painter(&device);
        plot->toPainter(&painter);
    } else {
        widget.render(&device, {}, {}, {});
    }
    return device.engine.written;
}

/// Text may lie past the top or bottom of what scrolls.
bool scrolls(const QWidget* widget) {
    for (; widget->parentWidget(); widget = widget->parentWidget())
        if (const auto* area = qobject_cast<const QAbstractScrollArea*>(widget->parentWidget());
            area && area->verticalScrollBar()->maximum() > 0)
            return true;
    return false;
}

} // namespace

QStringList faultyLabelsIn(QWidget& window) {
    QStringList faults;
    std::vector<Written> all;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible() || widget->window() != &window || widget->size().isEmpty())
            continue;
        QRectF seen = widget->rect();
        for (const QWidget* above = widget->parentWidget(); above; above = above->parentWidget())
            seen &= QRect(widget->mapFrom(above, QPoint()), above->size());
        const QString owner = widget->metaObject()->className();
        for (Written& each : textOn(*widget)) {
            const QRectF room = seen & each.clip;
            if (scrolls(widget) && (each.ink.top() < room.top() || each.ink.bottom() > room.bottom() || room.isEmpty()))
                continue;
            if (!room.contains(each.ink))
                faults << QString("%1 cuts off “%2”").arg(owner, each.text);
            else if (each.text.contains("…") && !widget->property("text").toString().contains("…") &&
                     !widget->property("toolTip").toString().contains("…"))
                faults << QString("%1 shortens “%2”").arg(owner, each.text);
            each.ink.translate(widget->mapTo(&window, QPoint()));
            for (const Written& other : all)
                // A disabled label is drawn twice, a pixel apart, to look etched.
                if (other.ink.intersects(each.ink) &&
                    (other.text != each.text || (other.ink.topLeft() - each.ink.topLeft()).manhattanLength() > 2))
                    faults << QString("%1 writes “%2” over “%3”").arg(owner, each.text, other.text);
            all.push_back(each);
        }
    }
    return faults;
}

} // namespace lab::test
