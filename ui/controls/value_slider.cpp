#include "ui/controls/value_slider.h"

#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace lab {
namespace {

constexpr int radius = 7;
constexpr int trackInset = radius + 4;
constexpr int stripHeight = 9;

} // namespace

ValueSlider::ValueSlider(SliderScale scale) : QSlider(Qt::Horizontal), scale_(std::move(scale)) {
    setRange(0, scale_.lastStop());
    setPageStep(std::max(1, scale_.lastStop() / 12));
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &QSlider::valueChanged, this, [this] { shown_ = scalar(); });
}

void ValueSlider::setScale(const SliderScale& scale) {
    const QSignalBlocker quiet(this);
    scale_ = scale;
    setMaximum(scale_.lastStop());
}

void ValueSlider::showScalar(double scalar) {
    const QSignalBlocker quiet(this);
    shown_ = scalar;
    setValue(scale_.stopNearest(scalar));
    update();
}

void ValueSlider::setMarks(std::optional<double> before, std::optional<double> healthyP99) {
    before_ = before;
    healthyP99_ = healthyP99;
    update();
}

void ValueSlider::setStrip(std::vector<StripPoint> strip) {
    strip_ = std::move(strip);

    update();
}

void ValueSlider::setCued(bool cued) {
    cued_ = cued;
    update();
}

int ValueSlider::trackY() const {
    return fontMetrics().height() * 3 / 4 + radius;
}

QSize ValueSlider::sizeHint() const {
    return {120, trackY() + radius + stripHeight};
}

QPoint ValueSlider::pointOf(double scalar) const {
    return {trackInset + qRound(scale_.placeOf(scalar) * (width() - 2 * trackInset)), trackY()};
}

double ValueSlider::placeAt(int x) const {
    return static_cast<double>(x - trackInset) / std::max(1, width() - 2 * trackInset);
}

/// A good value is tall and green. Any other is lower, the more so the more it loses.
void ValueSlider::paintStrip(QPainter& painter) const {
    const Theme theme(palette());
    for (std::size_t index = 0; index < strip_.size(); ++index) {
        const StripPoint& point = strip_[index];
        if (point.verdict.empty())
            continue;
        const auto edge = [&](std::size_t other) {
            return (pointOf(point.value).x() + pointOf(strip_[other].value).x()) / 2;
        };
        const int left = edge(index == 0 ? 0 : index - 1);
        const int span = edge(std::min(index + 1, strip_.size() - 1)) - left;
        const int bar =
            point.isGood ? stripHeight : std::clamp(qRound(point.served / 100 * stripHeight / 2), 1, stripHeight / 2);
        painter.fillRect(left, height() - bar, span, bar,
                         theme.outcome(point.isGood ? Outcome::Served : Outcome::Rejected));
    }
}

void ValueSlider::paintMarks(QPainter& painter) const {
    const Theme theme(palette());
    painter.setFont(scaledFont(font(), 0.75));
    QRect taken;
    for (const auto& [mark, text] : {std::pair(healthyP99_, QString("p99")), {before_, tr("before")}}) {
        if (!mark)
            continue;
        const int x = pointOf(*mark).x();
        QRect box(0, -1, painter.fontMetrics().horizontalAdvance(text) + 7, trackY() - radius + 1);
        box.moveLeft(std::max(0, std::min(x - box.width() / 2, width() - box.width())));
        if (box.intersects(taken))
            box.moveLeft(x < taken.center().x() ? taken.left() - box.width() : taken.right());
        taken = box;
        painter.fillRect(x, trackY() - radius, 1, 2 * radius - 2, theme.faint);
        painter.setPen(theme.faint);
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }
}

void ValueSlider::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.setOpacity(isEnabled() ? 1 : 0.4);
    paintStrip(painter);
    paintMarks(painter);
    const QPointF handle = pointOf(shown_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Theme::mix(theme.ink, theme.paper, 0.7), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(trackInset, handle.y()), QPointF(width() - trackInset, handle.y()));
    painter.setPen(QPen(theme.accent, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(trackInset, handle.y()), handle);
    if (cued_ || hasFocus()) {
        painter.setPen(QPen(cued_ ? theme.bad : theme.ink, cued_ ? 2.5 : 1));
        painter.drawEllipse(handle, radius + 2.5, radius + 2.5);
    }
    painter.setPen(QPen(theme.accent, 2));
    painter.setBrush(isSliderDown() ? theme.accent : theme.paper);
    painter.drawEllipse(handle, radius - 1, radius - 1);
}

void ValueSlider::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    setSliderDown(true);
    // Taking hold of the handle must not nudge a value that was typed.
    if (std::abs(event->pos().x() - pointOf(shown_).x()) > radius)
        mouseMoveEvent(event);
    update();
}

void ValueSlider::mouseMoveEvent(QMouseEvent* event) {
    if (isSliderDown())
        setValue(scale_.stopAt(placeAt(event->pos().x())));
}

void ValueSlider::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        setSliderDown(false);
    update();
}

void ValueSlider::hideEvent(QHideEvent* /*event*/) {
    setSliderDown(false);
}

void ValueSlider::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

bool ValueSlider::event(QEvent* event) {
    // A dialog that opens in mid-drag takes the release.
    if (event->type() == QEvent::EnabledChange || event->type() == QEvent::WindowBlocked ||
        event->type() == QEvent::WindowDeactivate)
        setSliderDown(false);
    if (event->type() != QEvent::ToolTip || strip_.empty() || static_cast<QHelpEvent*>(event)->y() < trackY())
        return QSlider::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const StripPoint& point = *std::ranges::min_element(
        strip_, {}, [&](const StripPoint& each) { return std::abs(pointOf(each.value).x() - help->x()); });
    QToolTip::showText(help->globalPos(),
                       asRichText(point.verdict.empty() ? tr("This value cannot be run.") : toQt(point.verdict)), this);
    return true;
}

} // namespace lab
