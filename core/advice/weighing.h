#pragma once

#include "core/advice/evidence.h"

/// Two sets of defences in the same trials: what the second gains, and what it costs.
namespace lab::advice {

/// Why the change must not be made, if it takes a healthy traffic over 0.1 point below what is possible.
std::string harmOnHealthyDay(Evidence& old, Evidence& changed);
/// The same, if it makes the scenario's own incident worse on the whole.
std::string harmInIncident(Evidence& old, Evidence& changed);
/// The same, if in this trial it serves fewer on the whole, loses more jobs, or writes more that it should not.
std::string harmIn(const Trial& trial, Evidence& old, Evidence& changed);

/// More writes for failed requests that are no trade: one that fails anyway may now fail a step later, and of the extra
/// requests that get through, the same share fails after its write as the services' own errors make fail on any day.
std::int64_t orphansByChance(const TrialRun& old, const TrialRun& changed, Evidence& evidence);

/// What differs between two runs of one trial, the largest first: "browse served 37 % → 100 %".
struct Differences {
    std::vector<std::string> gains;
    std::vector<std::string> costs;
};
Differences differencesIn(const TrialRun& old, const TrialRun& changed, const Graph& graph,
                          const std::vector<QuotedFigure>& quoted = {});

/// "shipping read timeout to 300 ms", to follow "Set".
std::string describeRemedy(const Evidence& evidence, const Remedy& remedy, std::size_t mostListed);

} // namespace lab::advice
