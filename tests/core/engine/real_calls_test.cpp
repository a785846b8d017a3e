#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class RealCallsTest : public QObject {
    Q_OBJECT

    static ScenarioFile database(const std::string& more, const std::vector<std::string>& assignments = {}) {
        return scenarioOf(R"(duration = "1s"
traffic.reads = { to = "app", every = "100ms", start = "50ms", route.app = ["read"] }
traffic.writes = { to = "app", every = "1s", batch = 2, route.app = ["write"] }
service.app = {}
service.db.threads = 2
service.read.part_of = "db"
service.read.latency = "10ms"
service.write = { part_of = "db", latency = "4s", writes = true }
)" + more,
                          assignments);
    }

    static ScenarioFile withSpare(const std::string& more, const std::vector<std::string>& assignments = {}) {
        return twoTiers(R"(service.spare.latency = "30ms"
call.api.db.read_timeout = "50ms"
call.api.db.fallback_to = "spare"
)" + more,
                        assignments);
    }

private slots:
    void aServiceThatCancelsStopsDownTheChainAndCommitsNothing() {
        const Worlds worlds(twoTiers("service.db.writes = true\ncall.users.api.total_timeout = \"40ms\"",
                                     {"service.api.cancels=true", "service.db.cancels=true"}));
        QCOMPARE(worlds.before("db", "wasted"), 0);
        QCOMPARE(worlds.before("api", "wasted"), 0.6);
        QCOMPARE(worlds.before("db", "orphan_writes"), 10);
        QCOMPARE(worlds.after("users>api", "still_running"), 10);
        QCOMPARE(worlds.after("db", "cancelled"), 10);
        QCOMPARE(worlds.after("db", "reply_max"), 40);
        QCOMPARE(worlds.after("db", "writes"), 0);
    }

    void cancellingReachesTheQueueAndSparesDeferredCalls() {
        const Worlds worlds(scenarioOf(R"(duration = "1s"
traffic.users = { to = "api", every = "1s", deadline = "40ms" }
service.api = { calls = ["mail", ["db", "db"]], cancels = true }
service.db = { latency = "1s", threads = 1, cancels = true }
service.mail = { latency = "1s", writes = true, cancels = true }
call.api.mail.deferred = true)"));
        QCOMPARE(worlds.after("db", "cancelled"), 2);
        QCOMPARE(worlds.after("mail", "writes"), 1);
    }

    void partsShareThreadsAndEachHasItsOwnWorkTimeout() {
        const Worlds worlds(database("", {"service.write.work_timeout=300ms"}));
        QCOMPARE(worlds.before("reads", "max"), 3960);
        QCOMPARE(worlds.before("db", "full_time"), 100);
        QCOMPARE(worlds.after("reads", "max"), 260);
        QCOMPARE(worlds.after("writes", "timeout"), 2);
        QCOMPARE(worlds.after("write", "writes"), 0);
        QCOMPARE(worlds.after("read", "requests"), 10);
        QCOMPARE(worlds.after("db", "requests"), 0);
    }

    void aPartInheritsOnlyTheWorkTimeout() {
        const Worlds worlds(database("service.db.error_rate = 1\nservice.db.work_timeout = \"5ms\"",
                                     {"service.read.work_timeout=20ms"}));
        QCOMPARE(worlds.before("read", "work_timeouts"), 10);
        QCOMPARE(worlds.after("reads", "served"), 10);
        QCOMPARE(worlds.after("write", "work_timeouts"), 2);
    }

    void anIncidentOnAHostHitsItsPartsAndOneOnAPartHitsOnlyThat() {
        const auto failing = [](const std::string& victim) {
            const Worlds worlds(
                database(R"(incident.x = { kind = "errors", service = "db" })", {"incident.x.service=" + victim}));
            return worlds.after("reads", "failed") + worlds.after("writes", "failed");
        };
        QCOMPARE(failing("db"), 12);
        QCOMPARE(failing("write"), 2);
    }

    void partsShareTheConnectionsBetweenTheirHosts() {
        const Worlds worlds(database(R"(after.call.app.db = { connections = 2, acquire_timeout = "1s" })"));
        QCOMPARE(worlds.after("app>read", "acquire_timeouts"), 10);
    }

    void aPoolThatCallsItselfStaysDeadlockedAfterTheSurge() {
        const Worlds worlds(builtIn("pool-deadlock"), {12 * second, never});
        QCOMPARE(worlds.before("visitors", "success_rate"), 0);
        QVERIFY(worlds.after("visitors", "success_rate") > 99);
    }

    void aShareIsDrawnOnceAndAnErrorForEachAttempt() {
        const Worlds worlds(twoTiers("service.db.error_rate = 0.2\ncall.api.db.share = 0.25",
                                     {"traffic.users.every=1ms", "duration=20s", "call.api.db.retries=1"}));
        LAB_BETWEEN(worlds.before("api>db", "attempts"), 4800, 5200);
        QCOMPARE(worlds.before("users", "degraded"), 0);
        LAB_BETWEEN(worlds.before("users", "success_rate"), 94.5, 95.5);
        LAB_BETWEEN(worlds.after("users", "success_rate"), 98.8, 99.2);
        QCOMPARE(worlds.after("api>db", "retries"), worlds.before("users", "failed"));
    }

    void aFallbackServiceAnswersDegradedUnderItsOwnSettings() {
        const Worlds worlds(
            withSpare("call.api.spare = { share = 0, deferred = true }", {"call.api.spare.read_timeout=20ms"}));
        QCOMPARE(worlds.before("users", "degraded"), 10);
        QCOMPARE(worlds.before("users", "max"), 80);
        QCOMPARE(worlds.before("api>db", "fallbacks"), 10);
        QCOMPARE(worlds.after("users", "timeout"), 10);
    }

    void aFallbackServicesFailureKeepsItsCauseOrGoesOnToTheFallback() {
        const Worlds worlds(withSpare("service.spare.error_rate = 1", {"call.api.db.fallback=5ms"}));
        QCOMPARE(worlds.before("users", "failed"), 10);
        QCOMPARE(worlds.after("users", "max"), 85);
    }

    void withNoTimeLeftAFallbackServiceIsNotCalled() {
        const Worlds worlds(
            withSpare("", {"traffic.users.deadline=60ms", "service.api.budget=enforce", "service.api.reserve=20ms"}));
        QCOMPARE(worlds.after("users", "timeout"), 10);
        QCOMPARE(worlds.after("api>spare", "no_time_left"), 10);
    }

    void aClientThatHasLeftTakesNoAnswerFromAFallbacksCache() {
        const Worlds worlds(scenarioOf(R"(duration = "3s"
traffic.users = { to = "near", every = "1s", deadline = "200ms" }
service.near.error_rate = 1
service.far = {}
call.users.near.fallback_to = "far"
call.users.far.cache.keys = 1
incident.x = { service = "near", kind = "hang", from = "1s" })"));
        QCOMPARE(worlds.after("users", "degraded"), 1);
        QCOMPARE(worlds.after("users", "timeout"), 2);
    }

    void aTimeoutAboveASharedFetchThatAnIncidentHitIsNotFalse() {
        const Worlds worlds(twoTiers(R"(call.api.db.cache = { keys = 1, coalesce = true }
call.users.api.total_timeout = "500ms"
incident.x = { service = "db", kind = "hang" })"));
        QCOMPARE(worlds.after("users>api", "timeouts"), 10);
        QCOMPARE(worlds.after("users>api", "false_timeouts"), 0);
        QCOMPARE(worlds.after("api>db", "coalesced"), 9);
    }

    void aDeferredCallThatItsFallbackServiceSavesIsNotLost() {
        const Worlds worlds(withSpare("call.api.db.deferred = true", {"call.api.spare.read_timeout=20ms"}));
        QCOMPARE(worlds.before("api>db", "deferred_failed"), 0);
        QCOMPARE(worlds.after("api>db", "deferred_failed"), 10);
        QCOMPARE(worlds.after("api>spare", "deferred_failed"), 0);
    }

    void aBreakerForEachReplicaTakesOnlyTheDeadOneOut_data() {
        QTest::addColumn<QString>("balance");
        for (const char* balance : {"round_robin", "random", "least_busy"})
            QTest::newRow(balance) << balance;
    }

    void aBreakerForEachReplicaTakesOnlyTheDeadOneOut() {
        QFETCH(const QString, balance);
        const std::vector<std::string> settings{"traffic.users.every=10ms",
                                                "service.db.balance=" + balance.toStdString(),
                                                R"(call.api.db.breaker={window=4,open_for="4s",per_replica=true})"};
        const Worlds one(twoTiers("service.db.replicas = 3\n"
                                  R"(incident.x = { service = "db", kind = "refused", replica = 2 })",
                                  settings));
        QCOMPARE(one.after("users", "failed"), 4 + 2);
        QCOMPARE(one.after("api>db", "refused"), 0);
        const Worlds all(twoTiers("service.db.replicas = 3\n"
                                  R"(incident.x = { service = "db", kind = "refused" })",
                                  settings));
        QCOMPARE(all.after("api>db", "attempts"), 3 * (4 + 2));
    }

    void missesOnOneKeyShareOneFetchAndItsRetries() {
        const auto stampede = [](const std::string& more) {
            return Worlds(twoTiers("call.api.db.cache = { keys = 1, ttl = \"5s\" }\n" + more,
                                   {"duration=1s", "traffic.users.every=100ms", "service.db.latency=2s",
                                    "call.api.db.cache.coalesce=true"}));
        };
        const Worlds plain = stampede("");
        QCOMPARE(plain.before("api>db", "attempts"), 10);
        QCOMPARE(plain.after("api>db", "attempts"), 1);
        QCOMPARE(plain.after("api>db", "coalesced"), 9);
        QCOMPARE(plain.after("users", "p50"), 1500);

        const Worlds failing = stampede("service.db.error_rate = 1\ncall.api.db.retries = 1");
        QCOMPARE(failing.after("api>db", "attempts"), 2);
        QCOMPARE(failing.after("users", "failed"), 10);

        // Each request is cancelled before its fetch is done, and the next one starts another.
        const Worlds abandoned = stampede("service.api.cancels = true\ncall.users.api.total_timeout = \"1500ms\"");
        QCOMPARE(abandoned.after("api>db", "attempts"), 10);
        QCOMPARE(abandoned.after("users", "timeout"), 10);
    }

    void aWaitForAFetchEndsOnlyAtItsOwnEnforcedLimit() {
        const Worlds worlds(scenarioOf(R"(duration = "1s"
traffic.patient = { to = "api", every = "1s" }
traffic.hurried = { to = "api", every = "1s", start = "100ms", deadline = "500ms" }
service.api = { calls = ["db"], reserve = "100ms", budget = "clip_read" }
service.db.latency = "2s"
call.api.db = { fallback = "10ms", cache = { keys = 1, coalesce = true } }
after.service.api.budget = "enforce")"));
        QCOMPARE(worlds.before("hurried", "timeout"), 1);
        QCOMPARE(worlds.after("hurried", "max"), 410);
        QCOMPARE(worlds.after("patient", "served"), 1);
    }

    void aSettingInTheWrongPlaceSaysWhereItBelongs_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* text, const char* message) { QTest::newRow(text) << text << message; };
        row("service.read.replicas = 1", "put it in [service.db]");
        row("after.service.read.cancels = true", "put it in [service.db]");
        row("call.app.read.connections = 2", "put this in [call.app.db]");
        row("call.app.read.cancels = true", "belongs to a service");
        row("call.app.db.retries = 2", "holds only the settings of its connections");
        row("service.db.part_of = \"read\"", "is itself a part");
        row("service.app2.part_of = \"bd\"", "there is no service \"bd\"");
        row("call.reads.app.share = 0.5", "lower the traffic's rate");
        row("call.app.read.fallback_to = \"write\"\ncall.app.write.fallback_to = \"read\"",
            "the fallbacks form a loop");
        row("call.app.read.fallback_to = \"app\"", "the calls form a cycle");
        row("[[change]]\nat = \"1s\"\nrestart = \"read\"", "only its host can restart");
    }

    void aSettingInTheWrongPlaceSaysWhereItBelongs() {
        QFETCH(const QString, text);
        QFETCH(const QString, message);
        LAB_CONTAINS(errorOf([&] { database(text.toStdString()); }), message);
    }
};

LAB_SUITE(RealCallsTest);
#include "real_calls_test.moc"
