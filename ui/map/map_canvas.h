#pragma once

#include "ui/map/map_editor.h"
#include "ui/map/map_scene.h"

#include <QLineEdit>

namespace lab {

/// The map under the pointer and the keyboard: pan, zoom, select, and while editing, move, connect and rename.
class MapCanvas : public QWidget {
    Q_OBJECT

public:
    explicit MapCanvas(Session& session);

    void setSide(Side side);
    void fit();
    void renameSelection();
    MapEditor& editor() { return editor_; }

    QPoint centreOf(const std::string& name) const;
    QPoint handleOf(const std::string& name) const;
    QPoint middleOf(const Link& link) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Pan, Move, Connect };

    void rearrange();
    void zoom(double factor, QPointF about);
    void selectTowards(QPointF direction);
    void finishRename();
    QPointF toScene(QPointF position) const { return view_.inverted().map(position); }
    const MapScene::Node* handleAt(QPointF position) const;

    Session& session_;
    MapEditor editor_;
    MapScene scene_;
    Side side_ = Side::After;
    QTransform view_;
    bool fitted_ = true; ///< Until the user pans or zooms, the whole graph stays in view.
    Drag drag_ = Drag::None;
    bool hasMoved_ = false;
    std::string held_;
    QPointF pressed_;
    QPointF pointer_;
    Selection renamed_;
    QLineEdit* name_ = new QLineEdit(this);
};

} // namespace lab
