#include "ui/controls/timeline.h"

#include "core/analysis/plain_words.h"
#include "core/scenario/value_text.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"
#include "ui/style/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace lab {
namespace {

constexpr int inset = 9;

QString textOf(const Change& change) {
    QStringList parts;
    for (const auto& [address, value] : change.sets)
        parts << toQt(labelOf(address) + " → " + describeValue(*address.setting, value));
    return change.sets.empty() ? Timeline::tr("restart %1").arg(toQt(change.restart)) : parts.join(", ");
}

QString textOf(const Scenario& scenario, const std::string& incident) {
    QStringList parts;
    for (const Incident& phase : phasesOf(scenario, incident))
        parts << toQt(parts.isEmpty() ? describeIncident(phase) : symptomOf(phase));
    return parts.join(Timeline::tr(", then "));
}

} // namespace

Timeline::Timeline(Session& session) : session_(session) {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(
        tr("Left and Right move the playhead. [ and ] mark the table's range. Up and Down pick a timed "
           "change, Shift with Left or Right moves it, and Delete removes it."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    const auto repaintLater = [this] { update(); };
    connect(&session.playback, &Playback::moved, this, repaintLater);
    connect(&session.runner, &Runner::resultsChanged, this, repaintLater);
    connect(&session, &Session::optionsChanged, this, repaintLater);
    connect(&session, &Session::selectionChanged, this, repaintLater);
    connect(&session.document, &Document::changed, this, [this] {
        if (pickedChange_ >= session_.played().changes.size())
            pickedChange_.reset();
        update();
    });
    connect(&session.document, &Document::opened, this, [this] { held_ = {}; });
}

QSize Timeline::sizeHint() const {
    return {300, 2 * fontMetrics().height() + 8};
}

QRect Timeline::lane(bool upper) const {
    const int half = height() / 2;
    return {inset, upper ? 1 : half, width() - 2 * inset, half - 2};
}

int Timeline::xOf(Time time) const {
    const Time end = session_.playback.end();
    return inset + qRound(static_cast<double>(std::min(time, end)) / static_cast<double>(end) * lane(false).width());
}

Time Timeline::timeAt(int x) const {
    const Time end = session_.playback.end();
    const Time grain = std::max<Time>(1, toTime(std::pow(10, std::floor(std::log10(static_cast<double>(end) / 300)))));
    const double along = std::clamp(static_cast<double>(x - inset) / std::max(1, lane(false).width()), 0.0, 1.0);
    return along == 1 ? end : (toTime(along * static_cast<double>(end)) + grain / 2) / grain * grain;
}

QPoint Timeline::pointOf(Time time, bool upper) const {
    return {xOf(time), lane(upper).center().y()};
}

QRect Timeline::boxOf(const Incident& incident) const {
    const int left = xOf(incident.from);
    return {left, lane(true).top(), std::max(4, incident.kind == IncidentKind::Flush ? 0 : xOf(incident.until) - left),
            lane(true).height()};
}

Timeline::Hit Timeline::hitAt(QPoint position) const {
    if (session_.table().trial)
        return {Grip::Playhead};
    const Scenario& scenario = session_.played();
    if (position.y() >= lane(false).top()) {
        for (std::size_t change = scenario.changes.size(); change-- > 0;)
            if (std::abs(position.x() - xOf(scenario.changes[change].at)) <= 6)
                return {Grip::Change, change};
        return {Grip::Playhead};
    }
    Hit hit{session_.isEditing() ? Grip::NewIncident : Grip::Playhead};
    int narrowest = width() + 1;
    for (const auto& [name, incident] : scenario.system.incidents) {
        const QRect box = boxOf(incident);
        if (!box.adjusted(-4, -2, 4, 2).contains(position) || box.width() >= narrowest || isSecret(incident))
            continue;
        narrowest = box.width();
        const Grip edge = position.x() > box.right() - 5 ? Grip::IncidentEnd : Grip::IncidentStart;
        hit = {box.width() > 12 && !box.adjusted(5, -2, -5, 2).contains(position) ? edge : Grip::Incident, 0, name};
    }
    return hit;
}

/// Once a blind step is answered, the incidents after its request may still be the next step's question.
bool Timeline::isSecret(const Incident& incident) const {
    const Course& course = session_.course;
    const Results* results = session_.results();
    return course.hidesFuture() || course.isBlind() ||
           (course.step() && course.step()->blind && results && results->followed &&
            incident.from > results->followed->request.arrived);
}

void Timeline::paintIncidents(QPainter& painter) const {
    const Theme theme(palette());
    const auto& incidents = session_.played().system.incidents;
    painter.setPen(theme.faint);
    if (incidents.empty() && session_.isEditing())
        painter.drawText(lane(true), Qt::AlignCenter, tr("Pick a service, then drag along here to break it"));
    painter.setOpacity(session_.table().healthy ? 0.3 : 1);
    std::map<int, std::vector<std::string>> starting;
    for (const auto& [name, incident] : incidents) {
        if (isSecret(incident))
            continue;
        const QRect box = boxOf(incident);
        const bool selected = session_.selection() == Selection{Section::Incident, name};
        // See-through, so that one incident does not hide the ends of another.
        QColor fill = theme.bad;
        fill.setAlphaF(0.2F);
        painter.setBrush(fill);
        painter.setPen(QPen(selected ? theme.accent : theme.bad, selected ? 2 : 1));
        painter.drawRect(box.adjusted(0, 0, -1, -1));
        starting[box.left()].push_back(name);
    }
    // Those that start together share a label. It runs on past a short box, as far as the next incident.
    for (auto group = starting.begin(); group != starting.end(); ++group) {
        const auto& [left, together] = *group;
        const int room = std::next(group) == starting.end() ? lane(true).right() : std::next(group)->first;
        QStringList full;
        QStringList brief;
        int right = left;
        for (const std::string& name : together) {
            full << textOf(session_.played(), name);
            brief << toQt(victimOf(incidents.at(name)));
            right = std::max(right, boxOf(incidents.at(name)).right());
        }
        const bool inside =
            painter.fontMetrics().horizontalAdvance(full.join(", ")) + 6 < right - left || room - right < right - left;
        const QRect label(QPoint((inside ? left : right) + 4, lane(true).top()),
                          QPoint((inside ? std::min(right, room) : room) - 2, lane(true).bottom()));
        const QString shorter =
            together.size() == 1 ? brief[0] + " " + toQt(symptomOf(incidents.at(together[0]))) : brief.join(", ");
        writeFitted(
            painter, label, Qt::AlignLeft,
            {full.join(", "), shorter, together.size() == 1 ? brief[0] : tr("%1 incidents").arg(together.size()), ""},
            theme.ink);
    }
    painter.setOpacity(1);
}

void Timeline::paintBreakers(QPainter& painter) const {
    const Results* results = session_.results();
    if (!results)
        return;
    const Theme theme(palette());
    const QRect track = lane(false).adjusted(0, 2, 0, -2);
    const Time known = session_.course.hidesFuture() ? session_.playback.position() : never;
    int drawnTo = -1;
    for (const BreakerSpell& spell : results->of(Side::After).replay->breakerSpells()) {
        const int end = xOf(std::min(spell.ended, known));
        if (spell.opened > known || end <= drawnTo)
            continue;
        drawnTo = end;
        const QRect open(QPoint(xOf(spell.opened), track.top()),
                         QPoint(std::min(end, xOf(spell.probing)) - 1, track.bottom()));
        painter.fillRect(open, theme.outcome(Outcome::Timeout));
        painter.fillRect(QRect(open.topRight(), QPoint(end, track.bottom())),
                         QBrush(theme.outcome(Outcome::Timeout), Qt::Dense4Pattern));
        painter.setPen(Qt::white);
        for (const QString& text : {tr("breaker open"), tr("open")})
            if (painter.fontMetrics().horizontalAdvance(text) + 4 < open.width()) {
                painter.drawText(open, Qt::AlignCenter | Qt::TextDontClip, text);
                break;
            }
    }
}

void Timeline::paintChanges(QPainter& painter) const {
    const Theme theme(palette());
    const std::vector<Change>& changes = session_.played().changes;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const QPointF at = pointOf(changes[index].at);
        painter.setPen(QPen(pickedChange_ == index ? theme.ink : theme.paper, pickedChange_ == index ? 2 : 1));
        painter.setBrush(changes[index].sets.empty() ? theme.bad : theme.accent);
        if (changes[index].sets.empty())
            painter.drawRect(QRectF(at - QPointF(5, 5), QSizeF(10, 10)));
        else
            painter.drawPolygon(
                QPolygonF({at + QPointF(0, -8), at + QPointF(7, 0), at + QPointF(0, 8), at + QPointF(-7, 0)}));
    }
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.setFont(scaledFont(font(), 0.84));
    const QRect track = lane(false);
    const int playhead = xOf(session_.playback.position());
    const int middle = track.center().y();
    if (const TimeRange range = session_.table().range; range != TimeRange()) {
        const QRect marked(QPoint(xOf(range.from), track.top()), QPoint(xOf(range.until), track.bottom()));
        painter.fillRect(marked, Theme::mix(theme.accent, theme.paper, 0.75));
        painter.setPen(theme.accent);
        painter.drawRect(marked.adjusted(0, 0, -1, 0));
    }
    painter.fillRect(track.left(), middle - 1, track.width(), 4, Theme::mix(theme.ink, theme.paper, 0.7));
    painter.fillRect(track.left(), middle - 1, playhead - track.left(), 4, theme.accent);
    paintIncidents(painter);
    paintBreakers(painter);
    painter.fillRect(playhead - 1, 0, 2, height(), theme.accent);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(hasFocus() ? theme.ink : theme.paper, 1.5));
    painter.setBrush(theme.accent);
    painter.drawEllipse(QPointF(playhead, middle + 1), 6.5, 6.5);
    paintChanges(painter);
}

QString Timeline::describe(const Hit& hit, QPoint position) const {
    const Scenario& scenario = session_.played();
    if (hit.grip == Grip::Change)
        return tr("At %1: %2\nDrag to move it. Right-click to delete it.")
            .arg(durationText(scenario.changes[hit.change].at), textOf(scenario.changes[hit.change]));
    if (!hit.incident.empty()) {
        const Incident& incident = scenario.system.incidents.at(hit.incident);
        return tr("%1, from %2 until %3\nDrag it or its ends.")
            .arg(textOf(scenario, hit.incident), durationText(incident.from),
                 incident.until == never ? tr("the end") : durationText(incident.until));
    }
    const Time time = timeAt(position.x());
    QString text = durationText(time);
    if (const Results* results = session_.course.hidesFuture() ? nullptr : session_.results())
        for (const BreakerSpell& spell : results->of(Side::After).replay->breakerSpells())
            if (spell.opened <= time && time < spell.ended)
                text += tr("\nAfter's breaker on %1 is %2")
                            .arg(toQt(results->graph.links[spell.link].callee) +
                                     (spell.replica ? QString(" #%1").arg(*spell.replica + 1) : QString()),
                                 time < spell.probing ? tr("open") : tr("probing"));
    return text + tr("\nShift-drag to mark the range that the summary covers.");
}

bool Timeline::event(QEvent* event) {
    // A dialog that opens in mid-drag takes the release.
    if ((event->type() == QEvent::WindowBlocked || event->type() == QEvent::WindowDeactivate) &&
        std::exchange(held_, {}).grip > Grip::Range)
        session_.endDrag();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), asRichText(describe(hitAt(help->pos()), help->pos())), this);
    return true;
}

} // namespace lab
