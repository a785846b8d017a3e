#include "core/analysis/worst_case.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class WorstCaseTest : public QObject {
    Q_OBJECT

    HealthyDays days_;

private slots:
    void aClippedWorstCaseCountsWhatTheClipCannotCut() {
        const std::vector<std::string> clipped{"service.db.latency=30s", "service.api.budget=clip_read",
                                               "traffic.users.deadline=1200ms"};
        for (const auto& [policy, expected] :
             {std::pair(R"({ read_timeout = "1s", retries = 1, backoff = "1s" })", 2000),
              {R"({ read_timeout = "2s", fallback = "300ms" })", 1500}}) {
            const ScenarioFile file = twoTiers(std::string("call.api.db = ") + policy, clipped);
            QCOMPARE(Worlds(file).after("api", "reply_max"), expected);
            QCOMPARE(budgetOf(file.scenario.finalAfter(), "users", nullptr).clipped, expected * millisecond);
        }
    }

    void givesBothWorstCases() {
        const auto chainOf = [&](const std::vector<std::string>& settings) {
            const System after = builtIn("mercado-budget", settings).scenario.finalAfter();
            return budgetOf(after, "checkout", days_.unlimited(after).get());
        };
        const ChainBudget chain = chainOf({});
        QCOMPARE(chain.course, 1340 * millisecond);
        QCOMPARE(chain.clipped, 1200 * millisecond);
        QCOMPARE(chain.segments.back().allowed, 160 * millisecond);
        QVERIFY(!chain.segments.back().isStarved());
        QCOMPARE(chain.bound, never);
        LAB_CONTAINS(chain.whyUnbounded, "trickle");
        QVERIFY(chainOf({"traffic.checkout.deadline=1150ms"}).segments.back().isStarved());
        QCOMPARE(chainOf({"service.orders.budget=enforce"}).bound, 1200 * millisecond);
    }

    void theTrueBoundKnowsThatASharedFetchCanStartAgain() {
        const ScenarioFile file = scenarioOf(R"(duration = "1s"
traffic.hurried = { to = "api", every = "1s", deadline = "90ms" }
traffic.patient = { to = "api", every = "1s", start = "1ms" }
service.api = { cancels = true, calls = ["db"] }
service.db.latency = "1s"
call.api.db = { total_timeout = "100ms", cache = { keys = 1, coalesce = true } })");
        QCOMPARE(Worlds(file).after("api", "reply_max"), 189);
        QCOMPARE(budgetOf(file.scenario.system, "patient", nullptr).bound, never);
        QCOMPARE(budgetOf(file.scenario.system, "hurried", nullptr).bound, 90 * millisecond);
    }

    void theWorstCaseCountsTheClientsOwnFallbackService() {
        const ScenarioFile file = scenarioOf(R"(duration = "1s"
traffic.users = { to = "near", every = "1s", deadline = "100ms" }
service.near.latency = "50ms"
service.far.latency = "300ms"
call.users.near = { total_timeout = "20ms", fallback_to = "far" })");
        const ChainBudget chain = budgetOf(file.scenario.system, "users", nullptr);
        QCOMPARE(chain.deadline, 100 * millisecond);
        QCOMPARE(chain.course, 320 * millisecond);
    }

    void aCalleesWorkTimeoutBoundsATrickle() {
        const ScenarioFile file = twoTiers(R"(service.db.work_timeout = "1s"
call.api.db = { connect_timeout = "100ms", read_timeout = "200ms" }
incident.x = { service = "db", kind = "trickle", latency = "60s", gap = "50ms" })");
        QCOMPARE(Worlds(file).after("api", "reply_max"), 1000);
        QCOMPARE(budgetOf(file.scenario.system, "users", nullptr).bound, 1300 * millisecond);
    }

    void theWorstCaseAddsThePoolAndTheFallbackServiceUpToTheWorkTimeout() {
        const auto courseOf = [](const std::vector<std::string>& settings) {
            const ScenarioFile file = twoTiers(R"(service.db.connect = "30ms"
service.spare.latency = "1ms"
call.api.db = { read_timeout = "200ms", connections = 2, acquire_timeout = "50ms", fallback_to = "spare" }
call.api.spare.total_timeout = "20ms")",
                                               settings);
            return budgetOf(file.scenario.finalAfter(), "users", nullptr).course;
        };
        QCOMPARE(courseOf({}), 300 * millisecond);
        QCOMPARE(courseOf({"call.api.db.fallback_to=none"}), 280 * millisecond);
        QCOMPARE(courseOf({"call.api.db.acquire_timeout=none"}), never);
        QCOMPARE(courseOf({"service.api.work_timeout=120ms"}), 120 * millisecond);
    }
};

LAB_SUITE(WorstCaseTest);
#include "worst_case_test.moc"
