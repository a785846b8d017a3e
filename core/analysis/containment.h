#pragma once

#include "core/analysis/trials.h"

/// What it means for a fault to spread. Advice, Protect and the strips all read a trial this way.
namespace lab {

/// Harm beyond the broken service and those who need it.
struct Spread {
    std::optional<std::size_t> bystander{}; ///< The traffic that loses most, if any loses over a point.
    double bystanderLoss = 0;
    std::optional<std::size_t> pool{}; ///< A pool that is not broken, and is full for half of the fault or more.

    explicit operator bool() const { return bystander || pool; }
};

/// `calm` is the same trial with nothing broken.
Spread spreadOf(const TrialRun& run, const TrialRun& calm, const System& system, const Graph& graph);

/// The share of the time with every thread busy, as a percentage.
double percentFull(const Run& run, std::size_t service);
/// Which part of its target a traffic misses on a healthy day.
bool missesSuccess(const Traffic& traffic, const TrafficTally& tally);
bool missesP99(const Traffic& traffic, const TrafficTally& tally);

/// Empty if every traffic meets its target, or with none loses at most 1 % more than its services' own errors cost it.
std::string whyHealthyDayFails(const TrialRun& healthy, const System& system, const Graph& graph);
/// Empty if nothing spreads, nobody waits for ever, no caller works on for a client that has left, and the traffic that
/// needs the broken service loses no more than the requests that the fault can hit.
std::string whyNotContained(const TrialRun& run, const TrialRun& calm, const System& system, const Graph& graph);

} // namespace lab
