#include "core/engine/rules.h"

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
Time rampedGap(const TrafficState& traffic, Time from, double expected) {
    if (from >= traffic.end)
        return never;
    const Traffic& settings = *traffic.settings;
    const double slope = traffic.surge * (settings.rampTo - settings.rate) / inSeconds(traffic.end - traffic.rampFrom);
    const double rate = traffic.surge * settings.rate + slope * inSeconds(from - traffic.rampFrom);
    const double endRateSquared = rate * rate + 2 * slope * expected;
    return endRateSquared > 0 ? toTime(2e9 * expected / (rate + std::sqrt(endRateSquared))) : never;
}

void scheduleSource(Simulation& sim, Source& source, Time at) {
    const TrafficState& traffic = *source.traffic;
    if (at < traffic.end)
        sim.arrivals.set(source, at);
    else
        sim.arrivals.cancel(source);
}

/// The loop is already under way, so a user who joins it is somewhere in a pause.
void join(Simulation& sim, Source& user) {
    user.joining = true;
    user.pause = pauseOf(user);
    user.readyAt =
        std::max(sim.now, user.traffic->settings->start) + Luck(user.key, Purpose::Phase).between(0, user.pause);
    scheduleSource(sim, user, user.readyAt);
}

/// Only what is left of a pause takes the new pace. Timing all of it anew would send a crowd at one instant.
void rethink(Simulation& sim, Source& user) {
    if (user.pause == 0 || user.readyAt < sim.now || sim.now < user.traffic->settings->start) {
        join(sim, user);
        return;
    }
    if (const Time pause = pauseOf(user); pause != user.pause) {
        const double shareLeft = static_cast<double>(user.readyAt - sim.now) / static_cast<double>(user.pause);
        user.pause = pause;
        user.readyAt = sim.now + toTime(shareLeft * static_cast<double>(pause));
    }
    scheduleSource(sim, user, user.readyAt);
}

} // namespace

void scheduleStream(Simulation& sim, TrafficState& traffic, Key luck) {
    const Traffic& settings = *traffic.settings;
    const Time from = std::max(sim.now, settings.start);
    Time at = from;
    if (settings.every == never) {
        const double expected = Luck(luck, Purpose::Main).exponential();
        at = settings.rampTo == noNumber ? from + toTime(expected * traffic.meanGap)
                                         : plus(from, rampedGap(traffic, from, expected));
    } else if (traffic.stream.lastArrival != never) {
        const Time gap = std::max<Time>(1, toTime(static_cast<double>(settings.every) / traffic.surge));
        at = std::max(from, traffic.stream.lastArrival + gap);
    }
    scheduleSource(sim, traffic.stream, at);
}

/// Times the next arrivals anew if, and only if, something that they depend on has changed.
void pace(Simulation& sim, TrafficState& traffic) {
    const Traffic& settings = *traffic.settings;
    const double surge = surgeOf(sim, traffic);
    if (traffic.paced && timingOf(*traffic.paced) == timingOf(settings) && surge == traffic.surge)
        return;
    // A ramp starts anew from a rate that has just been set.
    if (!traffic.paced || traffic.paced->rate != settings.rate || traffic.paced->start != settings.start)
        traffic.rampFrom = std::max(sim.now, settings.start);
    traffic.paced = settings;
    traffic.surge = surge;
    traffic.end = std::min(settings.until, sim.system.duration);
    traffic.meanGap = 1e9 / (settings.rate * surge);
    traffic.think = Sampler(settings.think);
    if (settings.users == unlimited) {
        scheduleStream(sim, traffic, keyOf(traffic.stream.lastRequest, static_cast<std::uint64_t>(sim.now)));
    } else {
        sim.arrivals.cancel(traffic.stream);
        while (std::cmp_less(traffic.users.size(), settings.users)) {
            Source& user = traffic.users.emplace_back();
            user.traffic = &traffic;
            user.user = std::ssize(traffic.users) - 1;
            user.key = keyOf(traffic.stream.key, ~static_cast<std::uint64_t>(user.user));
        }
    }
    for (Source& user : traffic.users) {
        if (!isActive(user)) {
            sim.arrivals.cancel(user);
            user.pause = user.readyAt = 0;
        } else if (user.unanswered == 0) {
            rethink(sim, user);
        }
    }
}

void think(Simulation& sim, Source& user) {
    if (!isActive(user))
        return;
    if (sim.now < user.traffic->settings->start) {
        join(sim, user);
        return;
    }
    user.joining = false;
    user.pause = pauseOf(user);
    user.readyAt = sim.now + user.pause;
    scheduleSource(sim, user, user.readyAt);
}

void stopArrivals(Simulation& sim) {
    sim.stoppedEarly = true;
    for (TrafficState& traffic : sim.traffics) {
        traffic.end = sim.now;
        sim.arrivals.cancel(traffic.stream);
        for (Source& user : traffic.users)
            sim.arrivals.cancel(user);
    }
}

} // namespace lab::engine
