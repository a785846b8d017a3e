// What goes wrong when nothing is broken.

#include "core/advice/rules.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace lab::advice {
namespace {

bool isManyOf(std::int64_t some, std::int64_t all) {
    return some >= 3 && 200 * some > all;
}

/// No line that comes and goes gets this long.
bool isBacklog(std::int64_t waiting, std::int64_t all) {
    return waiting > 20 && 50 * waiting > all;
}

/// Retries can make good what a pool turns away.
bool losesRequests(const TrialRun& run) {
    return std::ranges::any_of(run.traffics, [](const TrafficTally& tally) {
        return isManyOf(tally.offered() - tally.count(Outcome::Served), tally.offered());
    });
}

Remedies moreOf(const System& system, const Address& address) {
    const Value present = valueAt(system, address);
    Remedies remedies;
    // Threads need room to spare, and a cap should give away no more than it must.
    for (const double factor : {address.is(&Service::threads) ? 1.5 : 1.1, address.is(&Service::threads) ? 1.5 : 1.25,
                                1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0}) {
        const double more = roundedToDigits(std::ceil(factor * std::max(1.0, toScalar(present))), 2);
        remedies.push_back(
            {{address, fromScalar(*address.setting, std::min(more, address.setting->range.max), present)}});
    }
    return remedies;
}

/// A pool that is full only in bursts turns nobody away, and still makes others miss their deadline or their target.
bool starvesOthers(Evidence& evidence, const TrialRun& run, std::size_t index) {
    const auto misses = [&](const TrialRun& day, std::size_t traffic) {
        return missesP99(evidence.system.traffics.at(evidence.graph.traffics[traffic]), day.traffics[traffic]);
    };
    const auto traffics = std::views::iota(std::size_t{0}, run.traffics.size());
    if (percentFull(run, index) < 1 || run.services[index].queueMax == 0 ||
        (!losesRequests(run) &&
         std::ranges::none_of(traffics, [&](std::size_t traffic) { return misses(run, traffic); })))
        return false;
    Trials roomy = evidence.trials.with({{addressOf(&Service::threads, evidence.graph.services[index]), unlimited}});
    const TrialRun* eased = roomy.find(run.trial);
    return eased && std::ranges::any_of(traffics, [&](std::size_t traffic) {
               const double loss = 100 - run.traffics[traffic].percentServed();
               return (loss > 0.5 && 100 - eased->traffics[traffic].percentServed() < loss / 2) ||
                      (misses(run, traffic) && !misses(*eased, traffic));
           });
}

void addOverloadedPool(Evidence& evidence, const TrialRun& run, std::size_t index, Symptoms& symptoms) {
    const std::string& name = evidence.graph.services[index];
    const Service& service = evidence.system.services.at(name);
    const auto count = [&](std::int64_t ServiceTally::* which) { return evidence.sumAt(run, name, which); };
    const std::int64_t requests = count(&ServiceTally::requests);
    const double full = percentFull(run, index);
    Quote quote = evidence.quote(run);
    if (isManyOf(count(&ServiceTally::rateLimited), requests) && losesRequests(run)) {
        const std::string message = fmt::format("On a healthy day the rate limit of {} turns requests away{}.", name,
                                                andTheLoss(evidence, quote));
        symptoms.push_back({problem, name, message, quote, [&evidence, name] {
                                return moreOf(evidence.system, addressOf(&Service::rateLimit, name));
                            }});
        return;
    }
    const bool piles = full > 90 && isBacklog(run.services[index].queueMax, requests);
    const bool turnsAway = isManyOf(count(&ServiceTally::rejected) + count(&ServiceTally::queueTimeouts), requests);
    if (!piles && !(losesRequests(run) && turnsAway) && !starvesOthers(evidence, run, index))
        return;
    std::string message = "On a healthy day " + quote.full(index);
    if (run.services[index].rejected > 0)
        message +=
            fmt::format(", turning {} requests away", quote.ofService(name, "shed", "requests turned away at " + name));
    if (piles || !turnsAway)
        message += fmt::format(", with a queue that reaches {}",
                               quote.ofService(name, "queue_max", "the longest queue at " + name));
    for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic)
        if (const std::string& slow = evidence.graph.traffics[traffic];
            missesP99(evidence.system.traffics.at(slow), run.traffics[traffic]) &&
            evidence.trials.plan().needs(traffic, name))
            message += fmt::format(", the p99 of {} is {}", slow, quote.ofTraffic(traffic, "p99", slow + " p99"));
    message += andTheLoss(evidence, quote) + ".";
    symptoms.push_back({problem, name, message, quote,
                        [&evidence, &service, name, full] {
                            Remedies remedies;
                            // With threads to spare on average, it is bursts that overflow it.
                            if (full < 60 && service.queue != unlimited)
                                remedies.push_back({{addressOf(&Service::queue, name),
                                                     std::min<std::int64_t>(
                                                         1'000'000, 4 * std::max(service.queue, service.threads))}});
                            std::ranges::move(moreOf(evidence.system, addressOf(&Service::threads, name)),
                                              std::back_inserter(remedies));
                            return remedies;
                        },
                        "Send it less traffic, or make its work or its calls quicker."});
}

void addOverloadedCall(Evidence& evidence, const TrialRun& run, const Link& link, Symptoms& symptoms) {
    const LinkTally& tally = evidence.tally(run, link);
    const Link hosts = evidence.system.hostsOf(link);
    Quote quote = evidence.quote(run);
    std::string message;
    Address address = addressOf(link, &CallPolicy::bulkhead);
    if (isManyOf(tally.count(CallEvent::BulkheadRefusal), tally.calls) && losesRequests(run)) {
        message = fmt::format("On a healthy day the bulkhead of {} on {} is too small: {} calls are refused",
                              evidence.system.policy(link).bulkhead, link.callee,
                              quote.ofCall(link, "refused", "calls refused"));
    } else if (isManyOf(tally.acquireTimeouts(), tally.attempts) ||
               isBacklog(tally.mostAwaitingConnection, tally.attempts)) {
        address = addressOf(hosts, &CallPolicy::connections);
        message =
            fmt::format("On a healthy day {} has too few connections to {}: the line for one reaches {}", hosts.caller,
                        hosts.callee, quote.ofCall(link, "connection_queue_max", "the longest line for a connection"));
    } else {
        return;
    }
    message += andTheLoss(evidence, quote) + ".";
    symptoms.push_back(
        {problem, link.name(), message, quote, [&evidence, address] { return moreOf(evidence.system, address); }});
}

/// The settings that may be what cuts this call, the likeliest first, and what to call the cause.
std::pair<std::vector<Address>, std::string> cuttersOf(const Evidence& evidence, const LinkTally& tally,
                                                       const Link& link, const std::string& traffic) {
    const System& system = evidence.system;
    const std::array<std::pair<std::int64_t, Address>, 6> own{
        {{tally.count(Ending::ConnectTimeout), addressOf(link, &CallPolicy::connectTimeout)},
         {tally.acquireTimeouts(), addressOf(system.hostsOf(link), &CallPolicy::acquireTimeout)},
         {tally.count(Ending::ReadTimeout), addressOf(link, &CallPolicy::readTimeout)},
         {tally.count(Ending::TotalTimeout), addressOf(link, &CallPolicy::totalTimeout)},
         {tally.count(Ending::ClientDeadline), addressOf(&Traffic::deadline, traffic)},
         {tally.workTimeoutReplies, workTimeoutOf(system, link.callee)}}};
    const auto timeAt = [&](const Address& address) { return std::get<Time>(valueAt(system, address)); };
    if (const auto& [cuts, address] = *std::ranges::max_element(own, {}, [](const auto& each) { return each.first; });
        cuts > tally.clipped() + tally.count(CallEvent::NoTimeLeft))
        return {{address}, fmt::format("The {} of {}", labelOf(address), describeDuration(timeAt(address)))};
    std::vector<Address> above{addressOf(&Traffic::deadline, traffic)};
    for (const Link& outer : evidence.linksAbove(link.caller))
        above.push_back(addressOf(outer, &CallPolicy::totalTimeout));
    std::ranges::stable_sort(above, {}, timeAt);
    return {above, "What is left of the deadline at " + link.caller};
}

Remedies wider(const Evidence& evidence, const Link& link, const std::vector<Address>& limits) {
    Remedies remedies;
    for (const Address& address : limits) {
        const Time present = std::get<Time>(valueAt(evidence.system, address));
        if (present == never)
            continue;
        std::set<Time> values{tidyTimeout(times(present, 2)), tidyTimeout(times(present, 4))};
        if (address.is(&CallPolicy::connectTimeout))
            values = {connectTimeoutFor(evidence, link, 0), tidyTimeout(times(present, 4))};
        else if (timeoutFor(evidence, link, 0) > present)
            values = {timeoutFor(evidence, link, 0), timeoutFor(evidence, link, 1), timeoutFor(evidence, link, 2)};
        for (const Time value : values)
            remedies.push_back({{address, value}});
    }
    return remedies;
}

} // namespace

void overloaded(Evidence& evidence, Symptoms& symptoms) {
    const TrialRun& run = evidence.trials.healthy();
    for (std::size_t index = 0; index < run.services.size(); ++index)
        if (const std::string& name = evidence.graph.services[index]; evidence.system.hostOf(name) == name)
            addOverloadedPool(evidence, run, index, symptoms);
    for (const Link& link : evidence.links)
        addOverloadedCall(evidence, run, link, symptoms);
    // A pool that waits on an overloaded one fills too.
    for (Symptom& symptom : symptoms)
        if (evidence.isService(symptom.where))
            for (const Link& below : evidence.linksBelow(symptom.where))
                if (const std::string& host = evidence.system.hostOf(below.callee);
                    host != symptom.where &&
                    percentFull(run, evidence.graph.serviceIndex(host)) >=
                        std::min(90.0, percentFull(run, evidence.graph.serviceIndex(symptom.where))))
                    if (std::ranges::count(symptoms, host, &Symptom::where) > 0)
                        symptom.hasOtherCause = [] { return true; };
}

void idleRace(Evidence& evidence, Symptoms& symptoms) {
    const TrialRun& run = evidence.trials.healthy();
    for (const Link& link : evidence.links) {
        if (evidence.tally(run, link).foundClosed == 0)
            continue;
        const Link hosts = evidence.system.hostsOf(link);
        const Time keepalive = evidence.system.services.at(hosts.callee).keepalive;
        Quote quote = evidence.quote(run);
        const std::string message =
            fmt::format("{} closes idle connections after {}, before {} does. On a healthy day {} "
                        "attempts go out on one that has just been closed, and fail.",
                        hosts.callee, describeDuration(keepalive), hosts.caller,
                        quote.ofCall(link, "closed_connections", "attempts on a closed connection"));
        symptoms.push_back({problem, hosts.name(), message, quote, [hosts, keepalive] {
                                return Remedies{{{addressOf(hosts, &CallPolicy::connectionIdle),
                                                  std::max<Time>(1, roundedDuration(keepalive / 4 * 3, 2))}}};
                            }});
    }
}

void belowP99(Evidence& evidence, Symptoms& symptoms) {
    const TrialRun& run = evidence.trials.healthy();
    for (const Link& link : evidence.links) {
        const LinkTally& tally = evidence.tally(run, link);
        for (const auto& [index, cuts] : tally.cutsByTraffic) {
            const std::string& traffic = evidence.graph.traffics[index];
            if (cuts < 3 || static_cast<double>(cuts) <=
                                0.01 * std::min(static_cast<double>(tally.calls),
                                                static_cast<double>(run.traffics[index].offered()) *
                                                    crossingsPerRequest(evidence.system, traffic, {}, 1)[link]))
                continue;
            const auto [limits, cause] = cuttersOf(evidence, tally, link, traffic);
            Quote quote = evidence.quote(run);
            const std::string cut = tally.workTimeoutReplies > tally.timeouts()
                                        ? quote.ofService(link.callee, "work_timeouts", "calls cut")
                                    : tally.timeouts() < tally.count(CallEvent::NoTimeLeft)
                                        ? quote.ofCall(link, "no_time_left", "calls cut")
                                        : quote.ofCall(link, "timeouts", "calls cut");
            std::string message = fmt::format("{} cuts {} calls to {} on a healthy day", cause, cut, link.callee);
            message += run.traffics[index].percentServed() < 100 ? ", and " + quote.served(index) + "." : ".";
            std::vector<std::string> around = placesOf(evidence, evidence.linksBelow(link.callee));
            around.insert(around.end(), {link.name(), evidence.system.hostOf(link.callee)});

            if (evidence.day->isLifted && !evidence.day->run.stoppedEarly && !limits[0].is(&CallPolicy::connectTimeout))
                message += fmt::format(" With no limit, their p99 is {}.",
                                       describeDuration(evidence.day->slowestTrafficsP99(link)));
            const TrafficTally& hit = run.traffics[index];
            const bool isMadeGood =
                10 * (hit.offered() -
                      (evidence.system.policy(link).isOptional ? hit.successes() : hit.count(Outcome::Served))) <
                cuts;
            symptoms.push_back({isMadeGood ? note : problem,
                                link.name(),
                                message,
                                quote,
                                [&evidence, link, suspects = limits] { return wider(evidence, link, suspects); },
                                {},
                                causedBy(evidence, overloaded, around)});
        }
    }
}

void breakerOnNoise(Evidence& evidence, Symptoms& symptoms) {
    for (const Link& link : evidence.links) {
        const CallPolicy& policy = evidence.system.policy(link);
        if (!policy.hasBreaker())
            continue;
        const Remedy off{{addressOf(link, &CallPolicy::breakerWindow), unlimited}};
        for (const TrialRun* run :
             {&evidence.trials.healthy(), evidence.incident(), evidence.broken(link.callee, Trial::Kind::Errors)}) {
            if (!run || evidence.tally(*run, link).breakerOpenings == 0)
                continue;
            Trials without = evidence.trials.with(off);
            const TrialRun* calm = without.find(run->trial);
            const auto lesser = [](const TrialRun& each, std::size_t traffic) {
                const TrafficTally& tally = each.traffics[traffic];
                return tally.offered() - tally.count(Outcome::Served);
            };
            for (std::size_t traffic = 0; calm && traffic < run->traffics.size(); ++traffic) {
                if (lesser(*run, traffic) <= (run->trial.breaksService() ? 2 : 5) * lesser(*calm, traffic) ||
                    100 * lesser(*run, traffic) < run->traffics[traffic].offered())
                    continue;
                Quote quote = evidence.quote(*run);
                std::string message = fmt::format("{}, the breaker on {} opens {} times", quote.when(), link.callee,
                                                  quote.ofCall(link, "breaker_opens", "times that it opens"));
                message += fmt::format(" and refuses {} calls", quote.ofCall(link, "refused", "calls refused"));
                message +=
                    andTheLoss(evidence, quote) +
                    fmt::format(". Its window is {}, and without it far fewer calls fail.", policy.breakerWindow);
                symptoms.push_back({levelOfHarmIn(*run), link.name(), message, quote, [link, off] {
                                        const auto judging = [&](std::int64_t window) {
                                            return Remedy{{addressOf(link, &CallPolicy::breakerWindow), window},
                                                          {addressOf(link, &CallPolicy::breakerThreshold), 0.5}};
                                        };
                                        return Remedies{judging(20), judging(100), off};
                                    }});
            }
        }
    }
}

} // namespace lab::advice
