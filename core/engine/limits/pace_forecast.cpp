#include "core/engine/limits/pace_forecast.h"

#include "core/engine/defences/cache.h"
#include "core/engine/defences/retry.h"
#include "core/engine/limits/workload.h"
#include "core/scenario/stated_limits.h"

namespace lab::engine {

void PaceForecast::beginStretch(TimeRange stretch, Time nextChange) {
    stretch_ = stretch;
    nextChange_ = nextChange;
    stepsOfStretch_ = {};
    trend_ = {};
    sentBeforeStretch_.resize(sim_.traffics.size());
    std::ranges::transform(sim_.traffics, sentBeforeStretch_.begin(), &TrafficState::sent);
}

/// Keys not yet cached, retry tokens and threads not yet leaked. When one is gone, the pace may be quite another.
bool PaceForecast::aStockIsRunningOut(std::uint64_t stepsSoFar) {
    std::vector<double> stocks;
    for (const LinkState& link : sim_.links) {
        const CallPolicy& policy = link.plan->policy;
        const Retry* retry = link.defences.find<Retry>();
        stocks.push_back(
            policy.hasCache() ? static_cast<double>(policy.cacheKeys - std::ssize(*link.defences.find<Cache>())) : 0);
        stocks.push_back(policy.retryTokens == unlimited || !retry
                             ? 0
                             : static_cast<double>(policy.retryTokens) - retry->tokensSpent());
    }
    for (const ServiceState& service : sim_.services) {
        const std::int64_t threads = service.plan->settings.threads;
        double unleaked = 0;
        for (const ThreadPool* pool : service.pools)
            unleaked += threads == unlimited ? 0 : static_cast<double>(threads - pool->leaked);
        stocks.push_back(unleaked);
    }
    const double reviewsLeft = static_cast<double>(limits::attempts - stepsSoFar) / stepsPerReview;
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
std::vector<TimeRange> PaceForecast::timeAtThisPace(Time now) const {
    std::vector<TimeRange> windows;
    Time end = nextChange_;
    for (const auto& [name, incident] : sim_.system.incidents) {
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

bool PaceForecast::willPassLimit(std::uint64_t stepsSoFar, const std::vector<double>& healthyPerRequest) {
    constexpr double margin = 1.05;
    if (aStockIsRunningOut(stepsSoFar))
        beginStretch({sim_.now, stretch_.until}, nextChange_);
    const std::uint64_t steps = std::ranges::max(stepsOfStretch_);
    const std::vector<TimeRange> ahead = timeAtThisPace(sim_.now);
    double healthySoFar = 0;
    double healthyToCome = 0;
    for (const TrafficState& traffic : sim_.traffics) {
        const double each = healthyPerRequest[traffic.index];
        healthySoFar += each * static_cast<double>(traffic.sent - sentBeforeStretch_[traffic.index]);
        for (const TimeRange range : ahead)
            healthyToCome += each * requestsIn(range, traffic, sim_.now);
    }
    const double pace = paceOf(static_cast<double>(steps), healthySoFar);
    return steps >= 4 * stepsPerReview &&
           static_cast<double>(stepsSoFar) + pace * healthyToCome > margin * limits::attempts;
}

/// Steps for each healthy one. While a storm builds, the average lags far behind, so the latest pace counts if it has
/// stayed ahead under even traffic.
double PaceForecast::paceOf(double steps, double healthy) {
    const bool even = std::ranges::all_of(sim_.traffics, [](const TrafficState& traffic) {
        return traffic.settings->batch == 1 && traffic.settings->rampTo == noNumber;
    });
    const double average = steps / healthy;
    const double latest = healthy > trend_.healthy ? (steps - trend_.steps) / (healthy - trend_.healthy) : 0;
    trend_ = {steps, healthy, even && latest > 1.25 * average ? trend_.reviewsAhead + 1 : 0};
    return trend_.reviewsAhead >= 4 ? latest : average;
}

double PaceForecast::requestsIn(TimeRange range, const TrafficState& traffic, Time now) const {
    const Traffic& settings = *traffic.settings;
    const Time end = std::min(range.until, traffic.end);
    if (end <= range.from)
        return 0;
    if (settings.users == unlimited) {
        // The latest batch stands for the time up to the next.
        const double expected = expectedRequests(sim_.system, sim_.graph.traffics[traffic.index], {range.from, end});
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
