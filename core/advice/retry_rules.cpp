// Retries that do harm.

#include "core/advice/rules.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

bool retriesFreely(const CallPolicy& policy) {
    return policy.retries > 0 && policy.retryTokens == unlimited;
}

Remedy budgetOn(const Link& link) {
    return {{addressOf(link, &CallPolicy::retryTokens), std::int64_t{10}}};
}

Remedy noRetriesOn(const Link& link) {
    return {{addressOf(link, &CallPolicy::retries), std::int64_t{0}}};
}

/// Makes it a problem if the remedy would serve a point more in the scenario as it is written.
void weighInIncident(Evidence& evidence, const Link& link, const Remedy& remedy, Symptom& symptom) {
    const TrialRun& run = evidence.asWritten();
    if (evidence.tally(run, link).retries == 0 || evidence.gainOf(remedy) < 1)
        return;
    Quote& quote = symptom.quote.emplace(evidence.quote(run));
    symptom.level = problem;
    symptom.message += fmt::format(" {}, it sends {} retries", quote.when(), quote.ofCall(link, "retries", "retries"));
    symptom.message += andTheLoss(evidence, quote) + ".";
}

void addLackOfRoom(Evidence& evidence, const Nesting& nesting, Symptoms& symptoms) {
    const Link& link = nesting.link;
    const CallPolicy& policy = evidence.system.policy(link);
    if (policy.retries == 0 || nesting.limit >= nesting.outer || nesting.outer == never)
        return;
    const Time left = nesting.outer - nesting.callerWork - nesting.limit - std::min(policy.backoff, policy.backoffCap);
    if (left >= std::min(nesting.limit, timeoutFor(evidence, link, 0)))
        return;
    const Time need = evidence.day->slowestTrafficsP99(link);
    Symptom symptom{
        note,
        link.name(),
        fmt::format("After one timeout of {}, the {} of {} leaves {} for the retry. A healthy call needs {} at p99.",
                    describeDuration(nesting.limit), labelOf(nesting.outerAddress), describeDuration(nesting.outer),
                    describeDuration(std::max<Time>(0, left)), describeDuration(need)),
        {},
        [&evidence, link, half = (nesting.limit + left) / 2 / (10 * millisecond) * (10 * millisecond)] {
            const Time backoff =
                std::min(evidence.system.policy(link).backoff, tidyTimeout(evidence.day->replyP99(link) / 10));
            return Remedies{{{addressOf(link, &CallPolicy::backoff), backoff}},
                            half >= timeoutFor(evidence, link, 0) ? withLimit(evidence, link, half) : Remedy(),
                            noRetriesOn(link)};
        }};
    const LinkTally* healthy = evidence.day->find(link);
    const Time usual = std::max<Time>(1, healthy ? healthy->samples().replies.percentile(p50).value_or(need) : need);
    if (const TrialRun* run = evidence.broken(link.callee);
        run && left < usual && evidence.tally(*run, link).retries > 0) {
        Quote& quote = symptom.quote.emplace(evidence.quote(*run));
        symptom.level = problem;
        symptom.message +=
            fmt::format(" {}, {} such retries are sent.", quote.when(), quote.ofCall(link, "retries", "retries"));
    }
    symptoms.push_back(std::move(symptom));
}

} // namespace

void retryWithoutKey(Evidence& evidence, Symptoms& symptoms) {
    const auto repeats = [&](const Link& link) {
        return evidence.system.policy(link).retries > 0 || evidence.system.policy(link).hedgeAfter != never;
    };
    for (const Link& link : evidence.links) {
        if (!evidence.system.services.at(link.callee).writes || evidence.system.policy(link).idempotencyKey)
            continue;
        std::vector<Link> above = evidence.linksAbove(link.caller);
        above.insert(above.begin(), link);
        const auto source = std::ranges::find_if(above, repeats);
        if (source == above.end())
            continue;
        Symptom symptom{note,
                        link.name(),
                        fmt::format("{} can repeat its call to {}, and {} writes each time with no idempotency key.",
                                    source->caller, source->callee, link.callee),
                        {},
                        [link] { return Remedies{{{addressOf(link, &CallPolicy::idempotencyKey), true}}}; }};
        for (const TrialRun* run :
             {&evidence.trials.healthy(), evidence.incident(), evidence.broken(link.callee, Trial::Kind::Stall),
              evidence.broken(link.callee, Trial::Kind::Slow)})
            if (run && !symptom.quote && evidence.tally(*run, link.callee).duplicateWrites > 0) {
                Quote& quote = symptom.quote.emplace(evidence.quote(*run));
                symptom.level = levelOfHarmIn(*run);
                symptom.message += fmt::format(" {}, it makes {} writes too many.", quote.when(),
                                               quote.ofService(link.callee, "duplicate_writes", "second writes"));
            }
        symptoms.push_back(std::move(symptom));
    }
}

void noRoomToRetry(Evidence& evidence, Symptoms& symptoms) {
    for (const ChainBudget& chain : evidence.chains()) {
        const Link entry{chain.traffic, chain.service};
        if (evidence.isAwaited(entry))
            addLackOfRoom(evidence,
                          {entry, 0, limitOf(evidence.system, entry), evidence.system.policy(entry).limit(),
                           addressOf(&Traffic::deadline, chain.traffic),
                           evidence.system.traffics.at(chain.traffic).deadline},
                          symptoms);
        for (const Nesting& nesting : chain.nestings)
            addLackOfRoom(evidence, nesting, symptoms);
    }
}

void retryAmplification(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (!retriesFreely(policy) || !evidence.isAwaited(link))
            continue;
        std::vector<Link> outer = evidence.linksAbove(link.caller);
        std::erase_if(outer, [&](const Link& each) { return !retriesFreely(evidence.system.policy(each)); });
        Symptom symptom{note,
                        link.name(),
                        fmt::format("{} retries {} with no retry budget{}.", link.caller, link.callee,
                                    outer.empty() ? "" : ", and " + outer.back().caller + " retries on top of that"),
                        {},
                        [link, outer] {
                            Remedy oneLayer;
                            Remedy budgets = budgetOn(link);
                            for (const Link& each : outer) {
                                oneLayer = oneLayer + noRetriesOn(each);
                                budgets = budgets + budgetOn(each);
                            }
                            const Remedy roomy{{addressOf(link, &CallPolicy::retryTokens), std::int64_t{100}},
                                               {addressOf(link, &CallPolicy::retryRefill), 0.5}};
                            return Remedies{roomy + oneLayer, budgets, oneLayer, roomy};
                        }};
        weighInIncident(evidence, link, budgetOn(link), symptom);
        if (const TrialRun* run = symptom.quote ? nullptr : evidence.broken(link.callee)) {
            const double usual = evidence.trials.plan().rateOf(link) * inSeconds(run->window.until - run->window.from);
            if (const double factor = static_cast<double>(evidence.tally(*run, link).attempts) / std::max(1.0, usual);
                factor > 1.2) {
                Quote& quote = symptom.quote.emplace(evidence.quote(*run));
                symptom.level =
                    !outer.empty() && factor > 1.2 * static_cast<double>(policy.retries + 1) ? problem : note;
                symptom.message += fmt::format(" {}, it gets {} attempts, about {} times its usual load.", quote.when(),
                                               quote.ofCall(link, "attempts", "attempts"), formatNumber(factor, 1));
            }
        }
        if (!symptom.quote && !outer.empty() && evidence.trials.plan().isBroken(link.callee) &&
            !evidence.broken(link.callee)) {
            symptom.level = problem;
            symptom.message +=
                fmt::format(" When {} hangs, they multiply past the limit on the size of a run.", link.callee);
        }
        if (symptom.quote || !outer.empty() || !policy.hasBreaker())
            symptoms.push_back(std::move(symptom));
    }
}

void retryWithoutJitter(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (policy.retries == 0 || (policy.backoff > 0 && policy.jitter != Jitter::None))
            continue;
        const Time backoff = policy.backoff > 0 ? policy.backoff : tidyTimeout(evidence.day->replyP99(link));
        const Remedy spread{{addressOf(link, &CallPolicy::jitter), choice(Jitter::Full)},
                            {addressOf(link, &CallPolicy::backoff), backoff}};
        Symptom symptom{
            note,
            link.name(),
            fmt::format("{} retries {} {}.", link.caller, link.callee,
                        policy.backoff == 0 ? "at once" : "after exactly " + describeDuration(policy.backoff)),
            {},
            [spread, backoff] {
                return Remedies{spread, spread + Remedy{{spread[1].address, tidyTimeout(times(backoff, 2))}},
                                spread + Remedy{{spread[1].address, tidyTimeout(backoff / 10)}}};
            }};
        weighInIncident(evidence, link, spread, symptom);
        symptoms.push_back(std::move(symptom));
    }
}

} // namespace lab::advice
