#pragma once

#include "core/advice/remedies.h"

#include <span>

namespace lab::advice {

/// A rule has `find` or `findIn`. The second looks at one trial, so it is asked about every fault.
struct Rule {
    std::string_view key;
    std::string_view title;
    void (*find)(Evidence&, Symptoms&);
    void (*findIn)(Evidence&, const TrialRun&, Symptoms&);
    std::string_view firesWhen;
    std::string_view why;
    bool isAboutHealthyDay = false;
};

/// Causes come before their effects. A fix must lessen its own rule's symptoms, and add to no earlier rule's.
std::span<const Rule> rules();

/// Harm on a healthy day, in the scenario's own incident or under a hang is a problem.
inline Finding::Level levelOfHarmIn(const TrialRun& run) {
    return run.trial.kind <= Trial::Kind::Hang || run.trial.kind == Trial::Kind::Stall ? problem : note;
}

// healthy_rules.cpp
void overloaded(Evidence& evidence, Symptoms& symptoms);
void idleRace(Evidence& evidence, Symptoms& symptoms);
void belowP99(Evidence& evidence, Symptoms& symptoms);
void breakerOnNoise(Evidence& evidence, Symptoms& symptoms);

// target_rules.cpp
void targetMissed(Evidence& evidence, Symptoms& symptoms);

// waiting_rules.cpp
void breakerWithoutTimeout(Evidence& evidence, Symptoms& symptoms);
void missingTimeout(Evidence& evidence, Symptoms& symptoms);
void noConnectTimeout(Evidence& evidence, const TrialRun& run, Symptoms& symptoms);
void unboundedWait(Evidence& evidence, Symptoms& symptoms);
void excessive(Evidence& evidence, Symptoms& symptoms);

// nesting_rules.cpp
void inverted(Evidence& evidence, Symptoms& symptoms);
void uniform(Evidence& evidence, Symptoms& symptoms);
void thinMargin(Evidence& evidence, Symptoms& symptoms);
void budgetOverrun(Evidence& evidence, Symptoms& symptoms);

// retry_rules.cpp
void retryWithoutKey(Evidence& evidence, Symptoms& symptoms);
void noRoomToRetry(Evidence& evidence, Symptoms& symptoms);
void retryAmplification(Evidence& evidence, Symptoms& symptoms);
void retryWithoutJitter(Evidence& evidence, Symptoms& symptoms);

// recovery_rules.cpp
void missingFallback(Evidence& evidence, Symptoms& symptoms);
void missingRetry(Evidence& evidence, Symptoms& symptoms);
void lostJobs(Evidence& evidence, const TrialRun& run, Symptoms& symptoms);
void fallbackWritesTwice(Evidence& evidence, Symptoms& symptoms);

// spreading_rules.cpp
void leakedSlots(Evidence& evidence, Symptoms& symptoms);
void abandonedWork(Evidence& evidence, Symptoms& symptoms);
void orphanWrites(Evidence& evidence, const TrialRun& run, Symptoms& symptoms);
void poolPressure(Evidence& evidence, const TrialRun& run, Symptoms& symptoms);

// What several rules ask.

/// Whether the rule that this function finds has a problem at one of these places.
bool hasProblem(Evidence& evidence, void (*find)(Evidence&, Symptoms&), const std::vector<std::string>& places);
/// The same, to be asked later.
std::function<bool()> causedBy(Evidence& evidence, void (*find)(Evidence&, Symptoms&), std::vector<std::string> places);
std::vector<Link> linksIntoVictims(const Evidence& evidence, const TrialRun& run);
/// These calls, their callees and the hosts of those.
std::vector<std::string> placesOf(const Evidence& evidence, const std::vector<Link>& links);
/// The traffic that loses most against the same trial with nothing broken, a bystander before any other. None, if none
/// loses a point.
std::optional<std::size_t> worstHit(Evidence& evidence, const TrialRun& run);
/// ", and 37 % of browse is served, though it does not need shipping", or nothing.
std::string andTheLoss(Evidence& evidence, Quote& quote);

} // namespace lab::advice
