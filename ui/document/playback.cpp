#include "ui/document/playback.h"

#include <algorithm>

namespace lab {

Playback::Playback() {
    frames_.setInterval(16);
    frames_.setTimerType(Qt::PreciseTimer);
    connect(&frames_, &QTimer::timeout, this, &Playback::advance);
}

void Playback::setPlaying(bool playing) {
    if (playing && isAtEnd())
        seek(0);
    clock_.start();
    if (playing)
        frames_.start();
    else
        frames_.stop();
    emit stateChanged();
}

void Playback::setSpeed(double speed) {
    speed_ = speed;
    emit stateChanged();
}

void Playback::seek(Time position) {
    position_ = std::clamp<Time>(position, 0, end_);
    emit moved();
}

void Playback::step(int direction) {
    setPlaying(false);
    seek(position_ + direction * std::max<Time>(1, roundedDuration(end_ / 200, 1)));
}

void Playback::setEnd(Time end) {
    if (end == end_)
        return;
    const bool rests = isAtEnd() && !isPlaying();
    end_ = end;
    seek(rests ? end : position_);
}

void Playback::advance() {
    // After a stall, such as a sleeping laptop, it goes on from where it was.
    const Time elapsed = std::min<Time>(clock_.nsecsElapsed(), 250 * millisecond);
    clock_.start();
    seek(position_ + toTime(static_cast<double>(elapsed) * speed_));
    if (isAtEnd()) {
        setPlaying(false);
        emit finished();
    }
}

} // namespace lab
