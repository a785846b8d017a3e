// Harm that outlasts a fault, or reaches beyond it.

#include "core/advice/rules.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

std::vector<Link> linksTowardVictims(const Evidence& evidence, const TrialRun& run) {
    std::vector<Link> links;
    for (const Incident& incident : run.incidents)
        for (const Link& link : evidence.linksAbove(incident.service))
            if (evidence.isAwaited(link) && std::ranges::count(links, link) == 0)
                links.push_back(link);
    return links;
}

/// Each shortens a wait on the broken service, and none lengthens one.
Remedy shorterWaits(const Evidence& evidence, const TrialRun& run, int generosity) {
    const bool unreachable = std::ranges::count(run.incidents, IncidentKind::Unreachable, &Incident::kind) > 0;
    const bool trickles = std::ranges::count(run.incidents, IncidentKind::Trickle, &Incident::kind) > 0;
    Remedy remedy;
    for (const Link& link : linksIntoVictims(evidence, run)) {
        const CallPolicy& policy = evidence.system.policy(link);
        const Time limit = timeoutFor(evidence, link, generosity);
        if (!evidence.isService(link.caller) || !evidence.isAwaited(link))
            continue;
        if (const Time connect = connectTimeoutFor(evidence, link, std::min(limit, policy.limit()));
            unreachable && connect < std::min(policy.connectTimeout, policy.totalTimeout))
            remedy.push_back({addressOf(link, &CallPolicy::connectTimeout), connect});
        if (trickles && limit < policy.totalTimeout)
            remedy =
                remedy + Remedy{{addressOf(link, &CallPolicy::totalTimeout), limit}} + safeguardsFor(evidence, link);
        else if (limit < policy.limit() && run.trial.kind != Trial::Kind::Unreachable)
            remedy = remedy + withLimit(evidence, link, limit);
        if (limit < longestAcquire(evidence.system, link))
            remedy = remedy + Remedy{{addressOf(evidence.system.hostsOf(link), &CallPolicy::acquireTimeout), limit}};
    }
    return remedy;
}

/// On the pool's own calls that lead to the fault, or on those that bring in only the traffic that needs it.
void addBulkheads(const Evidence& evidence, const TrialRun& run, const std::string& pool, Remedies& remedies) {
    const auto isOfPool = [&](const Link& link) { return evidence.system.hostOf(link.caller) == pool; };
    const auto isIntoPart = [&](const Link& link) {
        return link.callee != pool && evidence.system.hostOf(link.callee) == pool;
    };
    const auto isOfClient = [&](const Link& link) { return !evidence.isService(link.caller); };
    for (const auto& isChosen :
         std::initializer_list<std::function<bool(const Link&)>>{isOfPool, isIntoPart, isOfClient})
        for (const std::int64_t size : bulkheadsWithin(threadsOf(evidence.system, pool))) {
            Remedy remedy;
            for (const Link& link : linksTowardVictims(evidence, run))
                if (isChosen(link) && size < evidence.system.policy(link).bulkhead)
                    remedy.push_back({addressOf(link, &CallPolicy::bulkhead), size});
            if (!remedy.empty())
                remedies.push_back(remedy);
        }
}

Remedies waysToContain(const Evidence& evidence, const TrialRun& run, const std::string& pool) {
    Remedies remedies{shorterWaits(evidence, run, 0), shorterWaits(evidence, run, 1)};
    for (const int generosity : {0, 1, 2}) {
        Remedy stops;
        for (const Incident& incident : run.incidents)
            if (!incident.service.empty() &&
                (incident.service == pool || evidence.system.hostOf(incident.service) != incident.service))
                stops = stops + workTimeoutOn(evidence, incident.service, generosity);
        remedies.push_back(stops);
    }
    Remedy breakers;
    for (const Link& link : linksIntoVictims(evidence, run))
        if (!evidence.system.policy(link).hasBreaker() && evidence.isAwaited(link))
            breakers = breakers + breakerOn(link) + safeguardsFor(evidence, link);
    for (const Link& link : linksIntoVictims(evidence, run))
        for (const std::int64_t size : bulkheadsWithin(sharedConnectionsOf(evidence.system, link)))
            if (size < evidence.system.policy(link).bulkhead)
                remedies.push_back({{addressOf(link, &CallPolicy::bulkhead), size}});
    if (!pool.empty())
        addBulkheads(evidence, run, pool, remedies);
    for (const Incident& incident : run.incidents)
        if (const std::string& host = evidence.system.hostOf(incident.service);
            host != incident.service && host != pool)
            addBulkheads(evidence, run, host, remedies);
    const auto afterOwnBulkheads = remedies.begin() + std::min<std::ptrdiff_t>(9, std::ssize(remedies));
    remedies.insert(afterOwnBulkheads, {breakers, shorterWaits(evidence, run, 1) + breakers,
                                        enforcedAlong(evidence, linksTowardVictims(evidence, run))});
    // A pool that is no caller of the broken service has taken over its work, and may simply be too small for that.
    if (const std::vector<Link> way = linksTowardVictims(evidence, run);
        !pool.empty() && !run.strikes(pool) && std::ranges::none_of(way, [&](const Link& link) {
            return evidence.system.hostOf(link.caller) == pool || evidence.system.hostOf(link.callee) == pool;
        }))
        for (const std::int64_t factor : {16, 8, 4, 2})
            remedies.insert(
                remedies.begin(),
                {{addressOf(&Service::threads, pool),
                  std::min<std::int64_t>(1'000'000, times(evidence.system.services.at(pool).threads, factor))}});
    return remedies;
}

bool isPressureExplained(Evidence& evidence, const TrialRun& run, const std::string& pool) {
    const std::vector<std::string> causes = placesOf(evidence, linksIntoVictims(evidence, run));
    Symptoms lacking;
    noConnectTimeout(evidence, run, lacking);
    // What a hang does already, another fault need not tell again.
    const TrialRun* hang = run.trial.kind > Trial::Kind::Hang ? evidence.broken(run.trial.service) : nullptr;
    return !lacking.empty() || hasProblem(evidence, overloaded, {pool}) || (hang && evidence.spreadIn(*hang)) ||
           std::ranges::any_of(std::array{missingTimeout, excessive, unboundedWait, leakedSlots, abandonedWork},
                               [&](auto rule) { return hasProblem(evidence, rule, causes); });
}

Remedies waysToStopWork(const Evidence& evidence, const std::string& host) {
    Remedy statementTimeouts;
    Remedy deadlines = enforcedAt(evidence, host);
    for (const Link& link : evidence.linksInto(host))
        if (const Time limit = evidence.system.policy(link).limit(); limit != never) {
            deadlines.push_back({addressOf(link, &CallPolicy::totalTimeout), limit});
            const Address address = addressOf(&Service::workTimeout, link.callee);
            if (const auto set = std::ranges::find(statementTimeouts, address, &Override::address);
                set == statementTimeouts.end() || std::get<Time>(set->value) < limit)
                statementTimeouts = statementTimeouts + Remedy{{address, limit}};
        }
    return {statementTimeouts, deadlines, {{addressOf(&Service::cancels, host), true}}};
}

} // namespace

void leakedSlots(Evidence& evidence, Symptoms& symptoms) {
    for (const auto& [name, incident] : evidence.system.incidents) {
        if (incident.kind != IncidentKind::Leak || evidence.system.host(incident.service).leakTimeout != never)
            continue;
        const std::string& host = evidence.system.hostOf(incident.service);
        Time longestUse = second;
        for (const Link& link : evidence.linksInto(host))
            longestUse = std::max(longestUse, timeoutFor(evidence, link, 1));
        const Remedy reclaim{{addressOf(&Service::leakTimeout, host), longestUse}};
        if (evidence.gainOf(reclaim) < 1)
            continue;
        Quote quote = evidence.quote(evidence.asWritten());
        std::string message = fmt::format("Nothing takes a leaked slot back. {}, {}", quote.when(),
                                          quote.full(evidence.graph.serviceIndex(host)));
        message += andTheLoss(evidence, quote) + ".";
        symptoms.push_back({problem, host, message, quote, [reclaim] { return Remedies{reclaim}; }});
    }
}

void abandonedWork(Evidence& evidence, Symptoms& symptoms) {
    const TrialRun* run = evidence.incident();
    for (std::size_t index = 0; run && index < run->services.size(); ++index) {
        const std::string& host = evidence.graph.services[index];
        if (percentFull(*run, index) < 1 ||
            evidence.sumAt(*run, host, &ServiceTally::wastedTime) < run->services[index].busyTime / 4)
            continue;
        // Where the time goes on waiting for a call, the mend is on that call.
        const bool waitsOnVictim =
            std::ranges::any_of(evidence.linksBelow(host), [&](const Link& link) { return run->strikes(link.callee); });
        if (waitsOnVictim || evidence.gainOf({{addressOf(&Service::cancels, host), true}}) < 1)
            continue;
        const std::string worst = std::ranges::max(evidence.linksInto(host), {}, [&](const Link& link) {
                                      return evidence.tally(*run, link.callee).wastedTime;
                                  }).callee;
        Quote quote = evidence.quote(*run);
        std::string message =
            fmt::format("{}, {} works on for {} thread-seconds after its callers have left. ", quote.when(), worst,
                        quote.ofService(worst, "wasted", "thread-seconds wasted at " + worst));
        message += "So " + quote.full(index);
        message += andTheLoss(evidence, quote) + ".";
        symptoms.push_back(
            {problem, host, message, quote, [&evidence, host] { return waysToStopWork(evidence, host); }});
    }
}

void orphanWrites(Evidence& evidence, const TrialRun& run, Symptoms& symptoms) {
    for (const std::string& writer : evidence.graph.services) {
        const ServiceTally& tally = evidence.tally(run, writer);
        if (tally.orphanWrites < 3 || 200 * tally.orphanWrites < tally.writes)
            continue;
        const std::vector<Link> calls = evidence.linksInto(writer);
        if (std::ranges::none_of(calls, [&](const Link& link) { return evidence.isAwaited(link); }))
            continue;
        // Either the way to the write is slow and somebody gives up, or it succeeds and something after it fails.
        const bool isGivenUp =
            run.strikes(evidence.system.hostOf(writer)) ||
            std::ranges::any_of(evidence.linksAbove(writer), [&](const Link& link) {
                const LinkTally& call = evidence.tally(run, link);
                return run.strikes(link.callee) || (link.callee == writer && 2 * call.timeouts() > tally.orphanWrites);
            });
        Quote quote = evidence.quote(run);
        const std::string message =
            fmt::format("{}, {} requests are written at {} and yet fail{}.", quote.when(),
                        quote.ofService(writer, "orphan_writes", "writes for failed requests"), writer,
                        run.strikes(writer) ? ": the caller gives up on a write that goes through" : "");
        symptoms.push_back(
            {isGivenUp ? levelOfHarmIn(run) : note, writer, message, quote,
             [&evidence, &run, calls, writer, isGivenUp] {
                 Remedies remedies(4);
                 for (const Link& link : isGivenUp ? calls : linksIntoVictims(evidence, run)) {
                     const Time present = evidence.system.policy(link).limit();
                     remedies[0] = remedies[0] + safeguardsFor(evidence, link);
                     remedies[1] = remedies[1] +
                                   withLimit(evidence, link, std::min(present, timeoutFor(evidence, link, 1))) +
                                   safeguardsFor(evidence, link);
                     remedies[2] = remedies[2] + safeguardsFor(evidence, link) +
                                   enforcedAlong(evidence, evidence.linksAbove(link.caller));
                     if (run.trial.kind == Trial::Kind::Errors && evidence.system.policy(link).retries < 6)
                         remedies[3] =
                             remedies[3] + retriesOn(evidence, link, evidence.system.policy(link).retries == 0 ? 4 : 6);
                 }
                 return remedies;
             },
             isGivenUp ? "" : "If calls come after the write, put them before it, or make them optional or deferred.",
             causedBy(evidence, missingTimeout, placesOf(evidence, calls))});
    }
}

void poolPressure(Evidence& evidence, const TrialRun& run, Symptoms& symptoms) {
    const Spread spread = evidence.spreadIn(run);
    const std::string pool = spread.pool ? evidence.graph.services[*spread.pool] : "";
    // A pool of jobs that fills holds up no request.
    if (!spread.bystander && (!spread.pool || std::ranges::none_of(evidence.linksInto(pool), [&](const Link& link) {
            return evidence.isAwaited(link);
        })))
        return;
    const std::vector<Link> calls = linksIntoVictims(evidence, run);
    const auto starved = std::ranges::find_if(
        calls, [&](const Link& link) { return evidence.tally(run, link).mostAwaitingConnection > 0; });
    Quote quote = evidence.quote(run);
    std::string where = pool;
    std::string message = quote.when();
    if (spread.pool) {
        message += ", " + quote.full(*spread.pool);
    } else if (starved != calls.end()) {
        const Link hosts = evidence.system.hostsOf(*starved);
        where = hosts.name();
        message += fmt::format(", {} runs out of connections to {}", hosts.caller, hosts.callee);
    } else {
        where = evidence.graph.traffics[spread.bystander.value_or(0)];
        message += ", the harm spreads";
    }
    message += andTheLoss(evidence, quote) + ".";
    if (run.trial.kind == Trial::Kind::Unreachable && calls.size() == 1 &&
        evidence.tally(run, calls[0]).count(Ending::ConnectTimeout) > 0)
        message += fmt::format(" Calls wait out a connect timeout of {}.",
                               describeDuration(evidence.system.policy(calls[0]).connectTimeout));
    symptoms.push_back({levelOfHarmIn(run), where, message, quote,
                        [&evidence, &run, pool] { return waysToContain(evidence, run, pool); },
                        spread.bystander ? "Give that traffic a pool of its own, or defer the call."
                                         : "Give the pool more threads, or defer the call.",
                        [&evidence, &run, pool] { return isPressureExplained(evidence, run, pool); }});
}

} // namespace lab::advice
