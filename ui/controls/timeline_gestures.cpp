#include "core/scenario/structure_edits.h"
#include "ui/controls/timeline.h"
#include "ui/document/qt_text.h"

#include <QMenu>
#include <QMouseEvent>

namespace lab {

void Timeline::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || session_.course.hidesFuture())
        return;
    held_ = (event->modifiers() & Qt::ShiftModifier) != 0 ? Hit{Grip::Range} : hitAt(event->pos());
    if (session_.course.lesson() && held_.grip != Grip::Range)
        held_ = {Grip::Playhead};
    heldX_ = event->pos().x();
    heldAt_ = timeAt(heldX_);
    hasMoved_ = false;
    pickedChange_ = held_.grip == Grip::Change ? std::optional(held_.change) : std::nullopt;
    if (held_.grip == Grip::NewIncident)
        held_.incident = freeName(session_.played().system, "incident");
    if (held_.grip == Grip::Playhead)
        session_.playback.seek(heldAt_);
    update();
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    if (held_.grip == Grip::None) {
        const Grip grip = session_.course.lesson() ? Grip::Playhead : hitAt(event->pos()).grip;
        setCursor(grip == Grip::Playhead      ? Qt::ArrowCursor
                  : grip == Grip::NewIncident ? Qt::CrossCursor
                  : grip == Grip::Incident    ? Qt::OpenHandCursor
                                              : Qt::SizeHorCursor);
        return;
    }
    if (!hasMoved_ && std::abs(event->pos().x() - heldX_) < 3)
        return;
    if (!std::exchange(hasMoved_, true) && held_.grip > Grip::Range)
        session_.beginDrag();
    dragTo(timeAt(event->pos().x()));
}

void Timeline::dragTo(Time time) {
    if (held_.grip == Grip::Playhead) {
        session_.playback.seek(time);
    } else if (held_.grip == Grip::Range) {
        markRange(heldAt_, time);
    } else if (held_.grip == Grip::Change) {
        session_.edit(tr("move a change"), [&](const ScenarioFile& file) {
            return held_.change < file.scenario.changes.size() ? withChangeMoved(file, held_.change, time) : file;
        });
    } else if (held_.grip == Grip::NewIncident && time != heldAt_) {
        session_.edit(tr("add an incident"), [&](const ScenarioFile& file) {
            const Time until = std::max(time, heldAt_);
            return withIncident(file, held_.incident, session_.serviceInFocus(),
                                {std::min(time, heldAt_), until >= session_.playback.end() ? never : until});
        });
    } else if (held_.grip != Grip::NewIncident) {
        session_.edit(tr("move an incident"), [&](const ScenarioFile& file) {
            const auto found = file.scenario.system.incidents.find(held_.incident);
            if (found == file.scenario.system.incidents.end())
                return file;
            TimeRange window = found->second.window();
            const Time shift = std::max(time - heldAt_, -window.from);
            if (held_.grip == Grip::Incident)
                window = {window.from + shift, window.until == never ? never : window.until + shift};
            else if (held_.grip == Grip::IncidentStart)
                window.from = std::min(time, window.until - std::min(millisecond, window.until));
            else
                window.until = time >= session_.playback.end() ? never : std::max(time, window.from + millisecond);
            return withIncidentWindow(file, held_.incident, window);
        });
    }
}

void Timeline::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    const Hit held = std::exchange(held_, {});
    if (hasMoved_ && held.grip > Grip::Range)
        session_.endDrag();
    if (held.grip == Grip::Range && !hasMoved_)
        markRange(0, 0);
    if (!held.incident.empty() && (session_.isEditing() || !hasMoved_))
        session_.select({Section::Incident, held.incident});
}

/// An empty range means the whole run.
void Timeline::markRange(Time one, Time other) {
    const Time duration = session_.played().system.duration;
    TableOptions options = session_.table();
    options.range = {std::min(one, other), std::max(one, other) >= duration ? never : std::max(one, other)};
    if (one == other || options.range.from >= duration)
        options.range = {};
    session_.setTable(options);
}

void Timeline::deleteChange(std::size_t change) {
    pickedChange_.reset();
    session_.edit(tr("delete a change"), [&](const ScenarioFile& file) { return withoutChange(file, change); });
}

void Timeline::contextMenuEvent(QContextMenuEvent* event) {
    // A menu would take the release that ends the drag.
    if (session_.course.hidesFuture() || held_.grip != Grip::None)
        return;
    const Hit hit = hitAt(event->pos());
    const Time time =
        event->reason() == QContextMenuEvent::Mouse ? timeAt(event->pos().x()) : session_.playback.position();
    const TimeRange range = session_.table().range;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (hit.grip == Grip::Change)
        menu->addAction(tr("Delete this change"), this, [this, hit] { deleteChange(hit.change); });
    if (!hit.incident.empty())
        menu->addAction(tr("Delete this incident"), this, [this, hit] {
            session_.edit(tr("delete an incident"),
                          [&](const ScenarioFile& file) { return without(file, Section::Incident, hit.incident); });
        });
    menu->addAction(tr("Table from here"), this,
                    [this, time, range] { markRange(time, range.until > time ? range.until : never); });
    menu->addAction(tr("Table until here"), this,
                    [this, time, range] { markRange(range.from < time ? range.from : 0, time); });
    menu->addAction(tr("Table of the whole run"), this, [this] { markRange(0, 0); });
    menu->popup(event->globalPos());
}

void Timeline::pickChange(int direction) {
    const std::size_t count = session_.table().trial ? 0 : session_.played().changes.size();
    if (count > 0)
        pickedChange_ = pickedChange_ ? (*pickedChange_ + (direction > 0 ? 1 : count - 1)) % count : 0;
    update();
}

void Timeline::keyPressEvent(QKeyEvent* event) {
    Playback& playback = session_.playback;
    const TimeRange range = session_.table().range;
    const int key = session_.course.hidesFuture() ? 0 : event->key();
    const int direction = key == Qt::Key_Right || key == Qt::Key_Down ? 1 : -1;
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && pickedChange_ &&
        (event->modifiers() & Qt::ShiftModifier) != 0) {
        session_.edit(tr("move a change"), [&, change = *pickedChange_](const ScenarioFile& file) {
            const Time moved = file.scenario.changes[change].at + direction * roundedDuration(playback.end() / 100, 1);
            return withChangeMoved(file, change, std::clamp<Time>(moved, 0, playback.end()));
        });
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        playback.step(direction);
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        pickChange(direction);
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        playback.seek(key == Qt::Key_Home ? 0 : playback.end());
    } else if (key == Qt::Key_BracketLeft) {
        markRange(timeAt(xOf(playback.position())), range.until > playback.position() ? range.until : never);
    } else if (key == Qt::Key_BracketRight) {
        markRange(range.from < playback.position() ? range.from : 0, timeAt(xOf(playback.position())));
    } else if ((key == Qt::Key_Delete || key == Qt::Key_Backspace) && pickedChange_) {
        deleteChange(*pickedChange_);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace lab
