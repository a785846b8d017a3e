#include "core/advice/rules.h"

namespace lab::advice {
namespace {

// clang-format off
constexpr std::array ruleTable = std::to_array<Rule>({
    {"overloaded", "Overloaded on a healthy day", overloaded, nullptr,
     "on a healthy day a pool, a rate limit or a bulkhead turns away over 0.5 % of its work, the line for it keeps growing, or more threads would halve a loss or meet a target",
     "No timeout can mend a lack of capacity.", true},
    {"idle_race", "Sent on a closed connection", idleRace, nullptr,
     "on a healthy day attempts fail on kept connections that the callee has just closed",
     "The caller must close an idle connection before the callee does.", true},
    {"below_p99", "A limit cuts healthy calls", belowP99, nullptr,
     "on a healthy day a limit cuts over 1 % of one traffic's calls; a note if retries, or the fallback of an optional call, make that good",
     "It fails good requests every day, and turns a small slowdown into an outage.", true},
    {"breaker_on_noise", "A breaker trips on noise", breakerOnNoise, nullptr,
     "on a healthy day or in the scenario's incident, a breaker loses five times what would be lost without it; a note if it doubles the loss when its service fails 30 % of calls",
     "A breaker that judges by a few results turns a stray error into an outage.", true},
    {"target_missed", "A target is missed", targetMissed, nullptr,
     "on a healthy day a traffic misses its `target`",
     "The target is what its users were promised.", true},
    {"breaker_without_timeout", "A breaker with no timeout", breakerWithoutTimeout, nullptr,
     "under a hang, calls through a breaker wait for ever and it stays closed",
     "A breaker counts failures, and a call that hangs never fails."},
    {"missing_timeout", "No timeout", missingTimeout, nullptr,
     "under a hang, a service's calls wait for ever; a note if no request waits for them",
     "A request that waits keeps its thread, and others starve."},
    {"no_connect_timeout", "No connect timeout", nullptr, noConnectTimeout,
     "when a service is unreachable, nothing but the system ends the calls to it",
     "A read timeout starts only once connected. The system waits 127 s for a host that does not answer."},
    {"unbounded_wait", "A queue with no limit", unboundedWait, nullptr,
     "under a hang, the line for a thread or a kept connection grows without limit",
     "When the service comes back, its threads go to requests whose callers left long ago."},
    {"leaked_slots", "Leaked slots stay lost", leakedSlots, nullptr,
     "the scenario's leak fills a pool, and taking slots back would serve more",
     "A leaked slot is lost until a restart, unless the pool takes it back."},
    {"abandoned_work", "Work that nobody waits for", abandonedWork, nullptr,
     "in the scenario's incident a pool spends a quarter of its time on callers that have left, and stopping that would serve more",
     "A timeout frees the caller and tells the callee nothing."},
    {"missing_fallback", "An optional call has no fallback", missingFallback, nullptr,
     "under a hang, requests fail for want of an answer that is `optional`",
     "The request would still be useful without it."},
    {"missing_retry", "A second try would succeed", missingRetry, nullptr,
     "in the scenario's incident, retrying the calls that it hits would win back two points, and half of a traffic's loss",
     "When only some calls fail, as with one bad replica, the next attempt is likely to work."},
    {"lost_jobs", "Jobs are lost", nullptr, lostJobs,
     "deferred calls never succeed, on a healthy day or in the scenario's incident; a note if only errors or slowness would do it",
     "Nobody waits for a deferred call, so nobody sees it fail."},
    {"fallback_writes_twice", "A fallback can write twice", fallbackWritesTwice, nullptr,
     "a call that writes falls back to a service that writes; a problem if a trial writes at both",
     "A write that timed out may have gone through, and no key is shared between two services."},
    {"retry_without_key", "A retry can write twice", retryWithoutKey, nullptr,
     "a call is retried or hedged, and leads to a write with no idempotency key; a problem if a trial writes twice",
     "An attempt that timed out may have gone through, so the next one does it again."},
    {"excessive", "An excessive timeout", excessive, nullptr,
     "a limit is 30 s or more, and over ten times the healthy p99; a note if something else always ends the call first",
     "The pool is full long before such a timeout fires, so it protects nothing."},
    {"inverted", "Inverted timeouts", inverted, nullptr,
     "a call's limit is longer than the limit above it; a problem if under a hang the caller works on for nobody",
     "The outer caller leaves first, so the inner timeout guards work that nobody is waiting for."},
    {"uniform", "Uniform timeouts", uniform, nullptr,
     "nested limits are equal; a note if no hang shows harm, or if dependencies whose p99s differ twofold share one value",
     "One value cannot suit two jobs: it is too tight for one, or too slack for the other."},
    {"thin_margin", "A thin margin", thinMargin, nullptr,
     "a nested limit leaves its caller under 500 ms and under half as long again; a problem if under a hang the caller is left before it can answer",
     "When the inner call times out, its caller needs time to answer before it is abandoned too."},
    {"budget_overrun", "The worst case does not fit", budgetOverrun, nullptr,
     "a service's timeouts add up to more than the limit above it; a problem if the scenario's incident or a hang gets there",
     "Timeouts along a chain add up. The caller leaves, or the last call gets less than it needs."},
    {"no_room_to_retry", "No room to retry", noRoomToRetry, nullptr,
     "the limit above leaves a retry under twice the healthy p99, and under its own timeout; a problem if not even a usual healthy one fits, and a hang shows it",
     "A retry that cannot finish in time is load with no chance of helping."},
    {"retry_amplification", "Retries multiply", retryAmplification, nullptr,
     "retries have no budget; a problem if a hang multiplies those of several layers, or a budget would serve more in the scenario's incident",
     "Retries add load just when the dependency can least carry it, and can keep it down after the cause has gone."},
    {"retry_without_jitter", "Retries in step", retryWithoutJitter, nullptr,
     "a call is retried with no backoff or no jitter; a problem if they would serve more in the scenario's incident",
     "Callers that failed together come back together, and fail together again."},
    {"orphan_writes", "Written, yet failed", nullptr, orphanWrites,
     "a request commits a write and then fails; a note if it is a later call that fails it, since no timeout mends that",
     "The customer is charged, and is told that the order failed."},
    {"pool_pressure", "One fault spreads", nullptr, poolPressure,
     "a fault costs a bystander over a point, or keeps another service's pool full for half of its length",
     "A full pool turns one dependency's trouble into everybody's."},
});
// clang-format on

} // namespace

std::span<const Rule> rules() {
    return ruleTable;
}

bool hasProblem(Evidence& evidence, void (*find)(Evidence&, Symptoms&), const std::vector<std::string>& places) {
    return std::ranges::any_of(evidence.symptomsOf(*std::ranges::find(ruleTable, find, &Rule::find)),
                               [&](const Symptom& symptom) {
                                   return symptom.level == problem && std::ranges::count(places, symptom.where) > 0;
                               });
}

std::function<bool()> causedBy(Evidence& evidence, void (*find)(Evidence&, Symptoms&),
                               std::vector<std::string> places) {
    return [&evidence, find, among = std::move(places)] { return hasProblem(evidence, find, among); };
}

std::vector<std::string> placesOf(const Evidence& evidence, const std::vector<Link>& links) {
    std::vector<std::string> places;
    for (const Link& link : links)
        places.insert(places.end(), {link.name(), link.callee, evidence.system.hostOf(link.callee)});
    return places;
}

std::vector<Link> linksIntoVictims(const Evidence& evidence, const TrialRun& run) {
    std::vector<Link> links;
    std::ranges::copy_if(evidence.links, std::back_inserter(links), [&](const Link& link) {
        return run.strikes(link.callee) || run.strikes(evidence.system.hostOf(link.callee));
    });
    return links;
}

std::optional<std::size_t> worstHit(Evidence& evidence, const TrialRun& run) {
    const TrialRun& calm = evidence.trials.calmBeside(run);
    if (const Spread spread = evidence.spreadIn(run); spread.bystander)
        return spread.bystander;
    std::optional<std::size_t> worst;
    double most = run.incidents.empty() ? 0 : 1;
    for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic)
        if (const double loss = (run.incidents.empty() ? 100 : calm.traffics[traffic].percentServed()) -
                                run.traffics[traffic].percentServed();
            loss > most) {
            worst = traffic;
            most = loss;
        }
    return worst;
}

std::string andTheLoss(Evidence& evidence, Quote& quote) {
    const TrialRun& run = quote.run();
    const std::optional<std::size_t> traffic = worstHit(evidence, run);
    if (!traffic)
        return "";
    std::string served = ", and " + quote.served(*traffic);
    if (run.incidents.empty() || !run.isBystander[*traffic])
        return served;
    return served + (run.incidents.size() == 1 && !run.incidents[0].service.empty()
                         ? ", though it does not need " + run.incidents[0].service
                         : ", though nothing that it needs is broken");
}

} // namespace lab::advice
