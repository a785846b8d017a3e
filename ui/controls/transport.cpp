#include "ui/controls/transport.h"

#include "ui/controls/timeline.h"
#include "ui/style/theme.h"

#include <QEvent>
#include <QPainter>
#include <QToolButton>

namespace lab {
namespace {

constexpr std::array speeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 60.0};

/// Drawn, since the style's own are black in a dark window.
QIcon iconOf(const QString& name, const QColor& ink) {
    QPixmap picture(64, 64);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    const auto triangle = [&](int base, int tip) {
        painter.drawPolygon(QPolygon({{base, 12}, {tip, 32}, {base, 52}}));
    };
    const auto bar = [&](int left) { painter.drawRect(left, 12, 10, 40); };
    if (name == "play") {
        triangle(16, 54);
    } else if (name == "pause") {
        bar(17);
        bar(37);
    } else if (name == "rewind") {
        bar(10);
        triangle(54, 20);
    } else {
        bar(name == "step back" ? 42 : 12);
        triangle(name == "step back" ? 36 : 28, name == "step back" ? 10 : 54);
    }
    painter.end();
    return picture;
}

} // namespace

Transport::Transport(Session& session) : session_(session) {
    Playback& playback = session.playback;
    setLayout(row_);
    row_->setSpacing(2);
    addControl("rewind", tr("Back to the start"), Qt::CTRL | Qt::Key_Home, [&playback] { playback.seek(0); });
    addControl("step back", tr("Step back"), Qt::CTRL | Qt::Key_Comma, [&playback] { playback.step(-1); });
    play_ = addControl("play", tr("Play or pause"), Qt::CTRL | Qt::Key_P,
                       [&playback] { playback.setPlaying(!playback.isPlaying()); });
    addControl("step forward", tr("Step forward"), Qt::CTRL | Qt::Key_Period, [&playback] { playback.step(1); });
    speed_->setObjectName("speed");
    for (const double speed : speeds)
        speed_->addItem(QString::number(speed) + "×", speed);
    connect(speed_, &QComboBox::activated, this,
            [this] { session_.playback.setSpeed(speed_->currentData().toDouble()); });
    row_->addWidget(speed_);
    row_->addWidget(new Timeline(session), 1);
    row_->addWidget(clock_);
    connect(&playback, &Playback::stateChanged, this, &Transport::refresh);
    connect(&session.course, &Course::locksChanged, this, &Transport::refresh);
    connect(&session.course, &Course::stepChanged, this, &Transport::refresh);
    connect(&playback, &Playback::moved, this, [this] {
        const Time end = session_.playback.end();
        clock_->setMessage(QString::number(inSeconds(session_.playback.position()), 'f',
                                           end < 20 * second     ? 2
                                           : end < 1000 * second ? 1
                                                                 : 0) +
                           " s");
    });
    refresh();
}

QAction* Transport::addControl(const QString& name, const QString& text, const QKeySequence& key,
                               const std::function<void()>& action) {
    QAction* control = addAction(text, key);
    control->setObjectName(name);
    control->setToolTip(text + " (" + key.toString(QKeySequence::NativeText) + ")");
    connect(control, &QAction::triggered, this, action);
    auto* tool = new QToolButton;
    tool->setObjectName(name + " button");
    tool->setDefaultAction(control);
    tool->setAutoRaise(true);
    tool->setIconSize({20, 20});
    row_->addWidget(tool);
    return control;
}

void Transport::refresh() {
    const bool free = !session_.course.hidesFuture();
    for (QAction* control : actions()) {
        control->setIcon(iconOf(control == play_ && session_.playback.isPlaying() ? "pause" : control->objectName(),
                                Theme(palette()).ink));
        control->setEnabled(free);
    }
    speed_->setEnabled(free);
    speed_->setCurrentIndex(speed_->findData(session_.playback.speed()));
    clock_->setFixedSize(fontMetrics().horizontalAdvance("000.00 s"), fontMetrics().height());
}

void Transport::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        refresh();
}

} // namespace lab
