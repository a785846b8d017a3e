#include "core/engine/simulation.h"

#include <tuple>
#include <utility>

namespace lab::engine {
namespace {

auto timingOf(const Traffic& traffic) {
    return std::tie(traffic.every, traffic.rate, traffic.users, traffic.think, traffic.start, traffic.until,
                    traffic.rampTo);
}

bool isActive(const Source& user) {
    const std::int64_t users = user.traffic->settings->users;
    return users != unlimited && user.user < users;
}

Time pauseOf(const Source& user) {
    const Sampler& think = user.traffic->think;
    const auto pause = static_cast<double>(user.joining ? think.drawInProgress(user.key, Purpose::FirstPause)
                                                        : think.draw(user.lastRequest, Purpose::Think));
    return std::max<Time>(1, toTime(pause / user.traffic->surge));
}

/// How long a rate that climbs in a straight line takes to add up to `expected` arrivals.
LAB_RARE Time rampedGap(const TrafficState& traffic, Time from, double expected) {
    if (from >= traffic.end)
        return never;
    const Traffic& settings = *traffic.settings;
    const double slope = traffic.surge * (settings.rampTo - settings.rate) / inSeconds(traffic.end - traffic.rampFrom);
    const double rate = traffic.surge * settings.rate + slope * inSeconds(from - traffic.rampFrom);
    const double endRateSquared = rate * rate + 2 * slope * expected;
    return endRateSquared > 0 ? toTime(2e9 * expected / (rate + std::sqrt(endRateSquared))) : never;
}

} // namespace

/// Times the next arrivals anew if, and only if, something that they depend on has changed.
void Simulation::pace(TrafficState& traffic) {
    const Traffic& settings = *traffic.settings;
    const double surge = surgeOf(traffic);
    if (traffic.paced && timingOf(*traffic.paced) == timingOf(settings) && surge == traffic.surge)
        return;
    // A ramp starts anew from a rate that has just been set.
    if (!traffic.paced || traffic.paced->rate != settings.rate || traffic.paced->start != settings.start)
        traffic.rampFrom = std::max(now_, settings.start);
    traffic.paced = settings;
    traffic.surge = surge;
    traffic.end = std::min(settings.until, system_.duration);
    traffic.meanGap = 1e9 / (settings.rate * surge);
    traffic.think = Sampler(settings.think);
    if (settings.users == unlimited) {
        scheduleStream(traffic, keyOf(traffic.stream.lastRequest, static_cast<std::uint64_t>(now_)));
    } else {
        arrivals_.cancel(traffic.stream);
        while (std::cmp_less(traffic.users.size(), settings.users)) {
            Source& user = traffic.users.emplace_back();
            user.traffic = &traffic;
            user.user = std::ssize(traffic.users) - 1;
            user.key = keyOf(traffic.stream.key, ~static_cast<std::uint64_t>(user.user));
        }
    }
    for (Source& user : traffic.users) {
        if (!isActive(user)) {
            arrivals_.cancel(user);
            user.pause = user.readyAt = 0;
        } else if (user.unanswered == 0) {
            rethink(user);
        }
    }
}

void Simulation::scheduleStream(TrafficState& traffic, Key luck) {
    const Traffic& settings = *traffic.settings;
    const Time from = std::max(now_, settings.start);
    Time at = from;
    if (settings.every == never) {
        const double expected = Luck(luck, Purpose::Main).exponential();
        at = settings.rampTo == noNumber ? from + toTime(expected * traffic.meanGap)
                                         : plus(from, rampedGap(traffic, from, expected));
    } else if (traffic.stream.lastArrival != never) {
        const Time gap = std::max<Time>(1, toTime(static_cast<double>(settings.every) / traffic.surge));
        at = std::max(from, traffic.stream.lastArrival + gap);
    }
    scheduleSource(traffic.stream, at);
}

void Simulation::scheduleSource(Source& source, Time at) {
    const TrafficState& traffic = *source.traffic;
    if (at < traffic.end)
        arrivals_.set(source, at);
    else
        arrivals_.cancel(source);
}

void Simulation::wake(Source& source) {
    TrafficState& traffic = *source.traffic;
    const Traffic& settings = *traffic.settings;
    if (source.isUser())
        arrivals_.cancel(source);
    source.lastArrival = now_;
    source.unanswered = settings.batch;
    traffic.sent += settings.batch;
    for (std::int64_t left = settings.batch; left > 0; --left) {
        UserRequest& request = requests_.take();
        request.source = &source;
        request.arrived = now_;
        request.key = source.lastRequest = keyOf(source.key, source.sent++);
        request.traffic = traffic.index;
        request.outcome = Outcome::Stuck;
        // Drawn before the request is sent, so that the processor works on both at once.
        if (left == 1 && !source.isUser())
            scheduleStream(traffic, request.key);
        recorder_.userArrived(request);

        const Time limit = settings.deadline == never ? never : now_ + settings.deadline;
        makeCall({&request, &request, limit, 0, Budget::Enforce}, traffic.entry, request.key, nullptr);
        if (left > 1)
            deliverBetweenRequests();
    }
}

/// Each request of a batch meets the system as the one before it left it.
LAB_RARE void Simulation::deliverBetweenRequests() {
    deliverAnswers();
}

void Simulation::answerUser(UserRequest& request, Outcome outcome) {
    request.outcome = outcome;
    recorder_.userAnswered(request, now_);
    Source& source = *request.source;
    if (!source.isUser())
        return;
    source.traffic->usersTurnedAway += outcome == Outcome::Rejected ? 1 : 0;
    if (--source.unanswered == 0)
        think(source);
}

LAB_RARE void Simulation::think(Source& user) {
    if (!isActive(user))
        return;
    if (now_ < user.traffic->settings->start) {
        join(user);
        return;
    }
    user.joining = false;
    user.pause = pauseOf(user);
    user.readyAt = now_ + user.pause;
    scheduleSource(user, user.readyAt);
}

/// Only what is left of a pause takes the new pace. Timing all of it anew would send a crowd at one instant.
void Simulation::rethink(Source& user) {
    if (user.pause == 0 || user.readyAt < now_ || now_ < user.traffic->settings->start) {
        join(user);
        return;
    }
    if (const Time pause = pauseOf(user); pause != user.pause) {
        const double shareLeft = static_cast<double>(user.readyAt - now_) / static_cast<double>(user.pause);
        user.pause = pause;
        user.readyAt = now_ + toTime(shareLeft * static_cast<double>(pause));
    }
    scheduleSource(user, user.readyAt);
}

/// The loop is already under way, so a user who joins it is somewhere in a pause.
void Simulation::join(Source& user) {
    user.joining = true;
    user.pause = pauseOf(user);
    user.readyAt =
        std::max(now_, user.traffic->settings->start) + Luck(user.key, Purpose::Phase).between(0, user.pause);
    scheduleSource(user, user.readyAt);
}

} // namespace lab::engine
