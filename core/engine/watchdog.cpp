#include "core/engine/watchdog.h"

#include "core/engine/workload.h"
#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::engine {
namespace {

constexpr std::uint64_t stepsPerReview = 1'000'000;

[[noreturn]] void refuse(Time now, std::string_view what, std::int64_t limit, std::string_view rest) {
    throw InputError(
        fmt::format("at {} the run {} the limit of {} {}", describeDuration(now), what, formatCount(limit), rest));
}

bool anIncidentWillEnd(const System& system, Time now) {
    return std::ranges::any_of(system.incidents, [&](const auto& entry) {
        return entry.second.window().contains(now) && entry.second.until < system.duration;
    });
}

} // namespace

void Watchdog::beginStretch(TimeRange stretch, Time nextChange) {
    stretch_ = stretch;
    stepsOfStretch_ = {};
    trend_ = {};
    sentBeforeStretch_.resize(traffics_.size());
    std::ranges::transform(traffics_, sentBeforeStretch_.begin(), &TrafficState::sent);
    if (std::exchange(nextChange_, nextChange) <= stretch.from)
        perRequest_.clear();
}

void Watchdog::sawStep(Sleeper::Kind kind, const UserRequest& request) {
    if (request.arrived >= stretch_.from)
        stepsOfStretch_.at(kind == Sleeper::Kind::Attempt ? 0 : 1) += stepsPerLook;
}

void Watchdog::check(const Sight& sight) {
    if (sight.steps > limits::attempts)
        refuse(sight.now, "passed", limits::attempts, "attempts; shorten it, or lower its traffic or retries");
    if (sight.inFlight > limits::inFlight)
        refuse(sight.now, "passed", limits::inFlight,
               "attempts in flight at once; bound its queues, or lower its traffic or retries");
    std::int64_t users = 0;
    for (const TrafficState& traffic : traffics_)
        users += std::ssize(traffic.users);
    supervised_.report(0.99 * std::min(1.0, inSeconds(sight.now) / inSeconds(system_.duration)),
                       sight.inFlight + weightOfUsers(users));

    if (sight.steps - stepsAtLastReview_ < stepsPerReview)
        return;
    std::size_t cached = 0;
    for (const LinkState& link : links_)
        cached += link.cache.size();
    if (cached > limits::cacheEntries)
        refuse(sight.now, "passed", limits::cacheEntries, "cache entries; give its caches fewer keys");
    if (perRequest_.empty())
        for (const std::string& traffic : graph_.traffics)
            perRequest_.push_back({attemptsPerRequest(system_, traffic), mostAttemptsPerRequest(system_, traffic)});
    checkRepeats(sight);
    checkUsers(sight);
    if (aStockIsRunningOut(sight))
        beginStretch({sight.now, stretch_.until}, nextChange_);
    checkPace(sight);
}

/// Retries that multiply show long before the total does.
void Watchdog::checkRepeats(const Sight& sight) {
    double healthy = 0;
    double most = 0;
    for (const TrafficState& traffic : traffics_)
        if (traffic.sent > 0) {
            healthy += static_cast<double>(traffic.sent) * perRequest_[traffic.index].healthy;
            most = std::max(most, perRequest_[traffic.index].most);
        }
    const auto steps = static_cast<double>(sight.steps);
    const auto latest = static_cast<double>(sight.steps - std::exchange(stepsAtLastReview_, sight.steps));
    const bool stillMultiplying = latest > 10 * (healthy - std::exchange(healthyAtLastReview_, healthy));
    // One request whose calls double at each level needs no retries to run away.
    if (healthy > 2.0 * limits::attempts && steps > limits::freeRepeats && stillMultiplying)
        refuse(sight.now, "was on course to pass", limits::attempts, "attempts; each request makes too many calls");
    if (steps - healthy < limits::freeRepeats)
        return;
    if (steps > limits::amplification * healthy)
        refuse(sight.now, "passed", limits::amplification,
               "attempts for each one that a healthy request needs; lower its retries");
    if (stillMultiplying && static_cast<double>(sight.requestsUnderWay) * most > limits::attempts)
        refuse(sight.now, "was on course to pass", limits::attempts, "attempts, as its retries multiplied; lower them");
}

/// Users who hardly think, and are turned away at once, spin. The end of an incident may stop that.
void Watchdog::checkUsers(const Sight& sight) const {
    for (const TrafficState& traffic : traffics_) {
        const auto atOnce = static_cast<double>(traffic.users.size()) * static_cast<double>(traffic.settings->batch);
        const double userSeconds = atOnce * inSeconds(sight.now - traffic.settings->start);
        if (traffic.usersTurnedAway > limits::freeRepeats &&
            static_cast<double>(traffic.usersTurnedAway) > limits::refusalsPerUserSecond * userSeconds &&
            !anIncidentWillEnd(system_, sight.now))
            refuse(sight.now, "passed", limits::refusalsPerUserSecond,
                   fmt::format("rejections a second for each user of {}; lengthen their think time",
                               graph_.traffics[traffic.index]));
    }
}

/// Keys not yet cached, retry tokens and threads not yet leaked. When one is gone, the pace may be quite another.
bool Watchdog::aStockIsRunningOut(const Sight& sight) {
    std::vector<double> stocks;
    for (const LinkState& link : links_) {
        const CallPolicy& policy = link.plan->policy;
        stocks.push_back(policy.hasCache() ? static_cast<double>(policy.cacheKeys - std::ssize(link.cache)) : 0);
        stocks.push_back(policy.retryTokens == unlimited ? 0 : link.retryBudget.tokensLeft(policy));
    }
    for (const ServiceState& service : services_) {
        const std::int64_t threads = service.plan->settings.threads;
        double unleaked = 0;
        for (const Pool& pool : service.pools)
            unleaked += threads == unlimited ? 0 : static_cast<double>(threads - pool.leaked);
        stocks.push_back(unleaked);
    }
    const double reviewsLeft = static_cast<double>(limits::attempts - sight.steps) / stepsPerReview;
    // One that hovers about a level is not running out, so only a new low counts.
    lowestStocks_.resize(stocks.size());
    bool runningOut = false;
    for (std::size_t index = 0; index < stocks.size(); ++index) {
        const double lowest = lowestStocks_[index].value_or(stocks[index]);
        runningOut = runningOut || (stocks[index] < lowest && stocks[index] < (lowest - stocks[index]) * reviewsLeft);
        lowestStocks_[index] = std::min(lowest, stocks[index]);
    }
    return runningOut;
}

/// The rest of this stretch. If no incident is on, also the later gaps between incidents, as far as the next timed
/// change or incident that can leave a mark on the system.
std::vector<TimeRange> Watchdog::timeAtThisPace(Time now) const {
    std::vector<TimeRange> windows;
    Time end = nextChange_;
    for (const auto& [name, incident] : system_.incidents) {
        if (incident.window().contains(now))
            return {{now, stretch_.until}};
        if (incident.from > now)
            windows.push_back(incident.window());
        if (incident.from > now && (incident.kind == IncidentKind::Leak || incident.kind == IncidentKind::Hang ||
                                    incident.kind == IncidentKind::LostReply))
            end = std::min(end, incident.from);
    }
    std::ranges::sort(windows, {}, &TimeRange::from);
    std::vector<TimeRange> gaps;
    Time from = now;
    for (const TimeRange window : windows) {
        gaps.push_back({from, std::min(window.from, end)});
        from = std::max(from, window.until);
    }
    gaps.push_back({from, end});
    return gaps;
}

void Watchdog::checkPace(const Sight& sight) {
    constexpr double margin = 1.05;
    const std::uint64_t steps = std::ranges::max(stepsOfStretch_);
    const std::vector<TimeRange> ahead = timeAtThisPace(sight.now);
    double healthySoFar = 0;
    double healthyToCome = 0;
    for (const TrafficState& traffic : traffics_) {
        const double each = perRequest_[traffic.index].healthy;
        healthySoFar += each * static_cast<double>(traffic.sent - sentBeforeStretch_[traffic.index]);
        for (const TimeRange range : ahead)
            healthyToCome += each * requestsIn(range, traffic, sight.now);
    }
    const double pace = paceOf(static_cast<double>(steps), healthySoFar);
    if (steps >= 4 * stepsPerReview &&
        static_cast<double>(sight.steps) + pace * healthyToCome > margin * limits::attempts)
        refuse(sight.now, "was on course to pass", limits::attempts,
               "attempts; shorten it, or lower its traffic or retries");
}

/// Steps for each healthy one. While a storm builds, the average lags far behind, so the latest pace counts if it has
/// stayed ahead under even traffic.
double Watchdog::paceOf(double steps, double healthy) {
    const bool even = std::ranges::all_of(traffics_, [](const TrafficState& traffic) {
        return traffic.settings->batch == 1 && traffic.settings->rampTo == noNumber;
    });
    const double average = steps / healthy;
    const double latest = healthy > trend_.healthy ? (steps - trend_.steps) / (healthy - trend_.healthy) : 0;
    trend_ = {steps, healthy, even && latest > 1.25 * average ? trend_.reviewsAhead + 1 : 0};
    return trend_.reviewsAhead >= 4 ? latest : average;
}

double Watchdog::requestsIn(TimeRange range, const TrafficState& traffic, Time now) const {
    const Traffic& settings = *traffic.settings;
    const Time end = std::min(range.until, traffic.end);
    if (end <= range.from)
        return 0;
    if (settings.users == unlimited) {
        // The latest batch stands for the time up to the next.
        const double expected = expectedRequests(system_, graph_.traffics[traffic.index], {range.from, end});
        return std::max(0.0, expected - static_cast<double>(settings.batch));
    }
    // Each user's first request says nothing of how soon the next one follows.
    const std::int64_t repeats = traffic.sent - sentBeforeStretch_[traffic.index] - settings.users * settings.batch;
    const Time elapsed = now - std::max(stretch_.from, settings.start);
    return repeats <= 0 || elapsed <= 0
               ? 0
               : static_cast<double>(repeats) * inSeconds(end - range.from) / inSeconds(elapsed);
}

} // namespace lab::engine
