#include "core/analysis/breakage.h"
#include "core/analysis/results.h"
#include "core/analysis/strip.h"
#include "core/scenario/path.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;
using Role = Breakage::Reading::Role;

class TrialsTest : public QObject {
    Q_OBJECT

    static Breakage::Cell cellOf(const Breakage& breakage, const std::string& service, Trial::Kind fault) {
        const Breakage::Row& row = *std::ranges::find(breakage.rows, service, &Breakage::Row::service);
        return *std::ranges::find(row.cells, Trial{fault, service}, &Breakage::Cell::trial);
    }

    static std::vector<StripPoint> stripOf(const ScenarioFile& file, const std::string& path) {
        return computeStrip(file.scenario, parseAddress(file.scenario.system, path), nullptr);
    }

private slots:

    void breakItTellsBystandersFromThoseWhoNeedIt() {
        const Breakage breakage = breakEverything(builtIn("mercado").scenario, {});
        const Breakage::Cell hang = cellOf(breakage, "shipping", Trial::Kind::Hang);
        QCOMPARE(hang.lowest(Role::NeedsIt, Side::After), 0);
        QVERIFY(hang.lowest(Role::Bystander, Side::Before) < 5);
        QCOMPARE(hang.lowest(Role::Bystander, Side::After), 100);
        // The course's figure for a 1 s connect timeout.
        LAB_BETWEEN(
            cellOf(breakage, "shipping", Trial::Kind::Unreachable).lowest(Role::Bystander, Side::After).value_or(0), 68,
            86);
        QVERIFY(!cellOf(breakage, "orders", Trial::Kind::Hang).lowest(Role::Bystander, Side::After));
        QCOMPARE(breakage.rows.back().service, "orders");
    }

    void everyCellIsWhatRunGives() {
        const Scenario scenario = builtIn("mercado-chain").scenario;
        for (const Breakage::Row& row : breakEverything(scenario, {}).rows)
            for (const Breakage::Cell& cell : row.cells) {
                const Trial trial = parseTrial(scenario.system, cell.trial.name());
                const Comparison table = computeTables({scenario, withTrial({}, scenario, trial)}, {}, {}).table;
                QVERIFY(!cell.readings.empty());
                for (const auto& [probe, role, figures, whenHealthy] : cell.readings) {
                    const MetricRow& same = *std::ranges::find(table.metrics, probe, &MetricRow::probe);
                    QCOMPARE(same.before, probe.metric->rounded(figures[0], 3));
                    QCOMPARE(same.after, probe.metric->rounded(figures[1], 3));
                }
            }
    }

    void whatABystanderLosesEveryDayIsNoContagion() {
        const Breakage breakage = breakEverything(builtIn("mercado", {"service.catalog.error_rate=0.1"}).scenario, {});
        const Breakage::Cell errors = cellOf(breakage, "shipping", Trial::Kind::Errors);
        QVERIFY(errors.lowest(Role::Bystander, Side::After) < 95);
        QCOMPARE(errors.contagion(Side::After), 0);
        QVERIFY(cellOf(breakage, "shipping", Trial::Kind::Hang).contagion(Side::Before) > 80);
    }

    void aPendingWriteIsMarkedAsALesserAnswer() {
        QCOMPARE(cellOf(breakEverything(builtIn("mercado-finale").scenario, {}), "payments", Trial::Kind::Hang)
                     .markOf(Role::NeedsIt, Side::After),
                 "~");
    }

    void justUnderATimeoutNeedsOne() {
        QVERIFY(!cellOf(breakEverything(twoTiers("").scenario, {}), "db", Trial::Kind::NearTimeout).whyNotRun.empty());
        const Breakage limited = breakEverything(twoTiers(R"(call.api.db.read_timeout = "2s")").scenario, {});
        QCOMPARE(cellOf(limited, "db", Trial::Kind::NearTimeout).when, "when db takes 1800 ms, just under its limit");
    }

    void aFallbackServiceIsBrokenWhileItStandsIn() {
        const Scenario scenario = twoTiers("service.spare = {}\ncall.api.db.fallback_to = 'spare'").scenario;
        const Breakage::Cell hang = cellOf(breakEverything(scenario, {}), "spare", Trial::Kind::Hang);
        QCOMPARE(hang.when, "when spare hangs while it stands in for db");
        QCOMPARE(hang.lowest(Role::NeedsIt, Side::After), 0);
    }

    void aTrialHasAfterAsItEndsUp() {
        const Scenario scenario = twoTiers("[[change]]\nat = '3s'\nset.call.api.db.read_timeout = '50ms'").scenario;
        const Scenario staged = TrialPlan(scenario).stage(scenario, {Trial::Kind::Healthy}).scenario;
        QCOMPARE(staged.world(Side::After).system.policy({"api", "db"}).readTimeout, 50 * millisecond);
        QCOMPARE(staged.world(Side::Before).at(never).policy({"api", "db"}).readTimeout, never);
    }

    void pastTheLimitOnWorkTheLeastExposedAreLeftOutAndNamed() {
        const TrialPlan plan(scenarioOf(R"(duration = "20s"
traffic.users = { to = "api", rate = 400000 }
service = { api.calls = ["rare", "db"], db = {}, rare = {} }
call.api.rare.share = 0.01)")
                                 .scenario);
        QCOMPARE(plan.services, std::vector<std::string>({"api", "db"}));
        LAB_CONTAINS(describeLeftOut(plan.leftOut), "not broken: rare.");
    }

    void aStripIsGreenWhereTheDayHoldsAndTheIncidentIsContained() {
        for (const StripPoint& point : stripOf(builtIn("mercado"), "call.orders.shipping.read_timeout")) {
            QVERIFY2(point.isGood || point.value < 1.8e8 || point.value > 6e8, point.verdict.c_str());
            QVERIFY(!point.isGood || (point.value > 1.3e8 && point.value < 1.1e9));
        }
        QVERIFY(!stripOf(builtIn("mercado-finale"), "call.orders.shipping.read_timeout").back().isGood);
        const std::vector<StripPoint> layered = stripOf(builtIn("hierarchy"), "call.database.storage.total_timeout");
        QVERIFY(std::ranges::any_of(layered, &StripPoint::isGood));
        for (const StripPoint& point : layered)
            QVERIFY(!point.isGood || point.value < 1e10);
    }

    void withNoIncidentAStripGoesByAHang() {
        const std::vector<StripPoint> strip = stripOf(twoTiers(""), "call.api.db.read_timeout");
        QVERIFY(std::ranges::any_of(strip, &StripPoint::isGood));
        LAB_CONTAINS(strip.front().verdict, "On a healthy day 0 % of users");
        LAB_CONTAINS(strip.back().verdict, "When db hangs, 100 % of users is never answered");
    }
};

LAB_SUITE(TrialsTest);
#include "trials_test.moc"
