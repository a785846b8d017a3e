#include "core/analysis/effect.h"
#include "core/analysis/replay/replay.h"
#include "core/analysis/replay/story.h"
#include "core/analysis/replay/time_series.h"
#include "tests/support/random_scenario.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

#include <numeric>

using namespace lab;
using namespace lab::test;

class ReplayTest : public QObject {
    Q_OBJECT

    static Replay replayOf(const Worlds& worlds, Side side) { return {worlds.scenario.world(side), worlds.graph, {}}; }

    static RequestTrace requestOf(const TracedRun& run, std::size_t request) {
        RequestFinder finder({run.trace.requests[request].key});
        run.trace.tell(finder);
        return finder.found.value();
    }

    static std::string story(const Worlds& worlds, const TracedRun& run, std::size_t request, bool callerOnly = false) {
        return storyOf(requestOf(run, request), worlds.graph, callerOnly);
    }

private slots:
    void replicasAreNamedAndOneThatIsMissingIsPointedOut() {
        const ScenarioFile file = twoTiers(R"(service.db.replicas = 3
incident.x = { service = "db", kind = "slow", latency = "2s", replica = 2 })");
        const Worlds run(file);
        const Replay replay = replayOf(run, Side::Before);
        const RequestTrace slowest = replay.find({replay.slowestRequest(std::nullopt)}).value();
        QCOMPARE(waterfallOf(slowest, file.scenario.world(Side::Before), run.graph, false).rows.at(1).label, "db #2");
        const Address replica = addressOf(&Incident::replica, "x");
        System system = file.scenario.system;
        QCOMPARE(whyInert(system, replica), "");
        system.incidents.at("x").replica = 4;
        QCOMPARE(whyInert(system, replica), "It hits nothing: db has only 3.");
    }

    void tellsWhatEachTimeoutHid() {
        const Worlds run(builtIn("unknown-outcome"));
        const std::string gaveUp = "orders gave up on payments at 650 ms";
        QCOMPARE(story(run, run.afterRun, 0), gaveUp + " (total timeout); payments never got the request.");
        QCOMPARE(story(run, run.afterRun, 1), gaveUp + " (total timeout); payments committed its write at 1500 ms.");
        LAB_CONTAINS(story(run, run.afterRun, 2), "its reply was lost");
        LAB_CONTAINS(story(run, run.beforeRun, 2), "orders waits for payments for ever");
        for (const std::size_t request : {0U, 1U, 2U})
            QCOMPARE(story(run, run.afterRun, request, true), gaveUp + ".");
    }

    void everyRequestHasAStoryThatNamesItsCause() {
        QVERIFY(holdsFor(150, [] {
            const Worlds run(randomScenario());
            for (std::size_t request = 0; request < run.afterRun.trace.requests.size(); request += 3) {
                const std::string sentence = story(run, run.afterRun, request);
                RC_LOG() << sentence << '\n';
                RC_ASSERT(sentence.find("ended as") == std::string::npos &&
                          sentence.find(" none") == std::string::npos);
            }
        }));
    }

    void hatchesTheWorkAfterTheCallerLeft() {
        const Worlds run(twoTiers("", {"call.api.db.read_timeout=30ms"}));
        const RequestTrace request = requestOf(run.afterRun, 1);
        const Waterfall::Row db = waterfallOf(request, run.scenario.world(Side::After), run.graph, false).rows.at(1);
        QVERIFY(!db.bars.at(0).wasted && db.bars.at(1).wasted);
        QCOMPARE(db.bars[1].from, 30 * millisecond);
        QCOMPARE(db.bars[1].until, 100 * millisecond);
        QCOMPARE(db.flags.at(0).text, "read timeout");
    }

    void withNoFailureTheRecentRateIsExactlyAHundred() {
        const Worlds run(builtIn("mercado"));
        const Focus focus = naturalFocus(&run.beforeRun, run.scenario, run.graph);
        for (const Time horizon : {5500 * millisecond, 7 * second, 9300 * millisecond}) {
            const TimeSeries series = *replayOf(run, Side::After).series(focus, horizon);
            for (Time now = second; now < 5 * second; now += 50 * millisecond) {
                QVERIFY(Recent(series, now).successRate() == 100.0);
            }
        }
    }

    void aRunTooLargeToKeepShowsTheSameAsOneKeptWhole() {
        QVERIFY(holdsFor(100, [] {
            const Worlds run(randomScenario());
            const Time horizon = run.scenario.system.duration;
            const Replay whole = replayOf(run, Side::After);
            const Replay large(whole.world(), run.graph, {.horizon = horizon, .mostAttemptsKept = 30});
            for (Time time = 0; time < 2 * horizon; time += horizon / 7) {
                const Snapshot frame = large.at(time);
                const Snapshot truth = whole.at(frame.time);
                RC_ASSERT(frame.time <= time && frame.inFlight == truth.inFlight && frame.breakers == truth.breakers);
                for (std::size_t service = 0; service < truth.pools.size(); ++service) {
                    const PoolSnapshot& pool = frame.pools[service];
                    RC_ASSERT(pool.busy == truth.pools[service].busy && pool.waiting == truth.pools[service].waiting);
                    RC_ASSERT(std::ssize(pool.running) >= std::min<std::int64_t>(pool.busy, 512));
                }
            }
            RC_ASSERT(large.slowestRequest({}) == whole.slowestRequest({}));
            const Focus other{run.graph.services.size() - 1, run.graph.traffics.size() - 1};
            const auto series = large.series(other, horizon);
            RC_ASSERT(series->outcomeRates == whole.series(other, horizon)->outcomeRates);
            for (std::size_t dot = 0; dot < series->dots.size(); dot += 25) {
                const RequestTrace found = large.find({series->dots[dot].key}).value();
                const RequestTrace kept = whole.find({series->dots[dot].key}).value();
                RC_ASSERT(storyOf(found, run.graph, false) == storyOf(kept, run.graph, false));
                RC_ASSERT(found.spans.size() == kept.spans.size() && found.earlier == kept.earlier &&
                          found.later == kept.later);
            }
        }));
    }

    void aLongRunIsChartedToItsEndInBoundedMemory() {
        const ScenarioFile file = twoTiers(R"(service.api.threads = 100
service.api.queue = 2000
incident.x = { service = "db", kind = "slow", latency = "1s", from = "6min" })",
                                           {"duration=10min", "traffic.users.every=250us", "service.db.latency=10ms"});
        const Graph graph(file.scenario);
        const Replay replay(file.scenario.world(Side::Before), graph,
                            {.horizon = 10 * minute, .mostAttemptsKept = 200'000});
        QVERIFY(replay.attemptsKept() <= 100'000);
        QCOMPARE(replay.at(5 * minute).pools[0].busy, 40);
        QCOMPARE(replay.at(9 * minute).pools[0].waiting, 2000);
        const auto series = replay.series({}, 10 * minute);
        LAB_BETWEEN(series->rollingP99[50], 9.95, 10.05);
        LAB_BETWEEN(Recent(*series, 9 * minute).successRate().value(), 2.49, 2.51);
        const Dot late = std::ranges::max(series->dots, {}, &Dot::time);
        QVERIFY(late.time > 590);
        QCOMPARE(replay.find({late.key}).value().request.outcome, late.outcome);
    }

    void theChartsAgreeWithTheTable() {
        const Worlds run(builtIn("mercado"));
        const Focus focus = naturalFocus(&run.beforeRun, run.scenario, run.graph);
        QCOMPARE(run.graph.services[focus.service] + run.graph.traffics[focus.traffic], "ordersbrowse");
        const TimeSeries series = *replayOf(run, Side::Before).series(focus, run.scenario.system.duration);
        double busy = 0;
        for (const Curve& curve : series.threadsByTraffic)
            busy += std::reduce(curve.begin(), curve.end()) / TimeSeries::slices;
        LAB_BETWEEN(busy - run.before("orders", "busy_avg"), -1e-6, 1e-6);
        // While nothing succeeds the line has a gap. It never drops to zero.
        QVERIFY(std::isnan(series.rollingP99[60]));
        QCOMPARE(std::ranges::count(series.rollingP99, 0.0), 0);
        const PoolSnapshot pool = replayOf(run, Side::Before).at(2 * second).pools[focus.service];
        QCOMPARE(pool.queued.size(), 8U);
        QCOMPARE(std::ranges::count_if(
                     pool.running,
                     [&](const Occupant& each) { return each.waitsOn(run.graph.linkIndex({"orders", "shipping"})); }),
                 8);
    }
};

LAB_SUITE(ReplayTest);
#include "replay_test.moc"
