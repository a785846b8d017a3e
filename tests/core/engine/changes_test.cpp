#include "core/scenario/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

/// What a timed change does to state that was built up under the old settings.
class ChangesTest : public QObject {
    Q_OBJECT

private slots:
    void aLowerRateLimitAdmitsItsRateAtOnce() {
        const ScenarioFile file = twoTiers(R"(service.api.rate_limit = 1000
change = [{ at = "5s", set.service.api.rate_limit = 50 }])",
                                           {"traffic.users.every=500us"});
        LAB_BETWEEN(Worlds(file, {5 * second, never}).after("users", "served"), 249, 250);
    }

    void aSmallerRetryBudgetIsEmptyButNotInDebt() {
        const ScenarioFile file = twoTiers(R"(call.api.db = { retries = 1, retry_budget = { tokens = 500, refill = 1 } }
incident.outage = { service = "db", kind = "errors", until = "5s" }
incident.blip = { service = "db", kind = "errors", from = "6s", until = "6.05s" }
change = [{ at = "5.5s", set.call.api.db.retry_budget.tokens = 10 }])",
                                           {"traffic.users.every=10ms"});
        const Worlds run(file, {5500 * millisecond, never});
        QCOMPARE(run.after("api>db", "retries"), 5);
        QCOMPARE(run.after("users", "failed"), 0);
    }

    void aBreakerThatHasHadItsProbesStillCloses() {
        // It opens at 0.1 s. The probes of 1, 2 and 3 s succeed, and then it is told that two are enough.
        const ScenarioFile file = twoTiers(R"(call.api.db.breaker = { window = 1, open_for = "500ms", probes = 5 }
incident.blip = { service = "db", kind = "errors", until = "50ms" }
change = [{ at = "3.5s", set.call.api.db.breaker.probes = 2 }])");
        QCOMPARE(Worlds(file).after("users", "served"), 9);
    }

    void usersWhoAreThinkingKeepTheirSpread_data() {
        QTest::addColumn<QString>("doubling");
        QTest::newRow("surge") << R"(incident.x = { traffic = "t", kind = "surge", factor = 2, from = "100s", )"
                                  R"(until = "150s" })";
        QTest::newRow("think") << R"(change = [{ at = "100s", set.traffic.t.think = { mean = "5s" } }, )"
                                  R"({ at = "150s", set.traffic.t.think = { mean = "10s" } }])";
    }

    void usersWhoAreThinkingKeepTheirSpread() {
        QFETCH(const QString, doubling);
        const ScenarioFile file = scenarioOf(R"(duration = "152s"
service.web.latency = "1ms"
traffic.t = { to = "web", users = 1000, think = { mean = "10s" } }
)" + doubling.toStdString());
        // Poisson counts, within four standard deviations.
        LAB_BETWEEN(Worlds(file, {100 * second, 101 * second}).before("t", "offered"), 143, 257);
        LAB_BETWEEN(Worlds(file, {150 * second, 151 * second}).before("t", "offered"), 60, 140);
    }

    void newThreadsGoToTheQueueBeforeWorkThatTheSameChangeFrees() {
        for (const std::string caller : {"api", "web"}) {
            const ScenarioFile file = scenarioOf(replaced(R"(duration = "1s"
service.CALLER = { threads = 1, calls = ["db"] }
service.db = { threads = 1, latency = "1s" }
traffic.pair = { to = "CALLER", every = "10s", batch = 2 }
traffic.direct = { to = "db", every = "10s", start = "100ms" }
change = [{ at = "500ms", set.service.CALLER.threads = 2, set.service.db.threads = 2 }])",
                                                          "CALLER", caller));
            QCOMPARE(Worlds(file).after("direct", "max"), 1400);
        }
    }

    void aRampThatIsOverStaysOver() {
        const ScenarioFile file = scenarioOf(R"(duration = "30s"
service.web.latency = "1ms"
traffic.t = { to = "web", rate = 100, ramp_to = 0, until = "10s" }
incident.x = { traffic = "t", kind = "surge", factor = 2, from = "5s", until = "20s" })");
        LAB_BETWEEN(Worlds(file).before("t", "offered"), 525, 725);
        QCOMPARE(Worlds(file, {10 * second, never}).before("t", "offered"), 0);
    }
};

LAB_SUITE(ChangesTest);
#include "changes_test.moc"
