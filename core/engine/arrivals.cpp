#include "core/engine/simulation.h"

#include <tuple>
#include <utility>

namespace lab::engine {
namespace {

auto timingOf(const Traffic& traffic) {
    return std::tie(traffic.every, traffic.rate, traffic.users, traffic.think, traffic.start, traffic.until,
                    traffic.rampTo);
}

/// How long a rate that climbs in a straight line takes to add up to `expected` arrivals.
LAB_RARE Time rampedGap(const TrafficState& traffic, Time from, double expected) {
    const Traffic& settings = *traffic.settings;
    const double slope = traffic.surge * (settings.rampTo - settings.rate) / inSeconds(traffic.end - settings.start);
    const double rate = traffic.surge * settings.rate + slope * inSeconds(from - settings.start);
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
        if (settings.users == unlimited || user.user >= settings.users)
            arrivals_.cancel(user);
        else if (user.unanswered == 0 && (user.leaf == Sleeper::awake || user.sent == 0))
            scheduleSource(user, std::max(now_, settings.start));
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
    if (source.isUser()) {
        arrivals_.cancel(source);
        if (now_ >= traffic.end)
            return;
    }
    source.lastArrival = now_;
    source.unanswered = settings.batch;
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
    if (source.isUser() && --source.unanswered == 0)
        think(source);
}

LAB_RARE void Simulation::think(Source& user) {
    const TrafficState& traffic = *user.traffic;
    if (traffic.settings->users == unlimited || user.user >= traffic.settings->users)
        return;
    const auto pause = static_cast<double>(traffic.think.draw(user.lastRequest, Purpose::Think));
    scheduleSource(user, now_ + std::max<Time>(1, toTime(pause / traffic.surge)));
}

} // namespace lab::engine
