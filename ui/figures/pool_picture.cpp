#include "ui/figures/pool_picture.h"

#include "core/analysis/plain_words.h"
#include "core/scenario/text.h"
#include "ui/document/qt_text.h"
#include "ui/style/fitted_text.h"

#include <cmath>

namespace lab {
namespace {

QString perSecond(double rate) {
    return toQt(rate >= 10 ? formatCount(std::llround(rate))
                           : formatNumber(roundedToDigits(rate, rate < 1 ? 1 : 2), 6));
}

/// A link that the limit bounds. A deadline's is its traffic's way in.
std::optional<std::size_t> linkOf(const Graph& graph, const System& system, const Address& limit) {
    const auto found = std::ranges::find_if(graph.links, [&](const Link& link) {
        if (limit.is(&Traffic::deadline))
            return link.caller == limit.name && system.traffics.contains(limit.name) &&
                   link.callee == system.traffics.at(limit.name).to;
        return limit.is(&Service::workTimeout) ? system.isHitWith(link.callee, limit.name)
                                               : callAddress(system, link, *limit.setting) == limit;
    });
    return found == graph.links.end() ? std::nullopt : std::optional<std::size_t>(found - graph.links.begin());
}

/// It bounds the time that a request spends at the pool, and not one of its calls.
bool isIncoming(const Address& limit, const Results& results) {
    return limit.is(&Service::workTimeout) || results.graph.hostOf(limit.name) != results.pool();
}

} // namespace

Time scaleEndFor(const Results& results, const std::optional<Address>& wall, Time wallValue) {
    const TimeSeries& before = *results.of(Side::Before).series;
    const System& system = results.scenario.system;
    Time longest = before.longestStay;
    if (const auto link = wall ? linkOf(results.graph, system, *wall) : std::nullopt;
        link && !isIncoming(*wall, results))
        longest = before.call(*link).longestWait;
    // One that outlasts the whole run is as good as endless, and would squeeze the rest into a corner.
    if (longest > std::max(system.duration, minute))
        longest = 3 * second;
    // A wait that never ends is not among those, and needs room to look long.
    if (std::ranges::any_of(system.incidents, [](const auto& entry) {
            return entry.second.kind == IncidentKind::Hang || entry.second.kind == IncidentKind::LostReply;
        }))
        longest = std::max(longest, 3 * second);
    // Bars that are far past Before's own limit say no more than those a little past it.
    if (wall && (!wall->is(&Traffic::deadline) || system.traffics.contains(wall->name)))
        longest = std::min(longest, times(std::get<Time>(valueAt(system, *wall)), 3));
    const double wanted =
        static_cast<double>(std::max({longest, wallValue == never ? 0 : wallValue + wallValue / 4, 10 * millisecond}));
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    for (const double step : {1.0, 2.0, 3.0, 5.0})
        if (wanted <= step * decade * 1.02)
            return toTime(step * decade);
    return toTime(10 * decade);
}

PoolPicture::PoolPicture(Side side) : side_(side) {
    setObjectName(side == Side::Before ? "picture of before" : "picture of after");
    setAccessibleName(side == Side::Before ? tr("Before: the threads now")
                                           : tr("After: the threads now. Left and Right move the timeout."));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void PoolPicture::present(std::shared_ptr<const Moment> moment, const Wall& wall) {
    const bool unchanged = moment_ && moment_->time == moment->time &&
                           moment_->results->of(side_).series == moment->results->of(side_).series &&
                           wall.address == limitAddress() && wall.value == limit() && wall.scaleEnd == scaleEnd_ &&
                           side_ == Side::Before && moment_->secrets.incidents == moment->secrets.incidents;
    moment_ = std::move(moment);
    scaleEnd_ = wall.scaleEnd;
    setLimit(wall.address, wall.value);
    wallLink_ = wall.address ? linkOf(results().graph, system(), *wall.address) : std::nullopt;
    if (!unchanged)
        update();
}

void PoolPicture::setPointed(bool pointed) {
    if (pointed != std::exchange(pointed_, pointed))
        update();
}

/// Type grows a little with a large picture, and shrinks in a cramped one.
QFont PoolPicture::fontFor(double factor, bool bold) const {
    const double line = fontMetrics().height();
    const double roomy = std::clamp(std::min(width() / (30 * line), height() / (14 * line)), 0.8, 1.25);
    return scaledFont(font(), factor * std::round(roomy * 20) / 20, bold);
}

PoolPicture::Layout PoolPicture::layoutNow() const {
    const double line = QFontMetricsF(fontFor(1)).height();
    const QRectF all = QRectF(rect()).adjusted(8, 2, -8, -1.4 * line);
    const bool hasDependencies = moment_ && !results().surroundings.dependencies.empty();
    const double left = std::round(std::min(5.4 * line, 0.2 * all.width()));
    const double right = hasDependencies ? std::round(std::min(7.8 * line, 0.27 * all.width())) : 0;
    const QRectF box = all.adjusted(left, 0, -right, 0);
    const QRectF inside = box.adjusted(5, std::round(2.3 * line), -18, -std::round(1.4 * line));
    const double queueWidth = std::round(2.7 * line);
    return {line,
            {all.left(), inside.top(), left, inside.height()},
            box,
            {inside.left(), inside.top(), queueWidth - 6, inside.height()},
            inside.adjusted(queueWidth, 0, 0, 0),
            {box.right(), box.top(), right, box.height()},
            {all.left(), all.bottom() + 2, all.width(), 1.2 * line}};
}

LimitFigure::Track PoolPicture::track() const {
    const Layout at = layoutNow();
    return {at.lanes.left(), at.lanes.right(), at.lanes.top() - 2, at.lanes.bottom() + 0.7 * at.line, scaleEnd_, 0.5};
}

std::optional<std::size_t> PoolPicture::wallLink() const {
    return wallLink_;
}

bool PoolPicture::isWallIncoming() const {
    return !limitAddress() || isIncoming(*limitAddress(), results());
}

void PoolPicture::paintFrame(QPainter& painter, const Theme& theme, const Layout& at) {
    const std::int64_t capacity = times(service().threads, service().replicas);
    const bool full = pool().busy >= capacity;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(pointed_ ? QPen(theme.accent, 2) : QPen(Qt::NoPen));
    painter.setBrush(Theme::mix(theme.paper, theme.ink, 0.055));
    painter.drawRoundedRect(at.pool, 6, 6);
    painter.setRenderHint(QPainter::Antialiasing, false);

    QRectF title(at.pool.left() + 7, at.pool.top() + 2, at.pool.width() - 14, 1.15 * at.line);
    const QString name =
        toQt(results().pool()) + (service().replicas > 1 ? QString(" ×%1").arg(service().replicas) : QString());
    const QString busy = toQt(formatCount(pool().busy));
    const QString size = toQt(formatCount(capacity));
    QStringList load{tr("%1 of %2 threads busy").arg(busy, size), tr("%1 of %2 busy").arg(busy, size),
                     tr("%1 of %2").arg(busy, size)};
    if (capacity == unlimited)
        load = {tr("busy threads: %1, with no limit").arg(busy), tr("%1 busy, no limit").arg(busy),
                tr("%1 busy").arg(busy)};
    else if (full)
        load = {tr("full: all %1 threads busy").arg(busy), tr("full: %1 threads").arg(busy), tr("full: %1").arg(busy)};
    painter.setFont(fontFor(1, true));
    title.setLeft(
        writeFitted(painter, title.adjusted(0, 0, -0.35 * title.width(), 0), Qt::AlignLeft, {name}, theme.ink).right() +
        8);
    painter.setFont(fontFor(0.88, full));
    writeFitted(painter, title, Qt::AlignRight, load, full ? theme.bad : theme.faint);

    const QRectF scale(at.lanes.left() + 10, at.lanes.top() - at.line - 2, at.lanes.width() - 10, at.line);
    painter.setFont(fontFor(0.82));
    const QString end = durationText(scaleEnd_);
    writeFitted(painter, scale.adjusted(0, 0, 12, 0), Qt::AlignLeft,
                isWallIncoming() ? QStringList{tr("how long each has been here, 0 to %1").arg(end),
                                               tr("time here, 0 to %1").arg(end), tr("0 to %1").arg(end), ""}
                                 : QStringList{tr("how long each has waited, 0 to %1").arg(end),
                                               tr("time waited, 0 to %1").arg(end), tr("0 to %1").arg(end), ""},
                theme.faint);
    tips.add(scale, tr("One bar for each thread. Short times are stretched, so that they can be seen: the middle is a "
                       "quarter of the whole."));
}

void PoolPicture::paintWall(QPainter& painter, const Theme& theme, const Layout& at) const {
    const std::optional<std::size_t> index = wallLink();
    if (!index)
        return;
    const Link& link = results().graph.links[*index];
    const QString time = durationText(limit());
    QStringList texts{tr("gives up on %1 at %2").arg(toQt(link.callee), time), tr("gives up at %1").arg(time),
                      tr("limit %1").arg(time), time};
    // Among several dependencies, only a lone broken one goes without saying.
    if (results().surroundings.dependencies.size() > 1 &&
        (system().incidents.empty() || std::ranges::any_of(system().incidents, [&](const auto& entry) {
             return entry.second.service != link.callee;
         })))
        texts = {texts[0], tr("%1: %2").arg(toQt(link.callee), time), time};
    // A bar that is past the wall, and on its call, needs the wall to say which timer it is.
    const bool passed = std::ranges::any_of(pool().running, [&](const Occupant& occupant) {
        return occupant.state == Occupant::State::Waiting && occupant.wait.link == *index &&
               !isStoppedByWall(occupant.wait) && lengthOf(occupant) > limit();
    });
    if (const QString timer = toQt(limitAddress()->setting->label);
        passed || limitAddress()->isAnyOf({&CallPolicy::connectTimeout, &CallPolicy::acquireTimeout}))
        texts = {timer + " " + time, timer.section(' ', 0, 0) + " " + time, time};
    const bool isOwn = limitAddress()->is(&Service::workTimeout);
    if (isOwn)
        texts = {tr("%1 stops its own work at %2").arg(toQt(limitAddress()->name), time),
                 tr("work timeout %1").arg(time), time};
    else if (isWallIncoming() && system().hostOf(link.callee) != link.callee)
        texts = {tr("%1 gives up on %2 at %3").arg(toQt(link.caller), toQt(link.callee), time),
                 tr("%1: %2").arg(toQt(link.callee), time), time};
    else if (isWallIncoming())
        texts = {system().services.contains(link.caller) ? tr("%1 gives up at %2").arg(toQt(link.caller), time)
                                                         : tr("the client gives up at %1").arg(time),
                 tr("gives up at %1").arg(time), tr("limit %1").arg(time), time};
    if (limit() == never) {
        const QString term = toQt(limitAddress()->setting->label);
        texts = isMovable() ? QStringList{tr("no %1: drag this wall left").arg(term), tr("no %1: drag this").arg(term),
                                          tr("drag this")}
                            : QStringList{tr("no %1, so nothing stops a bar").arg(term), tr("no %1").arg(term)};
        if (!isMovable() && (system().policy(link).limit() != never || isOwn))
            texts.removeFirst();
        // A caller that leaves frees no thread here, so there is no call to drag it.
        if (isWallIncoming() && !isOwn)
            texts = {tr("no %1").arg(term), ""};
    }
    paintLimit(painter, theme);
    painter.setFont(fontFor(0.88, isMovable()));
    labelLimit(painter, texts,
               isMovable()        ? theme.accent
               : limit() == never ? theme.faint
                                  : theme.ink,
               at.pool.left() + 4, at.pool.right() - 4);
}

/// Rates over the headline's period: what the pool turns away, and the defence that is doing most.
void PoolPicture::paintCaptions(QPainter& painter, const Theme& theme, const Layout& at) const {
    const Recent recent = moment_->recent(side_);
    QRectF room = at.captions;
    if (const double rate = recent.mean(series().turnedAway); rate > 0) {
        painter.setFont(fontFor(0.88, true));
        room.setLeft(writeFitted(painter, room.adjusted(0, 0, -0.45 * room.width(), 0), Qt::AlignLeft,
                                 {tr("✗ turned away: %1 a second").arg(perSecond(rate)),
                                  tr("✗ turned away: %1/s").arg(perSecond(rate))},
                                 theme.bad)
                         .right() +
                     10);
    }
    std::array<double, 7> rates{};
    for (const auto& [link, call] : series().calls)
        if ((results().graph.hostOf(results().graph.links[link].caller) == results().pool()) != isWallIncoming()) {
            const std::array curves{&call.closedConnections, &call.workTimeouts, &call.timeouts,
                                    &call.cancellations,     &call.retries,      &call.breakerRefusals,
                                    &call.bulkheadRefusals};
            for (std::size_t kind = 0; kind < rates.size(); ++kind)
                rates.at(kind) += recent.mean(*curves.at(kind));
        }
    const std::array<QStringList, rates.size()> names{{{tr("%1 sent on a closed connection")},
                                                       {tr("%1 work timeout"), tr("%1 work timeouts")},
                                                       {tr("%1 timeout"), tr("%1 timeouts")},
                                                       {tr("%1 cancelled")},
                                                       {tr("%1 retry"), tr("%1 retries")},
                                                       {tr("%1 stopped by the breaker")},
                                                       {tr("%1 stopped by the bulkhead")}}};
    QStringList parts;
    for (std::size_t kind = 0; kind < rates.size(); ++kind)
        if (const QString rate = perSecond(rates.at(kind)); rates.at(kind) > 0)
            parts << (rate == "1" ? names.at(kind).first() : names.at(kind).last()).arg(rate);
    if (parts.isEmpty())
        return;
    painter.setFont(fontFor(0.88));
    writeFitted(painter, room, Qt::AlignRight,
                {tr("each second: %1").arg(parts.join(", ")), tr("each second: %1").arg(parts[0]),
                 tr("%1/s").arg(parts[0]), ""},
                theme.ink);
}

void PoolPicture::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme(palette());
    QPainter painter(this);
    painter.fillRect(rect(), theme.paper);
    tips.clear();
    bars_.clear();
    queued_.clear();
    dependencyBoxes_.clear();
    const Layout at = layoutNow();
    if (!moment_ || at.lanes.width() < 20 || at.lanes.height() < 20)
        return;
    paintFrame(painter, theme, at);
    paintVisitors(painter, theme, at);
    paintQueues(painter, theme, at);
    paintThreads(painter, theme, at);
    paintDependencies(painter, theme, at);
    paintWall(painter, theme, at);
    paintCaptions(painter, theme, at);
}

void PoolPicture::clickAt(QPointF position) {
    const auto bar = std::ranges::find_if(bars_, [&](const Bar& each) { return each.lane.contains(position); });
    const auto holds = [&](const auto& place) { return place.first.contains(position); };
    if (bar != bars_.end())
        emit requestClicked(bar->key);
    else if (const auto waiting = std::ranges::find_if(queued_, holds); waiting != queued_.end())
        emit requestClicked(waiting->second);
    else if (const auto box = std::ranges::find_if(dependencyBoxes_, holds);
             box != dependencyBoxes_.end() && box->second < results().graph.links.size())
        emit dependencyClicked(Link(results().graph.links[box->second]));
}

} // namespace lab
