#include "core/analysis/sweep.h"
#include "core/scenario/edits.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class SweepTest : public QObject {
    Q_OBJECT

    static Sweep shippingSweep(const std::vector<Value>& timeouts, int seeds) {
        const Scenario scenario = builtIn("mercado").scenario;
        return {scenario,
                {{addressOf({"orders", "shipping"}, &CallPolicy::readTimeout), timeouts}},
                {probeOf(Graph(scenario), "browse", "success_rate")},
                seeds};
    }

private slots:
    void showsWhereContagionBegins() {
        const std::vector<SweepPoint> points =
            runSweep(shippingSweep({300 * millisecond, 800 * millisecond, second, 1500 * millisecond}, 10), {});
        QCOMPARE(points[0][0].mean, 100);
        QCOMPARE(points[1][0].mean, 100);
        LAB_BETWEEN(points[2][0].mean.value_or(0), 82, 93);
        LAB_BETWEEN(points[3][0].mean.value_or(0), 62, 68);
    }

    void isTheSameForAnyJobsAndFillsCoarseFirst() {
        Sweep sweep = shippingSweep({}, 3);
        sweep.axes[0] = axisOf(sweep.scenario, sweep.axes[0].address, 1e8, 1.6e9, 5, true);
        QCOMPARE(sweep.axes[0].values[2], Value(400 * millisecond));
        std::vector<std::size_t> order;
        const auto alone = runSweep(sweep, {1}, [&](std::size_t point, const SweepPoint&) { order.push_back(point); });
        QCOMPARE(order, (std::vector<std::size_t>{0, 4, 2, 1, 3}));
        QCOMPARE(runSweep(sweep, {7}), alone);
    }

    void theCheapestRunHasWhatItsProbeReads() {
        const Worlds full(builtIn("mercado"));
        for (const Probe& probe : probesOf(full.scenario, full.graph, true)) {
            const Run run = simulate(full.scenario.world(Side::After), full.graph, optionsFor({&probe, 1}, {}));
            QCOMPARE(probe.read(run), probe.read(full.afterRun));
        }
    }

    void stopsWhenCancelled() {
        Supervisor cancelled;
        cancelled.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, runSweep(shippingSweep({second}, 5), {0, &cancelled}));
    }

    void theIntervalIsStudentsT() {
        // Five values with a standard error of 0.7071, and t(4) at 97.5 % is 2.7764.
        const Estimate estimate = estimateOf({1, 2, 3, 4, 5, std::nullopt});
        QCOMPARE(estimate.mean, 3);
        LAB_BETWEEN(estimate.high.value_or(0), 4.963, 4.964);
        QVERIFY(!estimateOf({1}).low);
    }

    void noIntervalLeavesWhatIsPossible() {
        const ScenarioFile file = twoTiers(R"(incident.x = { service = "db", kind = "errors", share = 0.3 })",
                                           {"duration=1s", "call.api.db.retries=20"});
        const Worlds run(file);
        const Sweep sweep{
            .scenario = withAfterReset(file).scenario, .probes = probesOf(run.scenario, run.graph, false), .seeds = 4};
        const SweepPoint point = runSweep(sweep, {}).at(0);
        LAB_BETWEEN(point[0].mean.value(), 1, 99);
        QCOMPARE(point[0].high, 100);
        for (const Estimate& estimate : point)
            QVERIFY(estimate.low.value_or(0) >= 0);
        Comparison table = compare(run.scenario, run.graph, &run.beforeRun, &run.afterRun, {});
        addLuck(table, run.scenario, {}, 4, {});
        QCOMPARE(table.metrics[0].changeOverSeeds.high, 100 - point[0].mean.value());
    }

    void tellsAnEffectFromLuck() {
        const Worlds run(builtIn("mercado"));
        Comparison table = compare(run.scenario, run.graph, &run.beforeRun, &run.afterRun, {});
        addLuck(table, run.scenario, {}, 20, {});
        QVERIFY(table.metrics[0].changeOverSeeds.excludesZero());
        LAB_BETWEEN(table.metrics[0].changeOverSeeds.mean.value_or(0), 62, 64);
        QCOMPARE(table.metrics[1].changeOverSeeds, (Estimate{0, 0, 0}));
    }
};

LAB_SUITE(SweepTest);
#include "sweep_test.moc"
