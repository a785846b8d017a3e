// What the owner has promised for a healthy day.

#include "core/advice/rules.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

std::vector<Link> callsAwaitedBy(const Evidence& evidence, std::size_t traffic) {
    std::vector<Link> calls;
    const std::string& name = evidence.graph.traffics[traffic];
    for (const auto& [link, perRequest] : crossingsPerRequest(evidence.system, name))
        if (perRequest > 0 && evidence.isAwaited(link))
            calls.push_back(link);
    return calls;
}

/// Short enough for every attempt to fit inside the deadline.
Remedy roomForRetries(const Evidence& evidence, const Link& link, std::int64_t retries) {
    const Time longest = longestUsefulAt(evidence, link.callee) / (retries + 1);
    const Time present = evidence.system.policy(link).limit();
    return present != never && longest < present && longest >= timeoutFor(evidence, link, 0)
               ? withLimit(evidence, link, roundedDuration(longest, 2))
               : Remedy();
}

Remedy againstFailures(Evidence& evidence, std::size_t traffic, int step, bool shortens) {
    Remedy remedy;
    for (const Link& link : callsAwaitedBy(evidence, traffic)) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (evidence.system.services.at(link.callee).errorRate > 0)
            remedy = remedy + (policy.isOptional ? safeguardsFor(evidence, link) : Remedy()) +
                     retriesOn(evidence, link, policy.retries + step) +
                     (shortens ? roomForRetries(evidence, link, policy.retries + step) : Remedy());
        else if (evidence.tally(evidence.trials.healthy(), link).cutsByTraffic.contains(traffic) &&
                 policy.limit() != never)
            remedy = remedy + withLimit(evidence, link, std::max(policy.limit(), timeoutFor(evidence, link, step)));
    }
    return remedy;
}

/// For the call with the longest tail: a second copy, a short timeout and another try, or going on without it.
void addTailCutters(const Evidence& evidence, std::size_t traffic, Remedies& remedies) {
    const Time target = evidence.system.traffics.at(evidence.graph.traffics[traffic]).targetP99;
    const auto percentile = [&](const Link& link, Share share) {
        const LinkTally* tally = evidence.day->find(link);
        return tally ? tally->samples().replies.percentile(share).value_or(0) : 0;
    };
    std::vector<Link> calls = callsAwaitedBy(evidence, traffic);
    std::erase_if(
        calls, [&](const Link& link) { return !evidence.isService(link.caller) || !keysFor(evidence, link).empty(); });
    std::ranges::stable_sort(calls, std::greater(),
                             [&](const Link& link) { return percentile(link, p99) - percentile(link, p50); });
    calls.resize(std::min<std::size_t>(2, calls.size()));
    for (const Link& link : calls) {
        const Address total = addressOf(link, &CallPolicy::totalTimeout);
        const Time usual = tidyTimeout(std::min(percentile(link, p95), target / 3));
        remedies.push_back({{addressOf(link, &CallPolicy::hedgeAfter), usual}});
        if (percentile(link, p50) < target / 3) {
            remedies.push_back(Remedy{{total, tidyTimeout(std::min(times(usual, 2), target / 3))}} +
                               retriesOn(evidence, link, 4));
        }
        for (const double share : {0.8, 0.6, 0.4})
            if (evidence.system.policy(link).isOptional)
                remedies.push_back(Remedy{{total, std::max<Time>(1, roundedDuration(scaled(target, share), 2))}} +
                                   safeguardsFor(evidence, link));
    }
}

Remedies waysToMeetTarget(Evidence& evidence, std::size_t traffic) {
    // Whatever else spoils the healthy day is the likeliest cause.
    Remedies remedies;
    for (const Rule& rule : rules())
        for (const Symptom& symptom :
             rule.isAboutHealthyDay&& rule.find != targetMissed ? evidence.symptomsOf(rule) : Symptoms())
            if (symptom.level == problem && remedies.size() < 20)
                std::ranges::move(symptom.remedies(), std::back_inserter(remedies));
    for (const int step : {1, 2, 3})
        for (const bool shortens : {false, true})
            remedies.push_back(againstFailures(evidence, traffic, step, shortens));
    if (missesP99(evidence.system.traffics.at(evidence.graph.traffics[traffic]),
                  evidence.trials.healthy().traffics[traffic]))
        addTailCutters(evidence, traffic, remedies);
    return remedies;
}

std::string whyOutOfReach(Evidence& evidence, std::size_t index) {
    const std::string& name = evidence.graph.traffics[index];
    const Traffic& traffic = evidence.system.traffics.at(name);
    if (const Time own = evidence.system.services.at(traffic.to).latency.p99();
        own > traffic.targetP99 && evidence.isAwaited({name, traffic.to}))
        return fmt::format("The own work of {} has a p99 of {} by itself.", traffic.to, describeDuration(own));
    const std::vector<std::string> places = placesOf(evidence, callsAwaitedBy(evidence, index));
    for (const Rule& rule : rules())
        if (rule.isAboutHealthyDay && rule.find != targetMissed &&
            (rule.find == overloaded || missesSuccess(traffic, evidence.trials.healthy().traffics[index])) &&
            hasProblem(evidence, rule.find, places))
            return fmt::format("The finding {} is about a call that it makes, and may be the cause.", rule.key);
    if (!evidence.day->isLifted)
        return "";
    const TrafficTally& lifted = evidence.day->run.traffics[evidence.day->graph.trafficIndex(name)];
    if (missesP99(traffic, lifted))
        return "It is as slow with every limit lifted, so the time goes on the work itself. That has to be made "
               "quicker, or done side by side, or be optional or deferred.";
    if (missesSuccess(traffic, lifted))
        return lifted.count(Outcome::Failed) > lifted.count(Outcome::Rejected)
                   ? "It fails with every limit lifted too, since its services give errors of their own."
                   : "It is turned away with every limit lifted too, so it needs more capacity.";
    return "It meets the target with every limit lifted, so a timeout, a deadline or a breaker is too tight.";
}

} // namespace

void targetMissed(Evidence& evidence, Symptoms& symptoms) {
    const TrialRun& run = evidence.trials.healthy();
    for (std::size_t index = 0; index < run.traffics.size(); ++index) {
        const std::string& name = evidence.graph.traffics[index];
        const Traffic& traffic = evidence.system.traffics.at(name);
        Quote quote = evidence.quote(run);
        std::vector<std::string> misses;
        if (missesSuccess(traffic, run.traffics[index]))
            misses.push_back(fmt::format("{}, against a target of {} %", quote.served(index),
                                         formatNumber(traffic.targetSuccess, mostPercentDecimals)));
        if (missesP99(traffic, run.traffics[index]))
            misses.push_back(fmt::format("the p99 of {} is {}, against a target of {}", name,
                                         quote.ofTraffic(index, "p99", name + " p99"),
                                         describeDuration(traffic.targetP99)));
        if (!misses.empty())
            symptoms.push_back({problem, name, "On a healthy day " + joined(misses, ", and ") + ".", quote,
                                [&evidence, index] { return waysToMeetTarget(evidence, index); },
                                whyOutOfReach(evidence, index)});
    }
}

} // namespace lab::advice
