#pragma once

#include "core/scenario/duration.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

namespace lab {

/// A cursor along two finished runs. Paused, it has no timer running.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback();

    Time position() const { return position_; }
    Time end() const { return end_; }
    bool isAtEnd() const { return position_ >= end_; }
    bool isPlaying() const { return frames_.isActive(); }
    double speed() const { return speed_; }

    /// From the end, playing starts over.
    void setPlaying(bool playing);
    void setSpeed(double speed);
    void seek(Time position);
    void step(int direction);
    /// A playhead that rests at the end stays there.
    void setEnd(Time end);

signals:
    void moved();
    void stateChanged();
    void finished();

private:
    void advance();

    Time position_ = 0;
    Time end_ = second;
    double speed_ = 1;
    QTimer frames_;
    QElapsedTimer clock_;
};

} // namespace lab
