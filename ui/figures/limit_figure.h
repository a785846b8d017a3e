#pragma once

#include "ui/charts/tips.h"
#include "ui/document/session.h"
#include "ui/style/theme.h"

#include <QWidget>

namespace lab {

/// A figure with a time limit in it, drawn as an upright line that can be dragged or moved by the arrow keys.
class LimitFigure : public QWidget {
    Q_OBJECT

public:
    /// From then on, moving the line changes its setting. Until then the figure only shows it.
    void letChange(Session& session);
    /// Where the line's handle is when the limit has this value.
    QPoint handleAt(Time limit) const;

protected:
    LimitFigure();

    /// The line's track. "None" lies past its right end.
    struct Track {
        double left = 0;
        double right = 1;
        double top = 0;
        double handleY = 0;
        Time end = second;
        double power = 1; ///< Below 1, short times get more than their share of the room.

        double xOf(Time time) const;
        Time timeAt(double x) const;
    };

    void setLimit(std::optional<Address> address, Time value);
    const std::optional<Address>& limitAddress() const { return address_; }
    Time limit() const { return limit_; }
    /// While it is, the scale must stay still.
    bool isHeld() const { return held_; }
    bool isMovable() const;
    double lineX() const { return handleAt(limit_).x(); }
    virtual Track track() const = 0;
    void paintLimit(QPainter& painter, const Theme& theme) const;
    /// On whichever side of the handle has more room.
    void labelLimit(QPainter& painter, const QStringList& texts, const QColor& colour, double left, double right) const;
    /// A click that missed the line.
    virtual void clickAt(QPointF /*position*/) {}

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

    Tips tips; ///< Filled while painting.

private:
    bool isOnLine(QPointF position) const;
    void moveTo(Time value);
    void letGo();

    Session* session_ = nullptr;
    std::optional<Address> address_;
    Time limit_ = never;
    bool held_ = false;
    double grabOffset_ = 0;
};

} // namespace lab
