#include "core/analysis/healthy_day.h"

#include <algorithm>

namespace lab {
namespace {

/// Keeps only what shapes a first attempt on an ordinary day, so that other edits find their measurement cached.
System steadyDay(System system) {
    system.seed = 1;
    system.duration = 0;
    system.incidents.clear();
    for (auto& [name, traffic] : system.traffics) {
        traffic.start = 0;
        traffic.until = never;
        traffic.rampTo = noNumber;
    }
    for (auto& [link, policy] : system.calls)
        policy = {.connectTimeout = policy.connectTimeout,
                  .readTimeout = policy.readTimeout,
                  .totalTimeout = policy.totalTimeout,
                  .deferred = policy.deferred,
                  .bulkhead = policy.bulkhead,
                  .cacheKeys = policy.cacheKeys,
                  .cacheTtl = policy.cacheTtl};
    return system;
}

HealthyDay runLongEnough(World world, std::int64_t samples, const CancelFlag* cancel) {
    constexpr double mostAttempts = 3e6;
    constexpr double wanted = healthyCalls * 1.03;
    std::map<Link, double> rates;
    double totalRate = 0;
    for (const auto& [name, traffic] : world.system.traffics)
        for (const auto& [link, crossings] : crossingsPerRequest(world.system, name)) {
            rates[link] += crossings * traffic.requestRate();
            totalRate += crossings * traffic.requestRate();
        }
    std::erase_if(rates, [](const auto& entry) { return entry.second == 0; });
    double seconds = totalRate > 0 ? mostAttempts / totalRate : 1;
    if (!rates.empty())
        seconds = std::min(
            seconds, wanted / std::ranges::min_element(rates, {}, [](auto& entry) { return entry.second; })->second);

    HealthyDay day{Graph(world.system), {}};
    const auto runFor = [&](double length) {
        world.system.duration = std::max<Time>(1, toTime(length * 1e9));
        day.run = simulate(world, day.graph, {.replyTimes = false, .callSamples = samples, .cancel = cancel});
    };
    runFor(seconds);
    // Closed loops and caches make fewer attempts than their rates suggest.
    double fewest = wanted;
    double total = 0;
    for (const LinkTally& link : day.run.links) {
        fewest = link.attempts > 0 ? std::min(fewest, static_cast<double>(link.attempts)) : fewest;
        total += static_cast<double>(link.calls);
    }
    if (const double stretch = std::min(wanted / fewest, mostAttempts / total);
        samples > 0 && fewest < healthyCalls && stretch > 1.03)
        runFor(seconds * stretch);
    return day;
}

} // namespace

const LinkTally* HealthyDay::find(const Link& link) const {
    return graph.hasLink(link) ? &run.links[graph.linkIndex(link)] : nullptr;
}

Time HealthyDay::replyP99(const Link& link) const {
    const LinkTally* tally = find(link);
    return tally ? tally->samples.replies.percentile(p99).value_or(0) : 0;
}

double HealthyDay::cutShare(const Link& link) const {
    const LinkTally* tally = find(link);
    const std::int64_t unsent = tally ? tally->count(CallEvent::NoTimeLeft) : 0;
    if (!tally || tally->attempts + unsent == 0)
        return 0;
    return static_cast<double>(tally->timeouts() + unsent) / static_cast<double>(tally->attempts + unsent);
}

std::shared_ptr<const HealthyDay> HealthyDays::unlimited(const System& system, const CancelFlag* cancel) {
    System lifted = steadyDay(system);
    for (auto& [name, traffic] : lifted.traffics)
        traffic.deadline = never;
    for (auto& [name, service] : lifted.services) {
        service.budget = Budget::Ignore;
        service.reserve = 0;
    }
    for (auto& [link, policy] : lifted.calls)
        policy.connectTimeout = policy.readTimeout = policy.totalTimeout = never;
    std::erase_if(lifted.calls, [](const auto& entry) { return entry.second == CallPolicy(); });
    return measure(lifted, healthyCalls, cancel);
}

std::shared_ptr<const HealthyDay> HealthyDays::limited(const System& system, const CancelFlag* cancel) {
    return measure(steadyDay(system), 0, cancel);
}

std::shared_ptr<const HealthyDay> HealthyDays::measure(const System& system, std::int64_t samples,
                                                       const CancelFlag* cancel) {
    constexpr std::size_t remembered = 6;
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find_if(
        recent_, [&](const Entry& entry) { return entry.samples == samples && entry.system == system; });
    if (known != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, known);
        return known->day;
    }
    lock.unlock();
    auto day = std::make_shared<const HealthyDay>(runLongEnough({system}, samples, cancel));
    lock.lock();
    recent_.push_front({system, samples, day});
    if (recent_.size() > remembered)
        recent_.pop_back();
    return day;
}

Time tidyTimeout(Time least) {
    const Time step = least <= 10 * millisecond   ? millisecond
                      : least <= 50 * millisecond ? 10 * millisecond
                      : least <= 2 * second       ? 50 * millisecond
                      : least <= 10 * second      ? 100 * millisecond
                                                  : second;
    const Time forgiven = least - std::min(least / 50, step / 2);
    return std::clamp((std::min(forgiven, longestDuration) + step - 1) / step * step, step, longestDuration);
}

Time twiceP99(Time healthyP99) {
    return tidyTimeout(times(healthyP99, 2));
}

Time timeoutForFalseRate(const Latencies& latencies, double falseRate, double padding) {
    const Time percentile = latencies.percentile(Share::of(1 - falseRate)).value_or(0);
    const Time padded = toTime(static_cast<double>(percentile) * padding);
    return std::clamp((padded + millisecond - 1) / millisecond * millisecond, millisecond, longestDuration);
}

std::int64_t samplesNeededFor(Share share) {
    return 10 * share.whole / std::max<std::int64_t>(1, share.whole - share.parts);
}

} // namespace lab
