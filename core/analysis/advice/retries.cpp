#include "core/analysis/advice/rules.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab::advice {
namespace {

/// A traffic's links, each after every link that leads to its caller.
std::vector<Link> linksDownward(const Evidence& evidence, const ChainBudget& chain) {
    std::vector<Link> links;
    for (const std::string& entry : calleesOf(evidence.system, chain.traffic, chain.traffic))
        links.push_back({chain.traffic, entry});
    for (const Nesting& nesting : chain.nestings)
        links.push_back(nesting.link);
    return links;
}

void checkRoom(const Evidence& evidence, const Nesting& nesting, Findings& findings) {
    const CallPolicy& policy = evidence.system.policy(nesting.link);
    if (policy.retries == 0 || nesting.limit == never || nesting.outer == never)
        return;
    const Time left = nesting.outer - nesting.callerWork - nesting.limit - std::min(policy.backoff, policy.backoffCap);
    const Time need = evidence.healthy->replyP99(nesting.link);
    if (left >= nesting.limit)
        return;
    const Time half = (nesting.limit + left) / 2 / (10 * millisecond) * (10 * millisecond);
    findings.push_back(
        {left < std::max<Time>(1, need) ? problem : note,
         nesting.link.name(),
         fmt::format("After one timeout of {}, the {} of {} leaves {} for the retry. A healthy call needs {}.",
                     describeDuration(nesting.limit), labelOf(nesting.outerAddress), describeDuration(nesting.outer),
                     describeDuration(std::max<Time>(0, left)), describeDuration(need)),
         {half >= evidence.derivedTimeout(nesting.link)
              ? Override{nesting.address, half}
              : Override{addressOf(nesting.link, &CallPolicy::retries), std::int64_t{0}}}});
}

} // namespace

void retryWithoutKey(const Evidence& evidence, Findings& findings) {
    for (const ChainBudget& chain : evidence.chains) {
        std::map<std::string, Link> repeatedBy;
        for (const Link& link : linksDownward(evidence, chain)) {
            const CallPolicy& policy = evidence.system.policy(link);
            const bool repeats = policy.retries > 0 || policy.hedgeAfter != never;
            if (!repeats && !repeatedBy.contains(link.caller))
                continue;
            const Link source = repeats ? link : repeatedBy.at(link.caller);
            repeatedBy.emplace(link.callee, source);
            if (evidence.system.services.at(link.callee).writes && !policy.idempotencyKey)
                findings.push_back(
                    {problem,
                     link.name(),
                     fmt::format("{} can repeat its call to {}, and {} writes each time with no idempotency key.",
                                 source.caller, source.callee, link.callee),
                     {{addressOf(link, &CallPolicy::idempotencyKey), true}}});
        }
    }
}

void retryAmplification(const Evidence& evidence, Findings& findings) {
    for (const ChainBudget& chain : evidence.chains) {
        // For each service, the path to it that multiplies most: the factor, and the calls that retry freely.
        std::map<std::string, std::pair<double, std::vector<Link>>> worst{{chain.traffic, {1, {}}}};
        for (const Link& link : linksDownward(evidence, chain)) {
            const CallPolicy& policy = evidence.system.policy(link);
            auto [factor, layers] = worst.at(link.caller);
            const bool retriesFreely = policy.retries > 0 && policy.retryTokens == unlimited;
            if (retriesFreely) {
                factor *= static_cast<double>(policy.retries + 1);
                layers.push_back(link);
            }
            if (factor > worst[link.callee].first)
                worst[link.callee] = {factor, layers};
            if (!retriesFreely || (layers.size() == 1 && policy.hasBreaker()))
                continue;
            Finding finding{
                layers.size() > 1 ? problem : note,
                link.name(),
                fmt::format("With retries at {} {} and no retry budget, one request can reach {} {:.6g} times.",
                            layers.size(), layers.size() > 1 ? "layers" : "layer", link.callee, factor),
                {}};
            for (const Link& layer : layers)
                if (layer != link)
                    finding.fix.push_back({addressOf(layer, &CallPolicy::retries), std::int64_t{0}});
            if (finding.fix.empty())
                finding.fix.push_back({addressOf(link, &CallPolicy::retryTokens), std::int64_t{10}});
            findings.push_back(std::move(finding));
        }
    }
}

void retryWithoutJitter(const Evidence& evidence, Findings& findings) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (policy.retries == 0 || (policy.backoff > 0 && policy.jitter != Jitter::None))
            continue;
        Finding finding{
            problem,
            link.name(),
            fmt::format("{} retries {} {}.", link.caller, link.callee,
                        policy.backoff == 0 ? "at once" : "after exactly " + describeDuration(policy.backoff)),
            {{addressOf(link, &CallPolicy::jitter), choice(Jitter::Full)}}};
        if (policy.backoff == 0)
            finding.fix.push_back(
                {addressOf(link, &CallPolicy::backoff), tidyTimeout(evidence.healthy->replyP99(link))});
        findings.push_back(std::move(finding));
    }
}

void noRoomToRetry(const Evidence& evidence, Findings& findings) {
    for (const ChainBudget& chain : evidence.chains) {
        const Link entry{chain.traffic, chain.service};
        checkRoom(evidence,
                  {entry, 0, limitOf(evidence.system, entry), evidence.system.policy(entry).limit(),
                   addressOf(&Traffic::deadline, chain.traffic), evidence.system.traffics.at(chain.traffic).deadline},
                  findings);
        for (const Nesting& nesting : chain.nestings)
            checkRoom(evidence, nesting, findings);
    }
}

void breakerWithoutTimeout(const Evidence& evidence, Findings& findings) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (policy.hasBreaker() && policy.limit() == never && evidence.system.workTimeoutAt(link.callee) == never &&
            !evidence.isEndedByDeadline(link))
            findings.push_back(
                {problem,
                 link.name(),
                 fmt::format("The breaker on {} needs {} results, and with no timeout a hang gives it none.",
                             link.callee, policy.breakerWindow),
                 {{addressOf(link, &CallPolicy::readTimeout), evidence.derivedTimeout(link)}}});
    }
}

} // namespace lab::advice
