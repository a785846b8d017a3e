#include "ui/style/focus_ring.h"

#include "ui/style/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

namespace lab {
namespace {

class Outline : public QWidget {
public:
    explicit Outline(QWidget* parent) : QWidget(parent) {
        setObjectName("focus ring");
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

private:
    void resizeEvent(QResizeEvent* /*event*/) override { setMask(QRegion(rect()) - rect().adjusted(2, 2, -2, -2)); }
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), Theme(palette()).ink); }
};

} // namespace

FocusRing::FocusRing() {
    qApp->installEventFilter(this);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focused) { surround(focused); });
}

bool FocusRing::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        isOn_ = isOn_ || key == Qt::Key_Tab || key == Qt::Key_Backtab;
    } else if (event->type() == QEvent::MouseButtonPress && std::exchange(isOn_, false)) {
        surround(nullptr);
    } else if (event->type() == QEvent::Resize && ring_ && watched == ring_->parent()) {
        ring_->setGeometry(ring_->parentWidget()->rect());
    }
    return false;
}

void FocusRing::surround(QWidget* widget) {
    if (ring_) {
        ring_->hide();
        std::exchange(ring_, nullptr)->deleteLater();
    }
    if (!widget || !isOn_ || widget->window()->windowType() == Qt::Popup || widget->inherits("QMenuBar"))
        return;
    ring_ = new Outline(widget);
    ring_->setGeometry(widget->rect());
    ring_->show();
}

} // namespace lab
