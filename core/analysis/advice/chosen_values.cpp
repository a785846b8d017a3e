#include "core/analysis/advice/rules.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab::advice {
namespace {

template <class Visit>
void forEachNestedLimit(const Evidence& evidence, Visit visit) {
    for (const ChainBudget& chain : evidence.chains)
        for (const Nesting& nesting : chain.nestings)
            if (nesting.limit != never && nesting.outer != never)
                visit(nesting);
}

/// Tightens the inner limit if healthy calls still fit under it, and otherwise widens the outer one.
Override openMargin(const Evidence& evidence, const Nesting& nesting) {
    const Time margin = std::max(comfortableMargin, tidyTimeout(times(nesting.callerWork, 2)));
    if (nesting.outer - margin >= evidence.derivedTimeout(nesting.link))
        return {nesting.address, nesting.outer - margin};
    return {nesting.outerAddress, tidyTimeout(nesting.limit + margin)};
}

Finding aboutNesting(const Evidence& evidence, const Nesting& nesting, Finding::Level level,
                     const std::string& verdict) {
    return {level,
            nesting.link.name(),
            fmt::format("The {} is {} under the {} of {}: {}.", labelOf(nesting.address),
                        describeDuration(nesting.limit), labelOf(nesting.outerAddress), describeDuration(nesting.outer),
                        verdict),
            {openMargin(evidence, nesting)}};
}

void sharedValues(const Evidence& evidence, Findings& findings) {
    std::map<std::pair<std::string, Time>, std::vector<Link>> sharing;
    for (const Link& link : evidence.links)
        if (const Time limit = evidence.system.policy(link).limit(); limit != never)
            sharing[{link.caller, limit}].push_back(link);
    for (const auto& [shared, links] : sharing) {
        const auto p99Of = [&](const Link& link) { return evidence.healthy->replyP99(link); };
        const auto [fastest, slowest] = std::ranges::minmax(links, {}, p99Of);
        if (p99Of(slowest) <= 2 * p99Of(fastest) ||
            evidence.derivedTimeout(fastest) == evidence.derivedTimeout(slowest))
            continue;
        Finding finding{problem,
                        shared.first,
                        fmt::format("{} gives {} to both {} (p99 {}) and {} (p99 {}).", shared.first,
                                    describeDuration(shared.second), fastest.callee, describeDuration(p99Of(fastest)),
                                    slowest.callee, describeDuration(p99Of(slowest))),
                        {}};
        for (const Link& link : links)
            finding.fix.push_back({limitOf(evidence.system, link), evidence.derivedTimeout(link)});
        findings.push_back(std::move(finding));
    }
}

/// The shortest limit that any traffic passes down to a link: a deadline, or a total timeout on the way.
Address deadlineAbove(const Evidence& evidence, const Link& link) {
    using Limit = std::pair<Time, Address>;
    const System& system = evidence.system;
    const Limit nothing{never, limitOf(system, link)};
    const auto tighter = [](const Limit& one, const Limit& other) { return other.first < one.first ? other : one; };
    Limit tightest = nothing;
    for (const auto& [name, traffic] : system.traffics) {
        std::map<std::string, Limit> received;
        const auto pass = [&](const Link& call, const Limit& above) {
            if (call == link)
                tightest = tighter(tightest, above);
            const Limit own{system.policy(call).totalTimeout, addressOf(call, &CallPolicy::totalTimeout)};
            Limit& below = received.emplace(call.callee, nothing).first->second;
            below = tighter(below, system.policy(call).deferred ? own : tighter(above, own));
        };
        for (const std::string& entry : calleesOf(system, name, name))
            pass({name, entry}, {traffic.deadline, addressOf(&Traffic::deadline, name)});
        for (const std::string& caller : servicesReached(system, name))
            for (const std::string& callee : calleesOf(system, name, caller))
                pass({caller, callee}, system.host(caller).budget == Budget::Ignore ? nothing : received.at(caller));
    }
    return tightest.second;
}

} // namespace

void inverted(const Evidence& evidence, Findings& findings) {
    forEachNestedLimit(evidence, [&](const Nesting& nesting) {
        if (nesting.margin() < 0)
            findings.push_back(aboutNesting(evidence, nesting, problem,
                                            "it outlasts its caller by " + describeDuration(-nesting.margin())));
    });
}

void uniform(const Evidence& evidence, Findings& findings) {
    forEachNestedLimit(evidence, [&](const Nesting& nesting) {
        if (nesting.margin() == 0)
            findings.push_back(
                aboutNesting(evidence, nesting, problem, "the outer one starts first, so it always fires first"));
    });
    sharedValues(evidence, findings);
}

void thinMargin(const Evidence& evidence, Findings& findings) {
    forEachNestedLimit(evidence, [&](const Nesting& nesting) {
        const bool tooThin = nesting.margin() < nesting.callerWork;
        if (nesting.margin() > 0 && (tooThin || nesting.margin() < comfortableMargin))
            findings.push_back(
                aboutNesting(evidence, nesting, tooThin ? problem : note,
                             fmt::format("that leaves {} {}, and its own work needs {}", nesting.link.caller,
                                         describeDuration(nesting.margin()), describeDuration(nesting.callerWork))));
    });
}

void excessive(const Evidence& evidence, Findings& findings) {
    for (const Link& link : evidence.links) {
        const Address address = evidence.isService(link.caller) ? limitOf(evidence.system, link)
                                                                : clientLimit(evidence.system, link.caller);
        const Time limit = std::get<Time>(valueAt(evidence.system, address));
        const Time need = evidence.healthy->replyP99(link);
        if (limit != never && limit >= 30 * second && limit / 10 > need)
            findings.push_back({problem,
                                link.name(),
                                fmt::format("The {} is {}, and a healthy call needs {} at p99.", labelOf(address),
                                            describeDuration(limit), describeDuration(need)),
                                {{address, evidence.derivedTimeout(link)}}});
    }
}

void belowP99(const Evidence& evidence, Findings& findings) {
    for (const Link& link : evidence.links) {
        const double cut = evidence.limited->cutShare(link);
        const LinkTally* tally = evidence.limited->find(link);
        const LinkTally* healthy = evidence.healthy->find(link);
        if (cut <= 0.01 || !tally || !healthy)
            continue;
        const Time handshake = healthy->samples.handshakes.percentile(p99).value_or(0);
        const bool byBudget = 2 * (tally->clipped + tally->count(CallEvent::NoTimeLeft)) > tally->timeouts();
        Override fix{evidence.isService(link.caller) ? limitOf(evidence.system, link)
                                                     : clientLimit(evidence.system, link.caller),
                     twiceP99(healthy->samples.totals.percentile(p99).value_or(0))};
        Time need = evidence.healthy->replyP99(link);
        if (evidence.system.policy(link).connectTimeout < handshake) {
            need = handshake;
            fix = {addressOf(link, &CallPolicy::connectTimeout), twiceP99(handshake)};
        } else if (tally->workTimeoutReplies > tally->timeouts() && !byBudget) {
            fix.address = workTimeoutOf(evidence.system, link.callee);
        } else if (2 * tally->acquireTimeouts > tally->timeouts()) {
            fix.address = addressOf(evidence.system.hostsOf(link), &CallPolicy::acquireTimeout);
        } else if (byBudget) {
            fix.address = deadlineAbove(evidence, link);
        }
        const Time present = std::get<Time>(valueAt(evidence.system, fix.address));
        if (byBudget || std::get<Time>(fix.value) <= present)
            fix.value = tidyTimeout(present == never ? std::get<Time>(fix.value) : present + std::get<Time>(fix.value));
        findings.push_back(
            {problem,
             link.name(),
             fmt::format("{} {} of {} cuts {} % of healthy calls to {}, whose p99 is {}.",
                         byBudget ? "What is left of the" : "The", labelOf(fix.address), describeDuration(present),
                         formatPercent(100 * cut), link.callee, describeDuration(need)),
             {fix}});
    }
}

void budgetOverrun(const Evidence& evidence, Findings& findings) {
    for (const ChainBudget& chain : evidence.chains) {
        if (chain.deadline == never)
            continue;
        const std::string deadline = describeDuration(chain.deadline);
        const Address limit = clientLimit(evidence.system, chain.traffic);
        std::vector<Override> enforce{
            {addressOf(&Service::budget, evidence.system.hostOf(chain.service)), choice(Budget::Enforce)}};
        // A read timeout is never passed down, so there would be nothing to enforce.
        if (limit.is(&CallPolicy::readTimeout))
            enforce.push_back({limit.sibling(&CallPolicy::totalTimeout), chain.deadline});
        const bool makesCalls =
            std::ranges::any_of(chain.segments, [](const BudgetSegment& each) { return each.link.has_value(); });
        if (chain.course == never) {
            findings.push_back(
                {problem, chain.traffic,
                 fmt::format("The worst case at {} is unbounded, against a deadline of {}.", chain.service, deadline),
                 enforce});
        } else if (chain.course > chain.deadline) {
            std::string message = fmt::format("The worst case at {} is {}, against a deadline of {}.", chain.service,
                                              describeDuration(chain.course), deadline);
            if (const auto cut = std::ranges::find_if(chain.segments, &BudgetSegment::isClipped);
                cut != chain.segments.end())
                message += fmt::format(" The budget leaves {} {} of its {}.", cut->name, describeDuration(cut->allowed),
                                       describeDuration(cut->wanted));
            findings.push_back(
                {problem, chain.traffic, message, {{limit, tidyTimeout(chain.course + chain.course / 25)}}});
        } else if (makesCalls && chain.withHandshakes > chain.deadline) {
            findings.push_back(
                {note, chain.traffic,
                 fmt::format("Read timeouts fit the {} deadline, but slow handshakes could take {} to {}.", deadline,
                             chain.service, describeDuration(chain.withHandshakes)),
                 enforce});
        } else if (makesCalls && chain.bound == never && chain.whyUnbounded.find("trickle") != std::string::npos) {
            findings.push_back({note, chain.traffic,
                                fmt::format("Read timeouts fit the {} deadline, but {}.", deadline, chain.whyUnbounded),
                                enforce});
        }
    }
}

} // namespace lab::advice
