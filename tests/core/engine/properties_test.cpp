#include "core/analysis/worst_case.h"
#include "core/scenario/edits.h"
#include "core/scenario/path.h"
#include "core/scenario/structure_edits.h"
#include "tests/support/random_scenario.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class PropertiesTest : public QObject {
    Q_OBJECT

    static bool sameFigures(const Worlds& worlds, const Run& one, const Run& other) {
        return std::ranges::all_of(probesOf(worlds.scenario, worlds.graph, true),
                                   [&](const Probe& probe) { return probe.read(one) == probe.read(other); });
    }

    /// The most intervals that overlap, where one that ends at an instant makes room for one that starts then.
    static int mostAtOnce(const std::vector<std::pair<Time, Time>>& intervals) {
        std::map<Time, int> steps;
        for (const auto& [from, until] : intervals) {
            ++steps[from];
            --steps[until];
        }
        int level = 0;
        int most = 0;
        for (const auto& [time, step] : steps)
            most = std::max(most, level += step);
        return most;
    }

    static void forRandomRuns(Allowed allowed, const std::function<void(const Worlds&, const System&)>& check) {
        QVERIFY(holdsFor(250, [&] {
            const Worlds worlds(randomScenario(allowed));
            check(worlds, worlds.scenario.world(Side::After).system);
        }));
    }

private slots:
    void everyRequestHasOneOutcomeAndTheTraceAgrees() {
        forRandomRuns({}, [](const Worlds& worlds, const System&) {
            const TracedRun& run = worlds.afterRun;
            for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic)
                for (const Outcome outcome : allOutcomes)
                    RC_ASSERT(run.traffics[traffic].count(outcome) ==
                              std::ranges::count_if(run.trace.requests, [&](const RequestRecord& request) {
                                  return request.traffic == traffic && request.outcome == outcome;
                              }));
            for (std::size_t link = 0; link < run.links.size(); ++link) {
                const std::string name = worlds.graph.links[link].name();
                RC_ASSERT(run.links[link].handshakes == std::ranges::count_if(run.trace.spans, [&](const Span& span) {
                              return span.link == link && span.acquired != never && !span.reused;
                          }));
                const auto timedOut = std::ranges::count_if(
                    run.trace.spans, [&](const Span& span) { return span.link == link && isTimeout(span.ending); });
                RC_ASSERT(worlds.after(name, "never_started") + worlds.after(name, "still_running") +
                              worlds.after(name, "completed") ==
                          static_cast<double>(timedOut));
            }
            for (std::size_t service = 0; service < run.services.size(); ++service)
                RC_ASSERT(run.services[service].requests ==
                          std::ranges::count_if(run.trace.spans, [&](const Span& span) {
                              return span.service == service && span.arrived != never;
                          }));
            RC_ASSERT(sameFigures(worlds, run, simulate(worlds.scenario.world(Side::After), worlds.graph)));
        });
    }

    void poolsAndBulkheadsAreNeverExceeded() {
        forRandomRuns({.changes = false}, [](const Worlds& worlds, const System& after) {
            std::map<std::pair<std::size_t, int>, std::vector<std::pair<Time, Time>>> held;
            std::map<std::size_t, std::vector<std::pair<Time, Time>>> inFlight;
            for (const Span& span : worlds.afterRun.trace.spans) {
                if (span.started != never)
                    held[{span.host, span.replica}].emplace_back(span.started, span.released);
                inFlight[span.link].emplace_back(span.sent, span.left);
            }
            for (const auto& [pool, intervals] : held)
                RC_ASSERT(mostAtOnce(intervals) <= after.services.at(worlds.graph.services[pool.first]).threads);
            for (const auto& [link, intervals] : inFlight)
                RC_ASSERT(mostAtOnce(intervals) <= after.policy(worlds.graph.links[link]).bulkhead);
        });
    }

    void connectionsInUseNeverExceedThePool() {
        int waits = 0;
        forRandomRuns({.changes = false}, [&](const Worlds& worlds, const System& after) {
            const auto& spans = worlds.afterRun.trace.spans;
            std::map<std::tuple<Link, int, int>, std::vector<std::pair<Time, Time>>> inUse;
            for (const Span& span : spans) {
                const int callerReplica =
                    span.parent == untraced ? 0 : spans[static_cast<std::size_t>(span.parent)].replica;
                waits += span.acquired > span.sent ? 1 : 0;
                if (span.acquired != never)
                    inUse[{after.hostsOf(worlds.graph.links[span.link]), callerReplica, span.replica}].emplace_back(
                        span.acquired, span.left);
            }
            for (const auto& [pool, intervals] : inUse)
                RC_ASSERT(mostAtOnce(intervals) <= after.policy(std::get<Link>(pool)).connections);
        });
        QVERIFY(waits > 1000);
    }

    void aServiceThatCancelsWastesNothing() {
        std::int64_t cancelled = 0;
        QVERIFY(holdsFor(250, [&] {
            ScenarioFile file = randomScenario();
            for (const std::string& name : namesIn(file.scenario.system.services))
                file = withSettingFrom(file, 0, addressOf(&Service::cancels, file.scenario.system.hostOf(name)), true);
            const Worlds worlds(file);
            for (const ServiceTally& service : worlds.afterRun.services) {
                RC_ASSERT(service.wastedTime == 0);
                cancelled += service.cancelled;
            }
            for (const Span& span : worlds.afterRun.trace.spans)
                RC_ASSERT(span.committed == never || span.committed <= span.left);
        }));
        QVERIFY(cancelled > 1000);
    }

    void aPartAloneOnItsHostBehavesAsAPlainService() {
        QVERIFY(holdsFor(250, [] {
            const Scenario plain = randomScenario({false, false}).scenario;
            const std::string name = plain.system.hostOf(oneOf(plain.system.services).first);
            RC_PRE(Graph(plain).hostsOfParts.empty());
            Scenario split = plain;
            System& system = split.system;
            // It sorts last, so the others keep their numbers.
            system.services["zone"] = {};
            for (const Setting& setting : settings())
                if (setting.section() == Section::Service && !setting.has(Trait::OfPart)) {
                    assign(system, {&setting, "zone"}, valueAt(system, {&setting, name}));
                    assign(system, {&setting, name}, defaultOf(setting));
                }
            system.services.at(name).partOf = "zone";
            for (const auto& [link, policy] : plain.system.calls)
                for (const Setting& setting : settings())
                    if (setting.has(Trait::BetweenHosts))
                        assign(system, callAddress(system, link, setting),
                               valueAt(plain.system, {&setting, link.caller, link.callee}));
            const Graph graph(plain);
            const Run whole = simulate({plain.system}, graph);
            const Run parted = simulate({system}, Graph(split));
            for (const Probe& probe : probesOf(plain, graph, true)) {
                const bool isHosts = probe.subject == name && probe.metric->isAboutThreads();
                RC_ASSERT(probe.read(whole) ==
                          probe.metric->read(parted, isHosts ? graph.services.size() : probe.index));
            }
        }));
    }

    void breakersThatNeverOpenChangeNothing() {
        QVERIFY(holdsFor(100, [] {
            ScenarioFile file = randomScenario({false, false});
            for (const Link& link : Graph(file.scenario).links)
                if (file.scenario.system.policy(link).hasBreaker())
                    file =
                        withDesign(withDesign(file, addressOf(link, &CallPolicy::breakerWindow), std::int64_t{100'000}),
                                   addressOf(link, &CallPolicy::breakerPerReplica), false);
            for (const Link& link : Graph(file.scenario).links)
                if (file.scenario.system.policy(link).hasBreaker())
                    file = withSetting(file, addressOf(link, &CallPolicy::breakerPerReplica), true);
            const Worlds worlds(file);
            RC_ASSERT(sameFigures(worlds, worlds.beforeRun, worlds.afterRun));
        }));
    }

    void withNothingSetAfterEqualsBefore() {
        forRandomRuns({false, false}, [](const Worlds& worlds, const System&) {
            RC_ASSERT(sameFigures(worlds, worlds.beforeRun, worlds.afterRun));
        });
    }

    void aChangeAltersNothingBeforeItsTime() {
        QVERIFY(holdsFor(250, [] {
            const ScenarioFile file = randomScenario();
            const Time at = pick(1, 15) * (100 * millisecond);
            const auto [address, value] = randomDefence(file.scenario);
            const auto past = [&](const Worlds& worlds) {
                std::vector<std::array<Time, 5>> seen;
                for (const Span& span : worlds.afterRun.trace.spans)
                    if (span.sent < at)
                        seen.push_back({span.sent, std::min(span.arrived, at), std::min(span.started, at),
                                        std::min(span.finished, at), std::min(span.left, at)});
                return seen;
            };
            RC_ASSERT(past(Worlds(file)) == past(Worlds(withSettingFrom(file, at, address, value))));
        }));
    }

    void underEnforceNoReplyIsLate() {
        forRandomRuns({.changes = false}, [](const Worlds& worlds, const System& after) {
            for (const Span& span : worlds.afterRun.trace.spans)
                if (after.host(worlds.graph.services[span.service]).budget == Budget::Enforce && span.arrived != never)
                    RC_ASSERT(span.finished <= std::max(span.deadline, span.arrived));
        });
    }

    void noRunExceedsTheTrueBound() {
        int bounded = 0;
        forRandomRuns({.changes = false}, [&](const Worlds& worlds, const System& after) {
            const Trace& trace = worlds.afterRun.trace;
            for (std::size_t traffic = 0; traffic < worlds.graph.traffics.size(); ++traffic) {
                const Time bound = budgetOf(after, worlds.graph.traffics[traffic], nullptr).bound;
                bounded += bound == never ? 0 : 1;
                for (const RequestRecord& request : trace.requests)
                    if (request.traffic == traffic)
                        RC_ASSERT(request.answered <= plus(request.arrived, bound));
                for (const Span& span : trace.spans)
                    if (span.parent == untraced && !span.standsIn && span.arrived != never && span.traffic == traffic)
                        RC_ASSERT(span.finished <= plus(span.arrived, bound));
            }
        });
        QVERIFY(bounded > 100);
    }

    void keysLeaveNoDuplicateWrite() {
        QVERIFY(holdsFor(200, [] {
            ScenarioFile file = randomScenario({.changes = false});
            for (const Link& link : Graph(file.scenario).links)
                file = withSettings(file, {{addressOf(link, &CallPolicy::idempotencyKey), true},
                                           {addressOf(link, &CallPolicy::retries), std::int64_t{1}}});
            for (const ServiceTally& service : Worlds(file).afterRun.services)
                RC_ASSERT(service.duplicateWrites == 0);
        }));
    }

    void attemptsStayWithinTheRetriesAndTheBudget() {
        forRandomRuns({.changes = false}, [](const Worlds& worlds, const System& after) {
            for (std::size_t link = 0; link < worlds.graph.links.size(); ++link) {
                const CallPolicy& policy = after.policy(worlds.graph.links[link]);
                const LinkTally& tally = worlds.afterRun.links[link];
                RC_ASSERT(tally.attempts - tally.hedges <= tally.calls * (policy.retries + 1));
                RC_ASSERT(tally.hedges <= tally.attempts - tally.hedges);
                const auto successes = std::ranges::count_if(worlds.afterRun.trace.spans, [&](const Span& span) {
                    return span.link == link && span.ending == Ending::Reply && succeeded(span.outcome);
                });
                RC_ASSERT(static_cast<double>(tally.retries) <=
                          static_cast<double>(policy.retryTokens) +
                              policy.retryRefill * static_cast<double>(successes) + 1e-6);
            }
        });
    }

    void aDefenceThatIsOffChangesNothing() {
        QVERIFY(holdsFor(200, [] {
            const ScenarioFile file = randomScenario({false, false});
            std::vector<Override> idle;
            for (const Link& link : Graph(file.scenario).links) {
                const CallPolicy& policy = file.scenario.system.policy(link);
                if (policy.retries == 0)
                    idle.insert(idle.end(), {{addressOf(link, &CallPolicy::backoff), second},
                                             {addressOf(link, &CallPolicy::retryTokens), std::int64_t{1}}});
                if (!policy.hasBreaker())
                    idle.push_back({addressOf(link, &CallPolicy::breakerThreshold), 0.01});
                if (!policy.hasCache())
                    idle.push_back({addressOf(link, &CallPolicy::cacheServeStale), true});
            }
            const Worlds worlds(withSettings(file, idle));
            RC_ASSERT(sameFigures(worlds, worlds.beforeRun, worlds.afterRun));
        }));
    }
};

LAB_SUITE(PropertiesTest);
#include "properties_test.moc"
