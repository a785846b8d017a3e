#include "ui/figures/limit_figure.h"

#include "core/analysis/slider_scale.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"

#include <QMouseEvent>
#include <cmath>

namespace lab {
namespace {

constexpr double noneGap = 10;

} // namespace

double LimitFigure::Track::xOf(Time time) const {
    return left + (right - left) * std::pow(std::clamp(inSeconds(time) / inSeconds(end), 0.0, 1.0), power);
}

Time LimitFigure::Track::timeAt(double x) const {
    return toTime(static_cast<double>(end) * std::pow(std::clamp((x - left) / (right - left), 0.0, 1.0), 1 / power));
}

LimitFigure::LimitFigure() {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
}

void LimitFigure::letChange(Session& session) {
    session_ = &session;
    setFocusPolicy(Qt::TabFocus);
}

void LimitFigure::setLimit(std::optional<Address> address, Time value) {
    if (!held_)
        address_ = std::move(address);
    limit_ = value;
}

bool LimitFigure::isMovable() const {
    return session_ && address_ && session_->course.whyLocked(*address_).isEmpty();
}

QPoint LimitFigure::handleAt(Time limit) const {
    const Track along = track();
    return {qRound(limit == never ? along.right + noneGap : along.xOf(limit)), qRound(along.handleY)};
}

void LimitFigure::paintLimit(QPainter& painter, const Theme& theme) const {
    const bool movable = isMovable();
    if (!address_ || (limit_ == never && !movable))
        return;
    const Track along = track();
    const QPointF handle = handleAt(limit_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(movable ? theme.accent : theme.ink, limit_ == never ? 1.5 : 3,
                        limit_ == never ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(QPointF(handle.x(), along.top), handle);
    if (movable) {
        const double radius = fontMetrics().height() * (hasFocus() ? 0.52 : 0.42);
        painter.setPen(QPen(theme.accent, 2.5));
        painter.setBrush(held_ ? theme.accent : theme.paper);
        painter.drawEllipse(handle, radius, radius);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void LimitFigure::labelLimit(QPainter& painter, const QStringList& texts, const QColor& colour, double left,
                             double right) const {
    const double line = fontMetrics().height();
    const double gap = 0.8 * line;
    const double top = track().handleY - line / 2;
    if (lineX() - left > right - lineX())
        writeFitted(painter, {left, top, lineX() - gap - left, line}, Qt::AlignRight, texts, colour);
    else
        writeFitted(painter, {lineX() + gap, top, right - lineX() - gap, line}, Qt::AlignLeft, texts, colour);
}

bool LimitFigure::isOnLine(QPointF position) const {
    const Track along = track();
    const double line = fontMetrics().height();
    const bool nearHandle = std::abs(position.y() - along.handleY) < 0.8 * line;
    const bool alongside =
        position.y() >= std::min(along.top, along.handleY) && position.y() <= std::max(along.top, along.handleY);
    return session_ && address_ && (nearHandle || alongside) &&
           std::abs(position.x() - lineX()) < (nearHandle ? 0.8 : 0.45) * line;
}

void LimitFigure::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    if (isOnLine(event->position()) && isMovable()) {
        held_ = true;
        setFocus(Qt::MouseFocusReason);
        grabOffset_ = event->position().x() - lineX();
        session_->beginDrag();
        update();
    } else if (isOnLine(event->position()) && limit_ != never) {
        emit session_->notice(session_->course.whyLocked(*address_));
    } else {
        clickAt(event->position());
    }
}

void LimitFigure::mouseMoveEvent(QMouseEvent* event) {
    if (!held_) {
        setCursor(isOnLine(event->position()) && isMovable() ? Qt::SizeHorCursor : Qt::ArrowCursor);
        return;
    }
    const Track along = track();
    const double x = event->position().x() - grabOffset_;
    // It stops at round figures, a pixel or two apart.
    const Time pixel = std::max(microsecond, along.timeAt(x + 1) - along.timeAt(x - 1));
    const Time grain = toTime(std::pow(10, std::round(std::log10(static_cast<double>(pixel)))));
    const Time value = std::max(millisecond, (along.timeAt(x) + grain / 2) / grain * grain);
    moveTo(x > along.right + noneGap / 2 ? never : value);
}

void LimitFigure::moveTo(Time value) {
    if (const Address address = *address_; value != limit_)
        session_->change(address, value);
}

void LimitFigure::letGo() {
    if (std::exchange(held_, false)) {
        session_->endDrag();
        update();
    }
}

void LimitFigure::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        letGo();
}

void LimitFigure::keyPressEvent(QKeyEvent* event) {
    if (!isMovable() ||
        (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right && event->key() != Qt::Key_End)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const SliderScale scale(*address_->setting, 0);
    const int here =
        scale.stopNearest(limit_ == never ? static_cast<double>(track().end) : static_cast<double>(limit_));
    const double next = scale.valueAt(std::clamp(here + (event->key() == Qt::Key_Left ? -1 : 1), 0, scale.lastStop()));
    moveTo(event->key() == Qt::Key_End || std::isinf(next) || (limit_ == never && event->key() == Qt::Key_Right)
               ? never
               : toTime(next));
}

bool LimitFigure::event(QEvent* event) {
    // A dialog that opens in mid-drag takes the release.
    if (event->type() == QEvent::WindowBlocked || event->type() == QEvent::WindowDeactivate ||
        event->type() == QEvent::Hide)
        letGo();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    if (isOnLine(help->pos()) && isMovable())
        QToolTip::showText(
            help->globalPos(),
            asRichText(tr("%1. Drag it, or past the right end for none.").arg(capitalised(toQt(labelOf(*address_))))),
            this);
    else
        tips.show(help->pos(), help->globalPos(), this);
    return true;
}

} // namespace lab
