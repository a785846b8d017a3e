// Limits that do not fit inside the limits above them. The worst case points at the place, and a trial shows the harm.

#include "core/advice/rules.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

std::vector<Nesting> nestedLimits(Evidence& evidence) {
    std::vector<Nesting> nested;
    for (const ChainBudget& chain : evidence.chains())
        std::ranges::copy_if(chain.nestings, std::back_inserter(nested), [&](const Nesting& nesting) {
            return nesting.limit != never && nesting.outer != never &&
                   std::ranges::count(evidence.links, nesting.link) > 0;
        });
    return nested;
}

std::vector<Link> limitedAmong(const Evidence& evidence, std::vector<Link> links) {
    std::erase_if(links, [&](const Link& link) {
        return evidence.system.policy(link).limit() == never || !evidence.isAwaited(link);
    });
    return links;
}

/// Works out these calls' limits afresh, then those above them too, and last lets the deadline end them.
void addRelayering(const Evidence& evidence, const std::string& caller, std::vector<Link> links, Remedies& remedies) {
    for (int generosity = 0; generosity < 2; ++generosity)
        remedies.push_back(withLimits(evidence, layeredLimits(evidence, links, generosity)));
    std::ranges::copy(limitedAmong(evidence, evidence.linksAbove(caller)), std::back_inserter(links));
    for (int generosity = 0; generosity < 2; ++generosity)
        remedies.push_back(withLimits(evidence, layeredLimits(evidence, links, generosity)));
    remedies.push_back(enforcedAlong(evidence, evidence.linksAbove(caller)));
}

Remedies waysToOpenMargin(const Evidence& evidence, const Nesting& nesting) {
    const Time margin = marginAbove(nesting.outer / 3 * 2, nesting.callerWork);
    Remedies remedies;
    if (const Time fitting = roundedDuration(std::max<Time>(0, nesting.outer - margin - margin / 10), 2);
        fitting >= timeoutFor(evidence, nesting.link, 0))
        remedies.push_back(withLimit(evidence, nesting.link, fitting));
    std::vector<Link> below = limitedAmong(evidence, evidence.linksBelow(nesting.link.callee));
    below.push_back(nesting.link);
    addRelayering(evidence, nesting.link.caller, below, remedies);
    remedies.push_back(
        {{nesting.outerAddress,
          tidyTimeout(scaled(plus(nesting.limit, marginAbove(nesting.limit, nesting.callerWork)), 1.021))}});
    return remedies;
}

std::string wasteAt(Quote& quote, const std::string& service) {
    return fmt::format(" {}, {} works on for {} thread-seconds after its own caller has left.", quote.when(), service,
                       quote.ofService(service, "wasted", "thread-seconds wasted at " + service));
}

/// A problem if the callee's hang leaves the caller working for nobody.
Symptom aboutNesting(Evidence& evidence, const Nesting& nesting, const std::string& verdict, bool canHarm = true) {
    Symptom symptom{note,
                    nesting.link.name(),
                    fmt::format("The {} is {} under the {} of {}: {}.", labelOf(nesting.address),
                                describeDuration(nesting.limit), labelOf(nesting.outerAddress),
                                describeDuration(nesting.outer), verdict),
                    {},
                    [&evidence, nesting] { return waysToOpenMargin(evidence, nesting); }};
    if (const TrialRun* run = evidence.broken(nesting.link.callee);
        canHarm && run && evidence.tally(*run, nesting.link.caller).wastedTime > 0) {
        symptom.level = problem;
        symptom.message += wasteAt(symptom.quote.emplace(evidence.quote(*run)), nesting.link.caller);
    }
    return symptom;
}

void addSharedValues(Evidence& evidence, Symptoms& symptoms) {
    std::map<std::pair<std::string, Time>, std::vector<Link>> sharing;
    for (const Link& link : limitedAmong(evidence, evidence.links))
        sharing[{link.caller, evidence.system.policy(link).limit()}].push_back(link);
    for (const auto& [shared, links] : sharing) {
        const auto p99Of = [&](const Link& link) { return evidence.day->slowestTrafficsP99(link); };
        const auto [fastest, slowest] = std::ranges::minmax(links, {}, p99Of);
        if (p99Of(slowest) <= 2 * p99Of(fastest) || timeoutFor(evidence, fastest, 1) >= shared.second)
            continue;
        symptoms.push_back(
            {note,
             shared.first,
             fmt::format("{} gives {} to both {} (p99 {}) and {} (p99 {}).", shared.first,
                         describeDuration(shared.second), fastest.callee, describeDuration(p99Of(fastest)),
                         slowest.callee, describeDuration(p99Of(slowest))),
             {},
             [&evidence, all = links] {
                 return Remedies{withLimits(evidence, layeredLimits(evidence, all, 0)),
                                 withLimits(evidence, layeredLimits(evidence, all, 1))};
             }});
    }
}

/// The service's own work, and then one attempt at each of its calls that takes its whole timeout.
Time sumOfTimeouts(const System& system, const std::string& traffic, const std::string& service) {
    return plus(ownWork(system, service, &Latency::p99), timeOfRoute(system, traffic, service, [&](const Link& link) {
                    Time wait = 0;
                    for (const Link& tried : triedInTurn(system, link))
                        wait = plus(wait, plus(longestAttempt(system, tried, Threat::Silence),
                                               timeOfFallback(system.policy(tried), Threat::Silence)));
                    return wait;
                }));
}

void addOverrun(Evidence& evidence, const std::string& traffic, const Nesting& first, Symptoms& symptoms) {
    const std::string& service = first.link.caller;
    const Time sum = sumOfTimeouts(evidence.system, traffic, service);
    std::vector<Link> calls;
    for (const std::string& callee : calleesOf(evidence.system, traffic, service))
        if (evidence.system.policy({service, callee}).isAwaited())
            calls.push_back({service, callee});
    // One call that is too long by itself is another rule's.
    if (sum == never || sum <= first.outer || std::ranges::any_of(calls, [&](const Link& call) {
            return evidence.system.policy(call).limit() >= first.outer;
        }))
        return;
    const Remedy fitting{{first.outerAddress, tidyTimeout(scaled(sum, 1.05))}};
    Symptom symptom{
        note,
        service == evidence.system.traffics.at(traffic).to ? traffic : service,
        fmt::format("For {}, the work and timeouts at {} add up to {}, against the {} of {}.", traffic, service,
                    describeDuration(sum), labelOf(first.outerAddress), describeDuration(first.outer)),
        {},
        [&evidence, service, fitting] {
            Remedies remedies;
            addRelayering(evidence, service, limitedAmong(evidence, evidence.linksBelow(service)), remedies);
            remedies.push_back(fitting);
            return remedies;
        },
        "Run calls side by side, defer one, or make the slowest quicker."};
    std::vector<const TrialRun*> runs{evidence.incident()};
    for (const Link& call : calls)
        runs.push_back(evidence.broken(call.callee));
    for (const TrialRun* run : runs)
        if (run && !symptom.quote &&
            evidence.tally(*run, service).wastedTime >
                0.01 * evidence.tally(*run, evidence.system.hostOf(service)).busyTime)
            symptom.message += wasteAt(symptom.quote.emplace(evidence.quote(*run)), service);
    const auto clipped = std::ranges::find_if(
        calls, [&](const Link& call) { return evidence.tally(evidence.asWritten(), call).clipped() > 0; });
    if (!symptom.quote && clipped != calls.end() && evidence.gainOf(fitting) >= 1) {
        Quote& quote = symptom.quote.emplace(evidence.quote(evidence.asWritten()));
        symptom.message +=
            fmt::format(" {}, the budget cuts {} calls to {} short", quote.when(),
                        quote.ofCall(*clipped, "clipped", "calls that the budget cuts"), clipped->callee);
        symptom.message += andTheLoss(evidence, quote) + ".";
    }
    symptom.level = symptom.quote ? problem : note;
    symptoms.push_back(std::move(symptom));
}

void addLooseEnds(Evidence& evidence, const ChainBudget& chain, Symptoms& symptoms) {
    if (chain.course == never ||
        std::ranges::none_of(chain.segments, [](const BudgetSegment& each) { return each.link.has_value(); }))
        return;
    std::string risk;
    if (chain.withHandshakes > chain.deadline && chain.withHandshakes < systemTimeout)
        risk = fmt::format("with slow handshakes the worst case at {} is {}", chain.service,
                           describeDuration(chain.withHandshakes));
    else if (chain.bound == never && chain.whyUnbounded.find("trickle") != std::string::npos)
        risk = chain.whyUnbounded;
    if (risk.empty())
        return;
    const Address limit = clientLimit(evidence.system, chain.traffic);
    Remedy enforce = enforcedAt(evidence, chain.service);
    // A read timeout is never passed down, so there would be nothing to enforce.
    if (limit.is(&CallPolicy::readTimeout))
        enforce.push_back({limit.sibling(&CallPolicy::totalTimeout), chain.deadline});
    symptoms.push_back({note,
                        chain.service,
                        fmt::format("The read timeouts fit the {} of {}, but {}.", labelOf(limit),
                                    describeDuration(chain.deadline), risk),
                        {},
                        [enforce] { return Remedies{{enforce[0]}, enforce}; },
                        {},
                        [fits = chain.course <= chain.deadline] { return !fits; }});
}

} // namespace

void inverted(Evidence& evidence, Symptoms& symptoms) {
    for (const Nesting& nesting : nestedLimits(evidence))
        if (nesting.margin() < 0) {
            symptoms.push_back(
                aboutNesting(evidence, nesting, "it outlasts its caller by " + describeDuration(-nesting.margin())));
            symptoms.back().hasOtherCause = causedBy(evidence, excessive, {nesting.link.name()});
        }
}

void uniform(Evidence& evidence, Symptoms& symptoms) {
    for (const Nesting& nesting : nestedLimits(evidence)) {
        if (nesting.margin() != 0)
            continue;
        Symptom& symptom =
            symptoms.emplace_back(aboutNesting(evidence, nesting, "the outer one starts first, so it fires first"));
        if (const TrialRun* run = evidence.broken(nesting.link.callee); run && !symptom.quote)
            if (const LinkTally& tally = evidence.tally(*run, nesting.link);
                tally.count(Ending::ReadTimeout) + tally.count(Ending::TotalTimeout) > 0 &&
                evidence.system.host(nesting.link.caller).budget == Budget::Ignore) {
                Quote& quote = symptom.quote.emplace(evidence.quote(*run));
                symptom.level = problem;
                symptom.message += fmt::format(" {}, it fires {} times, too late to tell anybody.", quote.when(),
                                               quote.ofCall(nesting.link, "timeouts", "calls that time out"));
            }
    }
    addSharedValues(evidence, symptoms);
}

void thinMargin(Evidence& evidence, Symptoms& symptoms) {
    for (const Nesting& nesting : nestedLimits(evidence)) {
        if (nesting.margin() <= 0 || nesting.margin() >= std::max(nesting.callerWork, marginAbove(nesting.limit, 0)))
            continue;
        // With room for its own work, any waste comes from its other calls or its queue.
        symptoms.push_back(aboutNesting(
            evidence, nesting,
            fmt::format("that leaves {} {}{}", nesting.link.caller, describeDuration(nesting.margin()),
                        nesting.callerWork > 0 ? ", and its own work needs " + describeDuration(nesting.callerWork)
                                               : ""),
            nesting.margin() < nesting.callerWork));
    }
}

void budgetOverrun(Evidence& evidence, Symptoms& symptoms) {
    for (const ChainBudget& chain : evidence.chains()) {
        std::set<std::string> seen;
        for (const Nesting& nesting : chain.nestings)
            if (nesting.outer != never && seen.insert(nesting.link.caller).second)
                addOverrun(evidence, chain.traffic, nesting, symptoms);
        if (chain.deadline != never)
            addLooseEnds(evidence, chain, symptoms);
    }
}

} // namespace lab::advice
