#include "core/analysis/effect.h"
#include "core/analysis/replay/snapshot.h"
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

    static std::string story(const Worlds& worlds, const Run& run, std::size_t request, bool callerOnly = false) {
        return storyOf(findRequest(run.trace, run.trace.requests[request].key).value_or(RequestTrace()), worlds.graph,
                       callerOnly);
    }

private slots:
    void replicasAreNamedAndOneThatIsMissingIsPointedOut() {
        const ScenarioFile file = twoTiers(R"(service.db.replicas = 3
incident.x = { service = "db", kind = "slow", latency = "2s", replica = 2 })");
        const Worlds run(file);
        const Trace& trace = run.beforeRun.trace;
        const RequestTrace slowest = findRequest(trace, slowestRequest(trace, std::nullopt).value()).value();
        QCOMPARE(waterfallOf(slowest, file.scenario.world(Side::Before), run.graph, false).rows.at(1).label, "db #2");
        const Address replica = addressOf(Section::Incident, "replica", "x");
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
        const RequestTrace request =
            findRequest(run.afterRun.trace, run.afterRun.trace.requests[1].key).value_or(RequestTrace());
        const Waterfall::Row db = waterfallOf(request, run.scenario.world(Side::After), run.graph, false).rows.at(1);
        QVERIFY(!db.bars.at(0).wasted && db.bars.at(1).wasted);
        QCOMPARE(db.bars[1].from, 30 * millisecond);
        QCOMPARE(db.bars[1].until, 100 * millisecond);
        QCOMPARE(db.flags.at(0).text, "read timeout");
    }

    void withNoFailureTheRecentRateIsExactlyAHundred() {
        const Worlds run(builtIn("mercado"));
        const Focus focus = naturalFocus(run.beforeRun, run.scenario, run.graph);
        for (const Time horizon : {5500 * millisecond, 7 * second, 9300 * millisecond}) {
            const TimeSeries series =
                timeSeriesOf(run.afterRun, run.scenario.world(Side::After), run.graph, focus, horizon);
            for (Time now = second; now < 5 * second; now += 50 * millisecond) {
                const auto [rate, degraded, period] = recentSuccessOf(series, now);
                QVERIFY(rate == 100.0);
            }
        }
    }

    void theChartsAgreeWithTheTable() {
        const Worlds run(builtIn("mercado"));
        const Focus focus = naturalFocus(run.beforeRun, run.scenario, run.graph);
        QCOMPARE(run.graph.services[focus.service] + run.graph.traffics[focus.traffic], "ordersbrowse");
        const TimeSeries series = timeSeriesOf(run.beforeRun, run.scenario.world(Side::Before), run.graph, focus,
                                               run.scenario.system.duration);
        double busy = 0;
        for (const Curve& curve : series.threadsByTraffic)
            busy += std::reduce(curve.begin(), curve.end()) / TimeSeries::fineSlices;
        LAB_BETWEEN(busy - run.before("orders", "busy_avg"), -1e-6, 1e-6);
        // While nothing succeeds the line has a gap. It never drops to zero.
        QVERIFY(std::isnan(series.rollingP99[60]));
        QCOMPARE(std::ranges::count(series.rollingP99, 0.0), 0);
        const PoolSnapshot pool =
            TraceIndex(run.beforeRun.trace).at(run.beforeRun.trace, run.graph, 2 * second).pools[focus.service];
        QCOMPARE(pool.queued.size(), 8U);
        QCOMPARE(std::ranges::count(pool.running, std::optional(run.graph.linkIndex({"orders", "shipping"})),
                                    &Occupant::waitsOn),
                 8);
    }
};

LAB_SUITE(ReplayTest);
#include "replay_test.moc"
