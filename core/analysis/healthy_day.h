#pragma once

#include "core/engine/simulate.h"

#include <list>
#include <memory>
#include <mutex>

namespace lab {

inline constexpr std::int64_t healthyCalls = 50'000;

/// The system run with no incident for long enough to see each call 50,000 times, on a seed of its own. A call too rare
/// to get there within three million attempts in all has fewer samples, and so has a burst, or a system whose work
/// piles up.
struct HealthyDay {
    Graph graph;
    Run run;
    std::map<std::string, Time> onPaper; ///< Each service's p99 plus those of its calls.

    bool isLifted = true; ///< Its limits, that is.

    /// Null if nothing makes that call.
    const LinkTally* find(const Link& link) const;
    /// Of the wait for a reply. A call with no samples gets its figure on paper.
    Time replyP99(const Link& link) const;
    /// The same for whichever traffic waits longest on that call.
    Time slowestTrafficsP99(const Link& link) const;
    /// Without its wait for a thread, which a work timeout does not cover.
    Time workP99(const Link& link) const;
    /// The same for a service and its parts, whichever call to them is slowest.
    Time workP99(const System& system, const std::string& service) const;
    /// The share of attempts that timed out, from 0 to 1. One that was turned away met no timer, and does not count.
    double cutShare(const Link& link) const;
};

/// Measures healthy days and remembers the latest few. Safe to share between threads.
class HealthyDays {
public:
    /// With every timeout and deadline lifted: how long calls really take.
    std::shared_ptr<const HealthyDay> unlimited(const System& system, Supervisor* supervisor = nullptr);
    /// The same, unless work then piles up without end. Then the defences are what holds it back, and they stay in
    /// force.
    std::shared_ptr<const HealthyDay> steady(const System& system, Supervisor* supervisor = nullptr);
    /// With the timeouts, deadlines and budgets in force: what they cost.
    std::shared_ptr<const HealthyDay> limited(const System& system, Supervisor* supervisor = nullptr);

private:
    std::shared_ptr<const HealthyDay> measure(const System& system, std::int64_t samples, Supervisor* supervisor);

    struct Entry {
        System system;
        std::int64_t samples;
        std::shared_ptr<const HealthyDay> day;
    };
    std::mutex mutex_;
    std::list<Entry> recent_;
};

/// Rounds up to a figure that a person would type, forgiving the 2 % by which a measured p99 can be off.
Time tidyTimeout(Time least);
/// The course's rule: twice the healthy p99.
Time twiceP99(Time healthyP99);
/// The other rule: the latency that this share of calls exceeds, times the padding.
Time timeoutForFalseRate(const Latencies& latencies, double falseRate, double padding);
/// A percentile means little until about ten samples lie beyond it.
std::int64_t samplesNeededFor(Share share);

} // namespace lab
