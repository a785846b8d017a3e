// Waits that nothing ends, or nothing ends in time.

#include "core/advice/rules.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

/// The hang of its callee, if that leaves attempts on this call with nothing to end them.
const TrialRun* endlessHangOf(Evidence& evidence, const Link& link) {
    const TrialRun* run = evidence.isService(link.caller) ? evidence.broken(link.callee) : nullptr;
    return run && evidence.tally(*run, link).neverEnded > 0 && evidence.system.policy(link).limit() == never ? run
                                                                                                             : nullptr;
}

/// Its value leaves room for those that the calls below it lack too.
Remedies timeoutsFor(Evidence& evidence, const Link& link) {
    std::vector<Link> lacking = evidence.linksBelow(link.callee);
    std::erase_if(lacking, [&](const Link& below) { return evidence.system.policy(below).limit() != never; });
    lacking.push_back(link);
    const Link hosts = evidence.system.hostsOf(link);
    Remedies remedies;
    for (int generosity = 0; generosity < generosities; ++generosity) {
        const Time limit = layeredLimits(evidence, lacking, generosity).at(link);
        Remedy& remedy = remedies.emplace_back(withLimit(evidence, link, limit));
        if (evidence.system.policy(link).connectTimeout == never)
            remedy.insert(remedy.begin() + 1,
                          {addressOf(link, &CallPolicy::connectTimeout), connectTimeoutFor(evidence, link, limit)});
        if (longestAcquire(evidence.system, link) == never)
            remedy.push_back({addressOf(hosts, &CallPolicy::acquireTimeout), limit});
    }
    // A caller that leaves sends the next call sooner, and fills the callee's pool unless that stops its work too.
    for (const std::string& callee : {link.callee, hosts.callee})
        remedies.insert(remedies.end() - 1, remedies[1] + workTimeoutOn(evidence, callee, 1));
    return remedies;
}

std::string designsAround(const Evidence& evidence, const Link& link) {
    bool followsAWrite = false;
    for (std::size_t traffic = 0; traffic < evidence.graph.traffics.size(); ++traffic)
        for (const Link& other : evidence.linksBelow(link.caller))
            followsAWrite =
                followsAWrite || (other.callee != link.callee && evidence.system.services.at(other.callee).writes &&
                                  evidence.trials.plan().needs(traffic, other.callee) &&
                                  evidence.trials.plan().needs(traffic, link.callee));
    return fmt::format("{} it optional so that it may have a fallback, or defer it.",
                       followsAWrite ? "Make this call before any write, mark" : "Mark");
}

/// Behind an overloaded pool no call has a healthy p99 to go by.
bool isOverloadedFrom(Evidence& evidence, const std::string& service) {
    std::vector<std::string> places = placesOf(evidence, evidence.linksBelow(service));
    places.push_back(evidence.system.hostOf(service));
    return hasProblem(evidence, overloaded, places) && std::ranges::any_of(places, [&](const std::string& place) {
               return evidence.isService(place) &&
                      percentFull(evidence.trials.healthy(), evidence.graph.serviceIndex(place)) > 90;
           });
}

Remedies boundsOnQueue(const Evidence& evidence, const std::string& host) {
    Time longest = 0;
    Remedies remedies;
    for (int generosity = 0; generosity < generosities; ++generosity) {
        for (const Link& link : evidence.linksInto(host))
            longest = std::max(longest, timeoutFor(evidence, link, generosity));
        remedies.push_back({{addressOf(&Service::queueTimeout, host), longest}});
    }
    return remedies;
}

void addUnboundedQueue(Evidence& evidence, const std::string& name, Symptoms& symptoms) {
    const Service& service = evidence.system.services.at(name);
    // Nobody waits for a job, so its queue may grow.
    if (service.threads == unlimited || service.queue != unlimited ||
        std::ranges::none_of(evidence.linksInto(name), [&](const Link& link) { return evidence.isAwaited(link); }))
        return;
    const TrialRun* run = evidence.broken(name);
    if (!run || evidence.sumAt(*run, name, &ServiceTally::leftQueued) <= 2 * service.threads)
        return;
    Quote quote = evidence.quote(*run);
    const std::string message =
        fmt::format("Nothing limits the wait for the {} threads of {}. {}, its queue grows to {}.", service.threads,
                    name, quote.when(), quote.ofService(name, "queue_max", "the longest queue at " + name));
    symptoms.push_back({problem,
                        name,
                        message,
                        quote,
                        [&evidence, name] { return boundsOnQueue(evidence, name); },
                        {},
                        [&evidence, name] { return isOverloadedFrom(evidence, name); }});
}

void addUnboundedLine(Evidence& evidence, const Link& link, Symptoms& symptoms) {
    const TrialRun* run = longestAcquire(evidence.system, link) == never && evidence.isAwaited(link)
                              ? evidence.broken(link.callee)
                              : nullptr;
    if (!run)
        return;
    const LinkTally& tally = evidence.tally(*run, link);
    const Link hosts = evidence.system.hostsOf(link);
    // Then something ends the wait, though it is no acquire timeout.
    if (tally.mostAwaitingConnection == 0 || tally.count(TrueState::NeverStarted) > 0 ||
        tally.timeouts() + tally.neverEnded + tally.workTimeoutReplies < tally.attempts / 2)
        return;
    Quote quote = evidence.quote(*run);
    const std::string message =
        fmt::format("Nothing limits how long {} waits for one of its {} connections to {}: a read timeout does not "
                    "cover that. {}, the line for one grows to {}.",
                    hosts.caller, evidence.system.policy(hosts).connections, hosts.callee, quote.when(),
                    quote.ofCall(link, "connection_queue_max", "the longest line for a connection"));
    symptoms.push_back({problem,
                        hosts.name(),
                        message,
                        quote,
                        [&evidence, link, hosts] {
                            Remedies remedies;
                            for (int generosity = 0; generosity < generosities; ++generosity)
                                remedies.push_back({{addressOf(hosts, &CallPolicy::acquireTimeout),
                                                     timeoutFor(evidence, link, generosity)}});
                            return remedies;
                        },
                        {},
                        causedBy(evidence, missingTimeout, {link.name()})});
}

Remedies shorter(const Evidence& evidence, const Link& link, const Address& address) {
    std::vector<Link> together = evidence.linksBelow(link.callee);
    std::erase_if(together, [&](const Link& below) {
        const Time limit = evidence.system.policy(below).limit();
        return limit == never || limit < 30 * second || !evidence.isAwaited(below);
    });
    together.push_back(link);
    Remedies remedies;
    for (int generosity = 0; generosity < generosities; ++generosity) {
        std::map<Link, Time> limits = layeredLimits(evidence, together, generosity);
        const Time own = limits.extract(link).mapped();
        remedies.push_back(withLimits(evidence, limits) +
                           (address.is(&Traffic::deadline) ? Remedy{{address, own}} : withLimit(evidence, link, own)));
    }
    remedies.push_back(enforcedAlong(evidence, evidence.linksAbove(link.callee)));
    return remedies;
}

} // namespace

void breakerWithoutTimeout(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const TrialRun* run = evidence.system.policy(link).hasBreaker() ? evidence.broken(link.callee) : nullptr;
        if (!run || evidence.system.policy(link).limit() != never || evidence.tally(*run, link).neverEnded == 0 ||
            evidence.tally(*run, link).breakerOpenings > 0)
            continue;
        Quote quote = evidence.quote(*run);
        std::string message =
            fmt::format("{} has a breaker on {} and no timeout. {}, {} calls wait for ever", link.caller, link.callee,
                        quote.when(), quote.ofCall(link, "never_ended", "calls that wait for ever"));
        message +=
            fmt::format(", the breaker opens {} times", quote.ofCall(link, "breaker_opens", "times that it opens"));
        message += andTheLoss(evidence, quote) + ".";
        symptoms.push_back({problem, link.name(), message, quote,
                            [&evidence, link] { return timeoutsFor(evidence, link); }, designsAround(evidence, link)});
    }
}

void missingTimeout(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links)
        if (const TrialRun* run = endlessHangOf(evidence, link)) {
            Quote quote = evidence.quote(*run);
            std::string message = fmt::format(
                "{} has no timeout on its call to {}, whose healthy p99 is {}. {}, {} of those calls wait for ever",
                link.caller, link.callee, describeDuration(evidence.day->slowestTrafficsP99(link)), quote.when(),
                quote.ofCall(link, "never_ended", "calls that wait for ever"));
            message += andTheLoss(evidence, quote) + ".";
            symptoms.push_back({evidence.isAwaited(link) ? problem : note, link.name(), message, quote,
                                [&evidence, link] { return timeoutsFor(evidence, link); },
                                evidence.isAwaited(link) ? designsAround(evidence, link) : "",
                                [&evidence, link] {
                                    return hasProblem(evidence, breakerWithoutTimeout, {link.name()}) ||
                                           isOverloadedFrom(evidence, link.callee);
                                }});
        }
}

void noConnectTimeout(Evidence& evidence, const TrialRun& run, Symptoms& symptoms) {
    for (const Incident& incident : run.incidents) {
        const TrialRun* endless = incident.kind == IncidentKind::Unreachable
                                      ? evidence.broken(incident.service, Trial::Kind::Unreachable)
                                      : nullptr;
        if (!endless)
            continue;
        for (const Link& link : evidence.linksInto(incident.service)) {
            if (!evidence.isService(link.caller) || !evidence.isAwaited(link) ||
                evidence.tally(*endless, link).count(Ending::SystemTimeout) == 0)
                continue;
            Quote quote = evidence.quote(run);
            std::string message =
                fmt::format("Nothing limits the handshake from {} to {}. {}, {} holds {} threads on average",
                            link.caller, link.callee, quote.when(), evidence.system.hostOf(link.caller),
                            quote.ofService(evidence.system.hostOf(link.caller), "busy_avg",
                                            "busy threads at " + evidence.system.hostOf(link.caller)));
            message += andTheLoss(evidence, quote) + ".";
            symptoms.push_back({levelOfHarmIn(run), link.name(), message, quote,
                                [&evidence, link] {
                                    const Time limit = connectTimeoutFor(
                                        evidence, link,
                                        std::min(evidence.system.policy(link).limit(), timeoutFor(evidence, link, 1)));
                                    const Address address = addressOf(link, &CallPolicy::connectTimeout);
                                    return Remedies{{{address, limit}},
                                                    Remedy{{address, limit}} + safeguardsFor(evidence, link),
                                                    {{address, tidyTimeout(times(limit, 4))}}};
                                },
                                designsAround(evidence, link), causedBy(evidence, missingTimeout, {link.name()})});
        }
    }
}

void unboundedWait(Evidence& evidence, Symptoms& symptoms) {
    for (const std::string& name : evidence.trials.plan().services)
        addUnboundedQueue(evidence, name, symptoms);
    for (const Link& link : evidence.links)
        addUnboundedLine(evidence, link, symptoms);
}

void excessive(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const Address address = evidence.isService(link.caller) ? limitOf(evidence.system, link)
                                                                : clientLimit(evidence.system, link.caller);
        const Time limit = std::get<Time>(valueAt(evidence.system, address));
        const Time need = evidence.day->slowestTrafficsP99(link);
        if (limit == never || limit < 30 * second || limit / 10 <= need || !evidence.isAwaited(link))
            continue;
        Symptom symptom{note,
                        link.name(),
                        fmt::format("The {} is {}, and a healthy call needs {} at p99.", labelOf(address),
                                    describeDuration(limit), describeDuration(need)),
                        {},
                        [&evidence, link, address] { return shorter(evidence, link, address); }};
        if (const TrialRun* run = evidence.broken(link.callee)) {
            const LinkTally& tally = evidence.tally(*run, link);
            const bool fires = tally.count(address.is(&Traffic::deadline)         ? Ending::ClientDeadline
                                           : address.is(&CallPolicy::readTimeout) ? Ending::ReadTimeout
                                                                                  : Ending::TotalTimeout) > 0;
            Quote& quote = symptom.quote.emplace(evidence.quote(*run));
            symptom.level = fires ? problem : note;
            symptom.message +=
                " " + quote.when() + (fires ? ", calls wait all that time" : ", something else ends each call first");
            symptom.message += (fires ? andTheLoss(evidence, quote) : "") + ".";
        }
        symptoms.push_back(std::move(symptom));
    }
}

} // namespace lab::advice
