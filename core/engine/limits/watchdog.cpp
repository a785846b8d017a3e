#include "core/engine/limits/watchdog.h"

#include "core/engine/defences/cache.h"
#include "core/engine/limits/workload.h"
#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::engine {
namespace {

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
    forecast_.beginStretch(stretch, nextChange);
    if (std::exchange(nextChange_, nextChange) <= stretch.from)
        healthyPerRequest_.clear();
}

LAB_RARE void Watchdog::look() {
    const std::size_t inFlight = std::max(sim_.attempts.peak(), sim_.calls.peak());
    if (steps() > limits::attempts)
        refuse(sim_.now, "passed", limits::attempts, "attempts; shorten it, or lower its traffic or retries");
    if (inFlight > limits::inFlight)
        refuse(sim_.now, "passed", limits::inFlight,
               "attempts in flight at once; bound its queues, or lower its traffic or retries");
    sim_.alarms.tidy();
    sim_.arrivals.tidy();
    std::int64_t users = 0;
    for (const TrafficState& traffic : sim_.traffics)
        users += std::ssize(traffic.users);
    supervised_.report(0.99 * std::min(1.0, inSeconds(sim_.now) / inSeconds(sim_.system.duration)),
                       inFlight + weightOfUsers(users));
    if (steps() - stepsAtLastReview_ >= stepsPerReview)
        review();
    if (sim_.stopsAtBacklog && !sim_.stoppedEarly && hasBacklog())
        stopArrivals(sim_);
}

bool Watchdog::hasBacklog() const {
    constexpr std::int64_t mostQueued = 20'000;
    std::int64_t queued = 0;
    for (const ThreadPool& pool : sim_.threadPools)
        queued += pool.queued();
    return queued > mostQueued || std::max(sim_.attempts.peak(), sim_.calls.peak()) > limits::inFlight / 8;
}

void Watchdog::review() {
    std::size_t cached = 0;
    for (const LinkState& link : sim_.links)
        if (const Cache* cache = link.defences.find<Cache>())
            cached += cache->size();
    if (cached > limits::cacheEntries)
        refuse(sim_.now, "passed", limits::cacheEntries, "cache entries; give its caches fewer keys");
    if (healthyPerRequest_.empty()) {
        mostPerRequest_.clear();
        for (const std::string& traffic : sim_.graph.traffics) {
            healthyPerRequest_.push_back(attemptsPerRequest(sim_.system, traffic));
            mostPerRequest_.push_back(mostAttemptsPerRequest(sim_.system, traffic));
        }
    }
    checkRepeats();
    checkUsers();
    if (forecast_.willPassLimit(steps(), healthyPerRequest_))
        refuse(sim_.now, "was on course to pass", limits::attempts,
               "attempts; shorten it, or lower its traffic or retries");
}

/// Retries that multiply show long before the total does.
void Watchdog::checkRepeats() {
    double healthy = 0;
    double most = 0;
    for (const TrafficState& traffic : sim_.traffics)
        if (traffic.sent > 0) {
            healthy += static_cast<double>(traffic.sent) * healthyPerRequest_[traffic.index];
            most = std::max(most, mostPerRequest_[traffic.index]);
        }
    const auto made = static_cast<double>(steps());
    const auto latest = static_cast<double>(steps() - std::exchange(stepsAtLastReview_, steps()));
    const bool stillMultiplying = latest > 10 * (healthy - std::exchange(healthyAtLastReview_, healthy));
    // One request whose calls double at each level needs no retries to run away.
    if (healthy > 2.0 * limits::attempts && made > limits::freeRepeats && stillMultiplying)
        refuse(sim_.now, "was on course to pass", limits::attempts, "attempts; each request makes too many calls");
    if (made - healthy < limits::freeRepeats)
        return;
    if (made > limits::amplification * healthy)
        refuse(sim_.now, "passed", limits::amplification,
               "attempts for each one that a healthy request needs; lower its retries");
    if (stillMultiplying && static_cast<double>(sim_.users.peak()) * most > limits::attempts)
        refuse(sim_.now, "was on course to pass", limits::attempts, "attempts, as its retries multiplied; lower them");
}

/// Users who hardly think, and are turned away at once, spin. The end of an incident may stop that.
void Watchdog::checkUsers() const {
    for (const TrafficState& traffic : sim_.traffics) {
        const auto atOnce = static_cast<double>(traffic.users.size()) * static_cast<double>(traffic.settings->batch);
        const double userSeconds = atOnce * inSeconds(sim_.now - traffic.settings->start);
        if (traffic.usersTurnedAway > limits::freeRepeats &&
            static_cast<double>(traffic.usersTurnedAway) > limits::refusalsPerUserSecond * userSeconds &&
            !anIncidentWillEnd(sim_.system, sim_.now))
            refuse(sim_.now, "passed", limits::refusalsPerUserSecond,
                   fmt::format("rejections a second for each user of {}; lengthen their think time",
                               sim_.graph.traffics[traffic.index]));
    }
}

} // namespace lab::engine
