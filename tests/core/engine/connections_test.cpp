#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class ConnectionsTest : public QObject {
    Q_OBJECT

    /// Four requests at once, to a database that takes a second.
    static Worlds crowd(const std::string& more) {
        return Worlds(scenarioOf(R"(duration = "1s"
traffic.users = { to = "api", every = "1s", batch = 4 }
service.api.calls = ["db"]
service.db.latency = "1s"
)" + more));
    }

private slots:
    void aPoolStartsWarmAndPaysNoHandshake() {
        const Worlds worlds(twoTiers("service.db.connect = \"30ms\"", {"call.api.db.connections=1"}));
        QCOMPARE(worlds.before("users", "p50"), 130);
        QCOMPARE(worlds.before("api>db", "handshakes"), 10);
        QCOMPARE(worlds.after("users", "max"), 100);
        QCOMPARE(worlds.after("api>db", "handshakes"), 0);
    }

    void onlyTheAcquireAndTotalTimeoutsBoundTheWaitForAConnection() {
        const std::string pool =
            "call.api.db = { connections = 2, read_timeout = \"1200ms\", connect_timeout = \"1ms\" }\n";
        const Worlds acquire = crowd(pool + "after.call.api.db.acquire_timeout = \"400ms\"");
        QCOMPARE(acquire.before("users", "served"), 4);
        QCOMPARE(acquire.before("users", "max"), 2000);
        QCOMPARE(acquire.after("api>db", "attempts"), 4);
        QCOMPARE(acquire.after("api>db", "never_started"), 2);
        QCOMPARE(acquire.after("api>db", "acquire_timeouts"), 2);
        QCOMPARE(acquire.after("db", "requests"), 2);
        QCOMPARE(crowd(pool + "after.call.api.db.total_timeout = \"1500ms\"").after("api>db", "still_running"), 2);
    }

    void aFreedConnectionFindsTheThreadThatWentWithIt() {
        const Worlds worlds = crowd("service.db.threads = 1\nservice.db.queue = 0\ncall.api.db.connections = 1");
        QCOMPARE(worlds.after("users", "served"), 4);
    }

    void aFreedConnectionGoesToAWaiterWhoseTimeoutIsNext() {
        const Worlds worlds =
            crowd(R"(call.api.db = { connections = 2, read_timeout = "300ms", acquire_timeout = "300ms" })");
        QCOMPARE(worlds.after("api>db", "acquire_timeouts"), 0);
        QCOMPARE(worlds.after("api>db", "handshakes"), 2);
    }

    void timeoutsThatTieFireInTheOrderTheyWereSet() {
        // The second request gets the connection at 200 ms, and its read timeout ties with the third's wait at 400 ms.
        const Worlds worlds(scenarioOf(R"(duration = "150ms"
traffic.users = { to = "db", every = "50ms" }
service.db.latency = "1s"
call.users.db = { connections = 1, read_timeout = "200ms", acquire_timeout = "300ms" })"));
        QCOMPARE(worlds.after("users>db", "acquire_timeouts"), 1);
    }

    void anyWholeReplyReturnsTheConnection_data() {
        QTest::addColumn<QString>("trouble");
        QTest::addColumn<double>("handshakes");
        QTest::newRow("an error") << "service.db.error_rate = 1" << 0.0;
        QTest::newRow("the callee's timeout") << R"(service.db.work_timeout = "10ms")" << 0.0;
        QTest::newRow("a rejection") << "service.db.rate_limit = 0.1" << 0.0;
        QTest::newRow("the caller's timeout") << R"(call.api.db.read_timeout = "10ms")" << 9.0;
        QTest::newRow("a refusal") << R"(incident.x = { service = "db", kind = "refused" })" << 9.0;
    }

    void anyWholeReplyReturnsTheConnection() {
        QFETCH(const QString, trouble);
        QFETCH(const double, handshakes);
        QCOMPARE(Worlds(twoTiers(trouble.toStdString(), {"call.api.db.connections=1"})).after("api>db", "handshakes"),
                 handshakes);
    }

    void theIdleRaceLastsOneHandshakeAndClosingFirstCuresIt() {
        // Each connection lies idle for 900 ms.
        const auto failures = [](const std::string& keepalive, const std::string& idle = "none") {
            return Worlds(twoTiers("service.db.connect = \"20ms\"",
                                   {"call.api.db.connections=1", "service.db.keepalive=" + keepalive,
                                    "call.api.db.connection_idle=" + idle, "duration=2s"}))
                .after("api>db", "closed_connections");
        };
        QCOMPARE(failures("901ms"), 0);
        QCOMPARE(failures("900ms"), 1);
        QCOMPARE(failures("881ms"), 1);
        QCOMPARE(failures("880ms"), 0);
        QCOMPARE(failures("890ms", "900ms"), 0);
        QCOMPARE(failures("890ms", "901ms"), 1);
    }

    void aLimitTooShortToReconnectOutlastsTheStall() {
        const Worlds worlds(builtIn("reconnect-storm"), {8 * second, never});
        QCOMPARE(worlds.before("users", "success_rate"), 0);
        QCOMPARE(worlds.after("users", "success_rate"), 100);
    }

    void aKeptConnectionIsSentOnAgainUnderItsReadTimer() {
        const auto lost = [](const std::string& until, const std::vector<std::string>& more) {
            std::vector<std::string> settings{"duration=1s", "call.api.db.connections=1",
                                              "call.api.db.connect_timeout=1ms", "incident.x.until=" + until};
            settings.insert(settings.end(), more.begin(), more.end());
            return Worlds(twoTiers(R"(incident.x = { service = "db", kind = "unreachable" })", settings));
        };
        QCOMPARE(lost("1s", {}).after("users", "max"), 1500);
        QCOMPARE(lost("1s", {"call.api.db.read_timeout=1450ms"}).after("api", "reply_max"), 1450);
        QCOMPARE(lost("300s", {}).after("users", "max"), 324'700);
        QCOMPARE(lost("none", {}).after("api", "reply_max"), 925'000);
    }

    void eachPairOfReplicasHasItsOwnPool() {
        const Worlds worlds = crowd("call.api.db.connections = 1\nafter.service.api.replicas = 2");
        QCOMPARE(worlds.before("users", "max"), 4000);
        QCOMPARE(worlds.after("users", "max"), 2000);
    }

    void eachReplicaOfTheCallerUsesAllItsPools() {
        const Worlds worlds(scenarioOf(R"(duration = "10s"
traffic.users = { to = "web", every = "10ms" }
service.web = { replicas = 4, calls = ["db"] }
service.db = { replicas = 4, latency = "100ms" }
call.web.db = { connections = 1, acquire_timeout = "1ms" })"));
        QCOMPARE(worlds.after("users", "success_rate"), 100);
    }

    void aPoolSwitchedOnInMidRunCountsThoseInUseAndStartsCold() {
        const Worlds worlds(twoTiers(R"([[change]]
at = "50ms"
set.call.api.db.connections = 1)",
                                     {"service.db.latency=1500ms", "duration=2s"}));
        QCOMPARE(worlds.after("users", "max"), 2000);
        QCOMPARE(worlds.after("api>db", "handshakes"), 1);
    }

    void aRestartClosesIdleConnectionsAndThoseThatWaitForALostReply() {
        const std::string restart = "\n[[change]]\nat = \"4500ms\"\nrestart = \"db\"";
        QCOMPARE(Worlds(twoTiers("call.api.db.connections = 3" + restart)).after("api>db", "handshakes"), 1);
        const Worlds lost(twoTiers(R"(call.api.db.connections = 1
incident.x = { service = "db", kind = "lost_reply", until = "1s" })" +
                                   restart));
        QCOMPARE(lost.before("users", "stuck"), 10);
        QCOMPARE(lost.after("users", "failed"), 1);
        QCOMPARE(lost.after("users", "served"), 9);
    }
};

LAB_SUITE(ConnectionsTest);
#include "connections_test.moc"
