#include "core/analysis/healthy_day.h"
#include "core/analysis/sweep.h"
#include "core/engine/limits/workload.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

#include <fmt/format.h>
#include <thread>

using namespace lab;
using namespace lab::test;

class LimitsTest : public QObject {
    Q_OBJECT

    /// Counts the work done before a refusal, which a clock could not do repeatably.
    struct Counter : TraceListener {
        void attemptEnded(const Span& /*span*/) override { ++attempts; }
        std::int64_t attempts = 0;
    };

    static QString refusalOf(const ScenarioFile& file, std::int64_t mostAttempts) {
        Counter counter;
        const QString error =
            errorOf([&] { simulate(file.scenario.world(Side::After), Graph(file.scenario), {.listener = &counter}); });
        return counter.attempts <= mostAttempts ? error : QString("only after %1 attempts").arg(counter.attempts);
    }

    static ScenarioFile failingChain(int retries, const std::vector<std::string>& assignments) {
        return twoTiers(fmt::format(R"(incident.x = {{ service = "db", kind = "errors" }}
call.users.api.retries = {0}
call.api.db.retries = {0})",
                                    retries),
                        assignments);
    }

private slots:
    void whatTheFileShowsIsRefusedBeforeAnyWork() {
        std::string crowds;
        for (int crowd = 0; crowd < 3; ++crowd)
            crowds += fmt::format("traffic.t{} = {{ to = \"db\", users = 1000000, think = \"100min\" }}\n", crowd);
        LAB_CONTAINS(refusalOf(twoTiers(crowds), 0), "3,000,000 users in all, past the limit of 2,000,000");
        const ScenarioFile atOnce = twoTiers("", {"traffic.users.batch=900000", "service.api.latency=3s"});
        LAB_CONTAINS(errorOf([&] { requireWithinLimits(atOnce.scenario.world(Side::Before)); }),
                     "about 2,700,000 attempts in flight at once");
    }

    void aSweepIsRefusedForItsLargestPointFirst() {
        const Scenario scenario = twoTiers("", {"traffic.users.rate=1"}).scenario;
        const Sweep sweep{scenario, {axisOf(scenario, addressOf(&Traffic::rate, "users"), 1, 1e9, 10, true)}};
        int finished = 0;
        LAB_CONTAINS(errorOf([&] { runSweep(sweep, {}, [&](std::size_t, const SweepPoint&) { ++finished; }); }),
                     "limit of 200,000,000");
        QCOMPARE(finished, 0);
    }

    void retriesThatMultiplyAreRefusedEarly() {
        LAB_CONTAINS(refusalOf(failingChain(1000, {"duration=30s"}), 12'000'000), "limit of 1,000 attempts for each");
        LAB_CONTAINS(refusalOf(failingChain(30, {"traffic.users.batch=300000", "duration=1s"}), 13'000'000),
                     "as its retries multiplied");
    }

    void aPaceThatCannotFinishIsRefusedEarly() {
        const QString onCourse = "on course to pass the limit of 200,000,000 attempts";
        LAB_CONTAINS(refusalOf(twoTiers("", {"traffic.users.think=1us", "traffic.users.users=50",
                                             "service.api.threads=1", "service.api.queue=0"}),
                               6'000'000),
                     onCourse);
        LAB_CONTAINS(refusalOf(failingChain(9, {"traffic.users.every=1ms", "duration=60min", "service.db.latency=1ms"}),
                               6'000'000),
                     onCourse);
    }

    void aStormThatIsStillBuildingIsRefusedAtItsLatestPace() {
        const ScenarioFile file =
            failingChain(30, {"traffic.users.rate=500", "duration=10min", "service.db.latency=50ms"});
        LAB_CONTAINS(refusalOf(file, 11'000'000), "on course to pass");
    }

    void aPaceIsCarriedPastAPassingIncident() {
        const ScenarioFile file = scenarioOf(R"(duration = "60s"
            traffic.t = { to = "a", users = 100, think = "1us" }
            service.a = { latency = "10us" }
            incident.e = { service = "a", kind = "errors", share = 0.01, from = "20s", until = "40s" })");
        LAB_CONTAINS(refusalOf(file, 6'000'000), "on course to pass");
    }

    void aPaceThatDrainsItsRetryBudgetIsNotCarriedOn() {
        const ScenarioFile file =
            failingChain(100, {"traffic.users.rate=2000", "duration=20min", "call.api.db.retry_budget.tokens=6000000",
                               "call.users.api.retries=0"});
        LAB_BETWEEN(
            static_cast<double>(simulate(file.scenario.world(Side::After), Graph(file.scenario)).traffics[0].offered()),
            2.3e6, 2.5e6);
    }

    void usersWhoSpinAreRefusedWhateverIsToCome() {
        const ScenarioFile file = twoTiers(
            R"(change = [{ at = "1s", set.service.db.latency = "50ms" }])",
            {"traffic.users.think=1us", "traffic.users.users=50", "service.api.threads=1", "service.api.queue=0"});
        LAB_CONTAINS(refusalOf(file, 12'000'000), "lengthen their think time");
    }

    void usersWhoAreServedQuicklyAndThenSlowedAreNotRefused() {
        const ScenarioFile file = scenarioOf(R"(duration = "10min"
            traffic.t = { to = "a", users = 500, think = "100us" }
            service.a = { latency = "1ms" }
            incident.s = { service = "a", kind = "slow", latency = "3s", from = "12s" })");
        LAB_BETWEEN(
            static_cast<double>(simulate(file.scenario.world(Side::After), Graph(file.scenario)).traffics[0].offered()),
            5e6, 6e6);
    }

    void callsThatMayNeverBeMadeAreNotHeldAgainstAFile() {
        for (const char* shield : {"call.api.db.cache.keys=100", "service.api.rate_limit=100"}) {
            const ScenarioFile file = twoTiers("", {"traffic.users.rate=15000000", shield});
            QCOMPARE(errorOf([&] { requireWithinLimits(file.scenario.world(Side::After)); }), "no error");
        }
    }

    void aStormThatEndsIsNoRunaway() {
        // Its pace would pass the limit many times over, if it lasted.
        const ScenarioFile file = failingChain(
            9, {"traffic.users.every=1ms", "duration=30min", "service.db.latency=1ms", "incident.x.until=100s"});
        const Run run = simulate(file.scenario.world(Side::After), Graph(file.scenario));
        QCOMPARE(run.traffics[0].offered(), 1'800'000);
        QVERIFY(run.links[0].attempts > 10'000'000);
    }

    void aHealthyDayStopsWhenWorkPilesUp() {
        const System overloaded = twoTiers(R"(service.db.threads = 2
service.rare = {}
traffic.seldom = { to = "rare", rate = 0.001 })",
                                           {"traffic.users.rate=100"})
                                      .scenario.system;
        const auto day = HealthyDays().unlimited(overloaded);
        LAB_BETWEEN(static_cast<double>(day->find({"api", "db"})->attempts), 20'000, 40'000);
    }

    void largeRunsTakeTurnsAndSayHowFarTheyAre() {
        Supervisor supervisor;
        supervisor.beginTasks(2);
        auto first = std::make_unique<SupervisedRun>(&supervisor);
        first->report(0.5, 1'500'000);
        QCOMPARE(supervisor.progress(), 0.25);
        std::atomic<bool> admitted = false;
        std::thread other([&] {
            SupervisedRun run(&supervisor);
            run.report(0, 1'500'000);
            admitted = true;
        });
        SupervisedRun(&supervisor).report(0, 100'000);
        QTest::qSleep(50);
        const bool admittedEarly = admitted;
        first.reset();
        other.join();
        QVERIFY(!admittedEarly && admitted);
    }
};

LAB_SUITE(LimitsTest);
#include "limits_test.moc"
