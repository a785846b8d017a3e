// Losses that the caller could make good, and one way of doing so that does harm.

#include "core/advice/rules.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

/// A failure comes soon enough to leave time for another try only if something ends the first.
Remedies secondTries(const Evidence& evidence, const std::vector<Link>& calls) {
    Remedies remedies(3);
    for (const Link& link : calls) {
        const Remedy limit = evidence.system.policy(link).limit() > timeoutFor(evidence, link, 1)
                                 ? withLimit(evidence, link, timeoutFor(evidence, link, 1))
                                 : Remedy();
        remedies[0] = remedies[0] + retriesOn(evidence, link, 2);
        remedies[1] = remedies[1] + limit + retriesOn(evidence, link, 2);
        if (evidence.system.host(link.callee).replicas > 1)
            remedies[2] = remedies[2] + limit + retriesOn(evidence, link, 2) + breakerOn(link) +
                          Remedy{{addressOf(link, &CallPolicy::breakerPerReplica), true}};
    }
    return remedies;
}

/// Whether some attempt that timed out went on to commit, as far as the tallies can tell.
bool commitsAfterTimingOut(const Evidence& evidence, const TrialRun& run, const Link& link) {
    std::int64_t answered = 0;
    for (const Link& call : evidence.linksInto(link.callee))
        answered += evidence.tally(run, call).attempts - evidence.tally(run, call).timeouts();
    const LinkTally& tally = evidence.tally(run, link);
    return tally.count(CallEvent::FallbackService) > 0 &&
           (tally.count(TrueState::Completed) > 0 || evidence.tally(run, link.callee).writes > answered);
}

} // namespace

void missingFallback(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        const TrialRun* run =
            policy.isOptional && policy.fallback.isNone() && policy.fallbackTo.empty() && evidence.isAwaited(link)
                ? evidence.broken(link.callee)
                : nullptr;
        if (!run || !worstHit(evidence, *run))
            continue;
        Quote quote = evidence.quote(*run);
        std::string message =
            fmt::format("The call from {} to {} is optional, and has no fallback. {}, the request fails with it",
                        link.caller, link.callee, quote.when());
        message += andTheLoss(evidence, quote) + ".";
        symptoms.push_back({problem,
                            link.name(),
                            message,
                            quote,
                            [&evidence, link] {
                                const Remedy fallback{{addressOf(link, &CallPolicy::fallback), Latency::fixed(0)}};
                                return Remedies{fallback,
                                                withLimit(evidence, link, timeoutFor(evidence, link, 1)) + fallback};
                            },
                            {},
                            causedBy(evidence, missingTimeout, {link.name()})});
    }
}

void missingRetry(Evidence& evidence, Symptoms& symptoms) {
    const TrialRun* run = evidence.incident();
    // Where an incident hits every call, the next one meets it too.
    if (!run || std::ranges::none_of(run->incidents,
                                     [](const Incident& each) { return each.share < 1 || each.replica != unlimited; }))
        return;
    std::vector<Link> calls = linksIntoVictims(evidence, *run);
    std::erase_if(calls, [&](const Link& link) {
        const CallPolicy& policy = evidence.system.policy(link);
        return policy.retries > 0 || !evidence.isAwaited(link) || !evidence.isService(link.caller);
    });
    const std::optional<std::size_t> traffic = calls.empty() ? std::nullopt : worstHit(evidence, *run);
    if (!traffic || run->isBystander[*traffic])
        return;
    const double served = run->traffics[*traffic].percentServed();
    for (const Remedy& remedy : worthTrying(evidence.system, secondTries(evidence, calls))) {
        Trials retrying = evidence.trials.with(remedy);
        if (const TrialRun* better = retrying.find(run->trial);
            !better || better->traffics[*traffic].percentServed() - served < std::max(2.0, (100 - served) / 2))
            continue;
        Quote quote = evidence.quote(*run);
        const std::string message = fmt::format("{} gives {} one try. {}, {}.", calls[0].caller, calls[0].callee,
                                                quote.when(), quote.served(*traffic));
        symptoms.push_back({problem,
                            calls[0].name(),
                            message,
                            quote,
                            [&evidence, calls] { return secondTries(evidence, calls); },
                            {},
                            [&evidence, calls] {
                                return hasProblem(evidence, abandonedWork, placesOf(evidence, calls)) ||
                                       hasProblem(evidence, breakerOnNoise, placesOf(evidence, calls));
                            }});
        return;
    }
}

void lostJobs(Evidence& evidence, const TrialRun& run, Symptoms& symptoms) {
    // A fault that never ends loses every job, whatever is done.
    if (run.trial.kind == Trial::Kind::Hang || run.trial.kind == Trial::Kind::Unreachable)
        return;
    for (const Link& link : evidence.links) {
        const LinkTally& tally = evidence.tally(run, link);
        if (const std::int64_t lost = tally.count(CallEvent::DeferredFailed); lost < 3 || 1000 * lost < tally.calls)
            continue;
        Quote quote = evidence.quote(run);
        const std::string message =
            fmt::format("{}, {} of the jobs that {} sends to {} are never done.", quote.when(),
                        quote.ofCall(link, "deferred_failed", "lost jobs"), link.caller, link.callee);
        symptoms.push_back({levelOfHarmIn(run), link.name(), message, quote,
                            [&evidence, link] {
                                Remedies remedies;
                                for (const std::int64_t retries : {6, 10, 16})
                                    if (retries > evidence.system.policy(link).retries)
                                        remedies.push_back(
                                            retriesOn(evidence, link, retries) +
                                            Remedy{{addressOf(link, &CallPolicy::retryTokens), unlimited}});
                                return remedies;
                            },
                            "A job can be done only once its service is back, and has room for it.",
                            causedBy(evidence, overloaded, placesOf(evidence, {link}))});
    }
}

void fallbackWritesTwice(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (policy.fallbackTo.empty() || policy.reconcileAfter != never ||
            !evidence.system.services.at(link.callee).writes || !evidence.system.services.at(policy.fallbackTo).writes)
            continue;
        Symptom symptom{note,
                        link.name(),
                        fmt::format("If its call to {} times out, {} calls {}, and both write.", link.callee,
                                    link.caller, policy.fallbackTo),
                        {},
                        [&evidence, link] { return Remedies{safeguardsFor(evidence, link)}; }};
        for (const TrialRun* run :
             {&evidence.trials.healthy(), evidence.incident(), evidence.broken(link.callee, Trial::Kind::Stall),
              evidence.broken(link.callee, Trial::Kind::Slow)})
            if (run && !symptom.quote && commitsAfterTimingOut(evidence, *run, link)) {
                Quote& quote = symptom.quote.emplace(evidence.quote(*run));
                symptom.level = levelOfHarmIn(*run);
                symptom.message += fmt::format(" {}, {} writes {} times", quote.when(), link.callee,
                                               quote.ofService(link.callee, "writes", "writes at " + link.callee));
                symptom.message +=
                    fmt::format(" and {} writes {} times, some for the same request.", policy.fallbackTo,
                                quote.ofService(policy.fallbackTo, "writes", "writes at " + policy.fallbackTo));
            }
        symptoms.push_back(std::move(symptom));
    }
}

} // namespace lab::advice
