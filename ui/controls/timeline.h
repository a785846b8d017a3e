#pragma once

#include "ui/document/session.h"

#include <QWidget>

namespace lab {

/// The run from end to end. The upper lane has the incidents, and the lower one the playhead, the timed changes and the
/// range that the table covers.
class Timeline : public QWidget {
    Q_OBJECT

public:
    explicit Timeline(Session& session);

    /// On the lower lane, or the upper one.
    QPoint pointOf(Time time, bool upper = false) const;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    enum class Grip : std::uint8_t { None, Playhead, Range, Change, Incident, IncidentStart, IncidentEnd, NewIncident };
    struct Hit {
        Grip grip = Grip::None;
        std::size_t change = 0;
        std::string incident{};
    };

    // timeline.cpp: where things are, and how they look.
    QRect lane(bool upper) const;
    int xOf(Time time) const;
    Time timeAt(int x) const;
    QRect boxOf(const Incident& incident) const;
    Hit hitAt(QPoint position) const;
    QString describe(const Hit& hit, QPoint position) const;
    bool isSecret(const Incident& incident) const;
    void paintIncidents(QPainter& painter) const;
    void paintBreakers(QPainter& painter) const;
    void paintChanges(QPainter& painter) const;

    // timeline_gestures.cpp
    void dragTo(Time time);
    void markRange(Time one, Time other);
    void deleteChange(std::size_t change);
    void pickChange(int direction);

    Session& session_;
    Hit held_;
    Time heldAt_ = 0;
    int heldX_ = 0;
    bool hasMoved_ = false;
    std::optional<std::size_t> pickedChange_;
};

} // namespace lab
