#include "ui/map/map_canvas.h"

#include "ui/controls/inspector.h"
#include "ui/document/qt_text.h"
#include "ui/map/map_layout.h"

#include <QMouseEvent>
#include <QPainter>

namespace lab {

MapCanvas::MapCanvas(Session& session) : session_(session), editor_(session) {
    setObjectName("map canvas");
    setAccessibleName(tr("Map. Arrow keys pick a service or a call; plus and minus zoom."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    name_->setObjectName("new name");
    name_->setAccessibleName(tr("New name"));
    name_->hide();
    connect(name_, &QLineEdit::editingFinished, this, &MapCanvas::finishRename);
    const auto repaintLater = [this] { update(); };
    connect(&session.playback, &Playback::moved, this, repaintLater);
    connect(&session.runner, &Runner::resultsChanged, this, repaintLater);
    connect(&session, &Session::optionsChanged, this, repaintLater);
    connect(&session, &Session::selectionChanged, this, [this] {
        setAccessibleDescription(Inspector::titleOf(session_.selection()));
        update();
    });
    connect(&session.document, &Document::changed, this, &MapCanvas::rearrange);
    connect(&session.document, &Document::opened, this, [this] { fitted_ = true; });
}

void MapCanvas::setSide(Side side) {
    side_ = side;
    update();
}

void MapCanvas::rearrange() {
    if (!isVisible())
        return;
    scene_.arrange(session_.document.scenario(), session_.document.file().view);
    if (fitted_)
        fit();
    update();
}

void MapCanvas::fit() {
    const QRectF all = scene_.bounds();
    const double scale =
        std::clamp(std::min(width() / all.width(), height() / all.height()), 0.01, fontMetrics().height() / 12.0);
    view_ = QTransform()
                .translate(width() / 2.0, height() / 2.0)
                .scale(scale, scale)
                .translate(-all.center().x(), -all.center().y());
    fitted_ = true;
    update();
}

void MapCanvas::zoom(double factor, QPointF about) {
    factor = std::clamp(view_.m11() * factor, 0.01, 4.0) / view_.m11();
    view_ *= QTransform().translate(about.x(), about.y()).scale(factor, factor).translate(-about.x(), -about.y());
    fitted_ = false;
    update();
}

QPoint MapCanvas::centreOf(const std::string& name) const {
    return scene_.node(name) ? view_.map(scene_.node(name)->box.center()).toPoint() : rect().center();
}

QPoint MapCanvas::handleOf(const std::string& name) const {
    return scene_.node(name) ? view_.map(scene_.node(name)->handle()).toPoint() : rect().center();
}

QPoint MapCanvas::middleOf(const Link& link) const {
    const std::optional<QPointF> place = scene_.placeOf({Section::Call, link.caller, link.callee});
    return place ? view_.map(*place).toPoint() : rect().center();
}

void MapCanvas::showEvent(QShowEvent* /*event*/) {
    rearrange();
}

void MapCanvas::resizeEvent(QResizeEvent* /*event*/) {
    if (fitted_)
        fit();
}

void MapCanvas::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    if (const Results* results = session_.results()) {
        painter.setTransform(view_);
        const Time time = std::min(session_.playback.position(), results->horizon - 1);
        const bool tells = !session_.course.hidesFuture() && !session_.course.isBlind();
        scene_.paint(painter, theme, {*results, side_, time, session_.selection(), session_.isEditing(), tells},
                     view_.inverted().mapRect(QRectF(rect())));
        painter.resetTransform();
    }
    painter.setPen(QPen(theme.accent, 2, Qt::DashLine));
    if (drag_ == Drag::Connect)
        painter.drawLine(QPointF(handleOf(held_)), pointer_);
}

const MapScene::Node* MapCanvas::handleAt(QPointF position) const {
    const MapScene::Node* node = session_.isEditing() ? scene_.nodeAt(toScene(position), 12) : nullptr;
    return node && QLineF(toScene(position), node->handle()).length() < 14 ? node : nullptr;
}

void MapCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    pressed_ = pointer_ = event->position();
    hasMoved_ = false;
    const MapScene::Node* handle = handleAt(pressed_);
    const MapScene::Node* node = handle ? handle : scene_.nodeAt(toScene(pressed_), 0);
    drag_ = handle ? Drag::Connect : node && session_.isEditing() ? Drag::Move : Drag::Pan;
    held_ = node ? node->thing.name : "";
}

void MapCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    if (drag_ == Drag::None) {
        const Selection thing = scene_.thingAt(toScene(position), 8 / view_.m11());
        const QStringList limits =
            thing.section == Section::Call
                ? limitsOn(side_ == Side::After ? session_.shown() : session_.document.scenario().system,
                           {thing.name, thing.other})
                : QStringList();
        setToolTip(thing.isEmpty() ? QString()
                                   : asRichText((QStringList{Inspector::titleOf(thing)} + limits).join('\n')));
        setCursor(handleAt(position)                    ? Qt::CrossCursor
                  : scene_.nodeAt(toScene(position), 0) ? Qt::PointingHandCursor
                                                        : Qt::ArrowCursor);
        return;
    }
    hasMoved_ = hasMoved_ || (position - pressed_).manhattanLength() > 4;
    if (!hasMoved_)
        return;
    const QPointF moved = position - std::exchange(pointer_, position);
    fitted_ = fitted_ && drag_ == Drag::Connect;
    if (drag_ == Drag::Pan)
        view_ *= QTransform::fromTranslate(moved.x(), moved.y());
    else if (const MapScene::Node* node = scene_.node(held_); node && drag_ == Drag::Move)
        scene_.moveNode(held_, node->box.center() + moved / view_.m11());
    update();
}

void MapCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || drag_ == Drag::None)
        return;
    const Drag drag = std::exchange(drag_, Drag::None);
    const QPointF point = toScene(event->position());
    const MapScene::Node* source = scene_.node(held_);
    const MapScene::Node* target = scene_.nodeAt(point, 8);
    if (!hasMoved_)
        session_.select(drag == Drag::Connect && source ? source->thing : scene_.thingAt(point, 12 / view_.m11()));
    else if (source && drag == Drag::Move)
        editor_.move(held_, source->box.center());
    else if (source && drag == Drag::Connect && target && target != source)
        editor_.connect({held_, target->thing.name});
    else if (source && drag == Drag::Connect && !target && rect().contains(event->pos()) && editor_.addCallee(held_))
        renameSelection();
    rearrange();
}

void MapCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const MapScene::Node* node = scene_.nodeAt(toScene(event->position()), 0); node && session_.isEditing()) {
        session_.select(node->thing);
        renameSelection();
    } else if (!node) {
        fit();
    }
}

void MapCanvas::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.0015, event->angleDelta().y()), event->position());
}

void MapCanvas::selectTowards(QPointF direction) {
    const Selection next = scene_.neighbourOf(session_.selection(), direction);
    session_.select(next);
    if (const QPoint centre = view_.map(scene_.placeOf(next).value_or(QPointF())).toPoint(); !rect().contains(centre))
        view_ *= QTransform::fromTranslate(rect().center().x() - centre.x(), rect().center().y() - centre.y());
}

void MapCanvas::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (name_->isVisible()) {
        // The box leaves Escape, Return and the vertical arrows to its parent.
        if (key == Qt::Key_Escape) {
            renamed_ = {};
            finishRename();
        }
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        selectTowards({key == Qt::Key_Left ? -1.0 : 1.0, 0});
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        selectTowards({0, key == Qt::Key_Up ? -1.0 : 1.0});
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom(key == Qt::Key_Minus ? 0.8 : 1.25, rect().center());
    } else if (key == Qt::Key_Escape) {
        session_.select({});
    } else if (session_.isEditing() && (key == Qt::Key_Delete || key == Qt::Key_Backspace)) {
        editor_.deleteSelection();
    } else if (session_.isEditing() && key == Qt::Key_F2) {
        renameSelection();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void MapCanvas::renameSelection() {
    if (session_.selection().isEmpty() || session_.selection().section == Section::Call)
        return;
    renamed_ = session_.selection();
    name_->setText(toQt(renamed_.name));
    name_->resize(view_.mapRect(QRectF(0, 0, nodeWidth, nodeHeight))
                      .size()
                      .toSize()
                      .expandedTo({120, name_->sizeHint().height()}));
    const QPoint corner = centreOf(renamed_.section == Section::Incident ? "" : renamed_.name) - name_->rect().center();
    name_->move(std::max(0, std::min(corner.x(), width() - name_->width())),
                std::max(0, std::min(corner.y(), height() - name_->height())));
    name_->show();
    name_->selectAll();
    name_->setFocus();
}

void MapCanvas::finishRename() {
    const Selection thing = std::exchange(renamed_, {});
    if (name_->hasFocus())
        setFocus();
    name_->hide();
    if (!thing.isEmpty())
        editor_.rename(thing, name_->text().trimmed().toStdString());
}

} // namespace lab
