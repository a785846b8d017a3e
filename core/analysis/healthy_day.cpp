#include "core/analysis/healthy_day.h"

#include "core/scenario/path.h"

#include <algorithm>
#include <ranges>

namespace lab {
namespace {

void resetAll(System& system, Trait trait) {
    for (const Setting& setting : settings()) {
        if (!setting.has(trait))
            continue;
        const Value usual = defaultOf(setting);
        if (setting.section() == Section::Call)
            for (const auto& entry : system.calls)
                assign(system, {&setting, entry.first.caller, entry.first.callee}, usual);
        else
            for (const std::string& name :
                 setting.section() == Section::Traffic ? namesIn(system.traffics) : namesIn(system.services))
                assign(system, {&setting, name}, usual);
    }
}

/// Keeps only what shapes a first attempt on an ordinary day, so that other edits find their measurement cached.
/// A traffic that ends early keeps its window, since a burst is not endless load. Only then does the duration stay.
System steadyDay(System system) {
    system.seed = 1;
    system.incidents.clear();
    const Time duration = system.duration;
    if (std::ranges::all_of(system.traffics, [&](const auto& entry) { return entry.second.until >= duration; }))
        system.duration = 0;
    for (auto& [name, traffic] : system.traffics) {
        traffic.start = system.duration == 0 ? 0 : traffic.start;
        traffic.until = traffic.until >= duration ? never : traffic.until;
        // A ramp is there to find a limit, so the ordinary day is its quieter end.
        if (traffic.rampTo != noNumber && traffic.rampTo > 0 && (traffic.rate == 0 || traffic.rampTo < traffic.rate))
            traffic.rate = traffic.rampTo;
        traffic.rampTo = noNumber;
    }
    return system;
}

std::map<std::string, Time> p99sOnPaper(const System& system) {
    std::map<std::string, Time> p99s;
    for (const auto& entry : system.traffics) {
        const std::vector<std::string> reached = servicesReached(system, entry.first);
        for (const std::string& service : std::views::reverse(reached)) {
            const Time calls =
                timeOfRoute(system, entry.first, service, [&](const Link& link) { return p99s.at(link.callee); });
            p99s[service] = std::max(p99s[service], plus(system.services.at(service).latency.p99(), calls));
        }
    }
    return p99s;
}

HealthyDay runLongEnough(const System& system, std::int64_t samples, Supervisor* supervisor) {
    constexpr double mostAttempts = 3e6;
    constexpr double wanted = healthyCalls * 1.03;
    std::map<Link, double> rates;
    double totalRate = 0;
    for (const auto& [name, traffic] : system.traffics) {
        const double rate = traffic.until == never ? traffic.requestRate() : 0;
        for (const auto& [link, crossings] : crossingsPerRequest(system, name)) {
            rates[link] += crossings * rate;
            totalRate += crossings * rate;
        }
    }
    std::erase_if(rates, [](const auto& entry) { return entry.second == 0; });
    double seconds = totalRate > 0 ? mostAttempts / totalRate : 1;
    if (!rates.empty())
        seconds = std::min(
            seconds, wanted / std::ranges::min_element(rates, {}, [](auto& entry) { return entry.second; })->second);

    HealthyDay day{Graph(system), {}, p99sOnPaper(system)};
    // When traffics take turns, the first samples alone would miss the later ones.
    const std::int64_t kept = samples > 0 && system.duration > 0 ? unlimited : samples;
    const auto runFor = [&](double length) {
        World world{system};
        world.system.duration = std::max(system.duration, std::clamp<Time>(toTime(length * 1e9), 1, never));
        day.run =
            simulate(world, day.graph,
                     {.replyTimes = false, .callSamples = kept, .stopsAtBacklog = true, .supervisor = supervisor});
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
        samples > 0 && totalRate > 0 && fewest < healthyCalls && stretch > 1.03 && !day.run.stoppedEarly)
        runFor(seconds * stretch);
    return day;
}

} // namespace

const LinkTally* HealthyDay::find(const Link& link) const {
    return graph.hasLink(link) ? &run.links[graph.linkIndex(link)] : nullptr;
}

Time HealthyDay::replyP99(const Link& link) const {
    const LinkTally* tally = find(link);
    if (const std::optional<Time> measured = tally ? tally->samples().replies.percentile(p99) : std::nullopt)
        return *measured;
    return onPaper.contains(link.callee) ? onPaper.at(link.callee) : 0;
}

Time HealthyDay::slowestTrafficsP99(const Link& link) const {
    Time slowest = replyP99(link);
    if (const LinkTally* tally = find(link))
        for (const auto& [traffic, replies] : tally->samples().repliesByTraffic)
            slowest = std::max(slowest, replies.percentile(p99).value_or(0));
    return slowest;
}

Time HealthyDay::workP99(const Link& link) const {
    const LinkTally* tally = find(link);
    return (tally ? tally->samples().onThread.percentile(p99) : std::nullopt).value_or(replyP99(link));
}

Time HealthyDay::workP99(const System& system, const std::string& service) const {
    Time slowest = 0;
    for (const Link& link : graph.links)
        if (system.isHitWith(link.callee, service))
            slowest = std::max(slowest, workP99(link));
    return slowest;
}

double HealthyDay::cutShare(const Link& link) const {
    const LinkTally* tally = find(link);
    const std::int64_t unsent = tally ? tally->count(CallEvent::NoTimeLeft) : 0;
    const std::int64_t timed = tally ? tally->attempts - tally->turnedAway + unsent : 0;
    return timed == 0 ? 0
                      : static_cast<double>(tally->timeouts() + tally->workTimeoutReplies + unsent) /
                            static_cast<double>(timed);
}

std::shared_ptr<const HealthyDay> HealthyDays::unlimited(const System& system, Supervisor* supervisor) {
    System lifted = steadyDay(system);
    resetAll(lifted, Trait::AfterTrouble);
    resetAll(lifted, Trait::CutsWork);
    std::erase_if(lifted.calls, [](const auto& entry) { return entry.second == CallPolicy(); });
    return measure(lifted, healthyCalls, supervisor);
}

std::shared_ptr<const HealthyDay> HealthyDays::limited(const System& system, Supervisor* supervisor) {
    System firstAttempts = steadyDay(system);
    resetAll(firstAttempts, Trait::AfterTrouble);
    return measure(firstAttempts, 0, supervisor);
}

std::shared_ptr<const HealthyDay> HealthyDays::steady(const System& system, Supervisor* supervisor) {
    std::shared_ptr<const HealthyDay> lifted = unlimited(system, supervisor);
    if (!lifted->run.stoppedEarly)
        return lifted;
    const auto defended = std::make_shared<HealthyDay>(*measure(steadyDay(system), healthyCalls, supervisor));
    defended->isLifted = false;
    return defended->run.stoppedEarly ? lifted : defended;
}

std::shared_ptr<const HealthyDay> HealthyDays::measure(const System& system, std::int64_t samples,
                                                       Supervisor* supervisor) {
    constexpr std::size_t remembered = 6;
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find_if(
        recent_, [&](const Entry& entry) { return entry.samples == samples && entry.system == system; });
    if (known != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, known);
        return known->day;
    }
    lock.unlock();
    auto day = std::make_shared<const HealthyDay>(runLongEnough(system, samples, supervisor));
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
