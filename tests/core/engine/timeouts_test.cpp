#include "core/scenario/edits.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class TimeoutsTest : public QObject {
    Q_OBJECT

    static ScenarioFile chain(const std::string& latencies, const std::vector<std::string>& assignments) {
        return scenarioOf(latencies + R"(
duration = "10s"
service.orders.calls = ["catalog", "payments", "shipping"]
traffic.checkout = { to = "orders", every = "2s", deadline = "1200ms" }
call.orders.catalog = { connect_timeout = "1s", read_timeout = "100ms" }
call.orders.payments = { connect_timeout = "1s", read_timeout = "650ms" }
call.orders.shipping = { connect_timeout = "1s", read_timeout = "300ms" }
)",
                          assignments);
    }

private slots:
    void givesTheModulesTable() {
        const Worlds run(builtIn("mercado"));
        QCOMPARE(run.before("browse", "offered"), 167);
        LAB_BETWEEN(run.before("browse", "served"), 61, 62);
        LAB_BETWEEN(run.before("browse", "p99"), 2335, 2395);
        QCOMPARE(run.before("checkout", "served"), 17);
        QCOMPARE(run.before("checkout", "rejected"), 33);
        LAB_BETWEEN(run.before("orders", "full_time"), 85, 87);
        LAB_BETWEEN(run.before("orders", "busy_avg"), 7.3, 7.5);
        QCOMPARE(run.after("browse", "served"), 167);
        QCOMPARE(run.after("checkout", "timeout"), 50);
        LAB_BETWEEN(run.after("orders", "busy_avg"), 3.2, 3.4);
        QCOMPARE(run.after("orders", "full_time"), 0);
        QVERIFY(std::isnan(run.after("checkout", "p99")));
    }

    void theBudgetCutsTheWorstCase() {
        const Worlds staged(builtIn("mercado-budget"));
        QCOMPARE(staged.before("orders", "reply_max"), 1340);
        QCOMPARE(staged.after("orders", "reply_max"), 1200);
        const Worlds run(chain(R"(service.orders.latency = "290ms"
service.catalog.latency = "100ms"
service.payments.latency = "650ms"
service.shipping.latency = "3s")",
                               {"service.orders.budget=clip_read"}));
        QCOMPARE(run.before("orders>payments", "timeouts"), 0); // A reply exactly at the timeout is in time.
        QCOMPARE(run.before("orders", "wasted"), 0.7);
        QCOMPARE(run.after("orders", "wasted"), 0);
        QCOMPARE(run.before("orders>shipping", "clipped"), 0);
        QCOMPARE(run.after("orders>shipping", "clipped"), 5);
    }

    void clippingTheReadMissesAHungHandshake() {
        const Worlds run(chain(R"(service.orders.budget = "clip_read"
service.catalog.latency = "90ms"
service.payments.latency = "600ms"
service.shipping = {}
incident.down = { service = "shipping", kind = "unreachable" })",
                               {"service.orders.budget=enforce"}));
        QCOMPARE(run.before("orders", "reply_max"), 1690);
        QCOMPARE(run.before("orders>shipping", "never_started"), 5);
        QCOMPARE(run.before("shipping", "requests"), 0);
        QCOMPARE(run.after("orders", "reply_max"), 1200);
    }

    void agreesWithQueueingTheory() {
        // M/M/8/16 at 6 erlangs turns away 0.918 % and keeps 5.945 busy. With no queue, Erlang B gives 12.19 %.
        const Worlds run(scenarioOf(R"(duration = "1000s"
service.api = { threads = 8, queue = 8, latency = { mean = "20ms" } }
traffic.users = { to = "api", rate = 300 })",
                                    {"service.api.queue=0"}));
        LAB_BETWEEN(run.before("users", "success_rate"), 98.9, 99.26);
        LAB_BETWEEN(run.before("api", "busy_avg"), 5.89, 6.0);
        QCOMPARE(run.before("api", "queue_max"), 8);
        LAB_BETWEEN(run.after("users", "success_rate"), 87.35, 88.27);
    }

    void drawsEveryLatencyShape() {
        const auto run = [](const std::string& latency) {
            return Worlds(twoTiers("", {"traffic.users.rate=4000", "service.db.latency=" + latency}));
        };
        const Worlds logNormal = run(R"({ p50 = "60ms", p99 = "143ms" })");
        LAB_BETWEEN(logNormal.before("users", "p50"), 59.3, 60.7);
        LAB_BETWEEN(logNormal.before("users", "p99"), 139, 147);
        LAB_BETWEEN(run(R"({ min = "10ms", max = "30ms" })").before("users", "p95"), 28.9, 29.1);
        const Worlds measured = run(R"({ quantiles = [[0.5, "10ms"], [0.9, "50ms"], [1, "60ms"]] })");
        LAB_BETWEEN(measured.before("users", "p95"), 54.5, 55.5);
        LAB_BETWEEN(measured.before("users", "max"), 59.9, 60);
    }

    void aChangeLeavesCallsInFlightAlone() {
        const ScenarioFile file = twoTiers(R"(change = [{ at = "2.5s", set.call.api.db.read_timeout = "300ms" }])",
                                           {"service.db.latency=3s"});
        QCOMPARE(Worlds(file).before("users", "served"), 10);
        QCOMPARE(Worlds(file).after("users", "served"), 3);
        QCOMPARE(Worlds(file).after("users", "timeout"), 7);
        const Worlds late(file, {3 * second, 5 * second});
        QCOMPARE(late.after("users", "offered"), 2);
        QCOMPARE(late.after("api", "busy_avg"), 1.8);
    }

    void aRestartFreesStuckCallsAtAPrice() {
        const Worlds run(twoTiers(R"(service.api.threads = 2
incident.hang = { service = "db", kind = "hang", until = "1min" }
change = [{ at = "4.5s", restart = "api" }])",
                                  {"incident.hang.until=none"}));
        QCOMPARE(run.before("users", "stuck"), 10);
        QCOMPARE(run.after("users", "failed"), 5);
        QCOMPARE(run.after("db", "wasted"), 11);
    }

    void aHandshakeIsSentAgainAsLinuxDoes() {
        const auto down = [](const std::string& until) {
            return Worlds(twoTiers(R"(incident.down = { service = "db", kind = "unreachable" })",
                                   {"duration=1s", "incident.down.until=" + until, "call.api.db.read_timeout=300ms"}));
        };
        QCOMPARE(down("3500ms").after("users", "max"), 7100);
        QCOMPARE(down("none").after("api", "reply_max"), 127'000);
        QCOMPARE(down("none").after("users", "timeout"), 1);
    }

    void everyByteRestartsTheReadTimeout() {
        const std::string drip = R"(call.api.db.read_timeout = "300ms"
incident.drip = { service = "db", kind = "trickle", latency = "4s", gap = "200ms" })";
        const Worlds run(twoTiers(drip, {"duration=1s", "service.db.latency=0s", "call.api.db.total_timeout=1200ms"}));
        QCOMPARE(run.before("users", "max"), 4000);
        QCOMPARE(run.after("api", "reply_max"), 1200);
        QCOMPARE(run.after("api>db", "completed"), 1);
        QCOMPARE(run.after("db", "wasted"), 2.8);
        QCOMPARE(Worlds(twoTiers(drip, {"incident.drip.gap=301ms"})).before("api", "reply_max"), 400);
    }

    void tellsTheThreeUnknownOutcomesApart() {
        const Worlds run(builtIn("unknown-outcome"));
        QCOMPARE(run.before("checkout", "stuck"), 1);
        for (const char* state : {"never_started", "still_running", "completed"})
            QCOMPARE(run.after("orders>payments", state), 1);
        QCOMPARE(run.after("orders>payments", "false_timeouts"), 0);
        QCOMPARE(run.after("payments", "orphan_writes"), 2);
    }

    void aDeadlinePassedDownEndsTheWaste() {
        const Worlds run(
            twoTiers(R"(call.api.db.total_timeout = "10s")",
                     {"duration=1s", "service.db.latency=30s", "traffic.users.deadline=2s",
                      "service.api.budget=enforce", "service.api.reserve=500ms", "service.db.budget=enforce"}));
        const Worlds ignored(twoTiers(R"(call.api.db.total_timeout = "10s")",
                                      {"duration=1s", "service.db.latency=30s", "traffic.users.deadline=2s"}));
        QCOMPARE(ignored.after("api", "wasted"), 8);
        QCOMPARE(ignored.after("db", "wasted"), 20);
        QCOMPARE(run.after("db", "wasted"), 0);
        QCOMPARE(run.after("db", "reply_max"), 1500);
        QCOMPARE(run.after("api>db", "false_timeouts"), 1);
    }

    void queueAndIdleTimeoutsSurviveALeak() {
        const Worlds run(twoTiers(R"(service.db.threads = 4
incident.bug = { service = "db", kind = "leak", until = "4s" })",
                                  {"duration=20s", "service.db.queue_timeout=500ms", "service.db.idle_timeout=10s"}));
        QCOMPARE(run.before("users", "stuck"), 16);
        QCOMPARE(run.after("users", "timeout"), 6);
        QCOMPARE(run.after("users", "served"), 14);
    }

    void parallelAndDeferredCallsShortenTheChain() {
        const std::string latencies = R"(service.catalog.latency = "40ms"
service.payments.latency = "600ms"
service.shipping.latency = "2s")";
        const Worlds run(chain(latencies, {R"(service.orders.calls=[["catalog", "payments"], "shipping"])",
                                           "call.orders.shipping.deferred=true"}));
        QCOMPARE(run.after("checkout", "max"), 600);
        QCOMPARE(run.after("orders>shipping", "deferred_failed"), 5);
        // The first failure ends the request, and payments works on for nobody.
        const Worlds together(chain(latencies, {R"(service.orders.calls=[["catalog", "payments", "shipping"]])"}));
        QCOMPARE(together.after("orders", "reply_max"), 300);
        QCOMPARE(together.after("payments", "wasted"), 1.5);
        QCOMPARE(together.after("orders>payments", "timeouts"), 0);
    }

    void refusedAndErrorsFailInDifferentPlaces() {
        const Worlds refused(
            twoTiers(R"(incident.x = { service = "db", kind = "refused" })", {"service.db.connect=5ms"}));
        QCOMPARE(refused.before("users", "failed"), 10);
        QCOMPARE(refused.before("db", "requests"), 0);
        QCOMPARE(refused.before("api", "reply_max"), 5);
        const Worlds errors(twoTiers(R"(incident.x = { service = "db", kind = "errors", from = "5s" })"));
        QCOMPARE(errors.before("users", "failed"), 5);
        QCOMPARE(errors.before("db", "requests"), 10);
    }

    void aThreadFreedAtAnInstantServesAnArrivalThen() {
        QCOMPARE(Worlds(twoTiers("service.api.threads = 1\nservice.api.queue = 0", {"service.db.latency=1s"}))
                     .before("users", "served"),
                 10);
    }

    void andACallThatArrivesThen() {
        const Worlds run(twoTiers(R"(service.api.latency = "1s"
service.db.threads = 1
service.db.queue = 0
traffic.zeta = { to = "db", every = "1min" })",
                                  {"duration=1s", "service.db.latency=1s"}));
        QCOMPARE(run.before("users", "served"), 1);
    }

    void aSurgeReachesUsersWhoAreThinking() {
        for (const char* duration : {"duration=10s", "duration=100s"}) {
            const ScenarioFile file =
                twoTiers(R"(incident.x = { traffic = "users", kind = "surge", factor = 100, from = "1s" })",
                         {duration, "traffic.users.think=90s", "traffic.users.users=10"});
            // From 1 s on, each user asks once a second.
            QCOMPARE(Worlds(file, {second, 10 * second}).before("users", "offered"), 90);
        }
    }

    void aRampStartsAnewFromANewRate() {
        const ScenarioFile file = twoTiers(R"(change = [{ at = "9s", set.traffic.users.rate = 2000 }])",
                                           {"traffic.users.rate=0", "traffic.users.ramp_to=0"});
        LAB_BETWEEN(Worlds(file).before("users", "offered"), 900, 1100);
    }

    void lifoServesTheNewestFirst() {
        const Worlds run(twoTiers("service.db.threads = 1",
                                  {"duration=1s", "traffic.users.batch=3", "service.db.queue_order=lifo"}));
        QCOMPARE(run.beforeRun.trace.requests[2].answered, 300 * millisecond);
        QCOMPARE(run.afterRun.trace.requests[2].answered, 200 * millisecond);
    }

    void aClosedLoopWaitsAndThinks() {
        QCOMPARE(
            Worlds(twoTiers("", {"traffic.users.think=400ms", "traffic.users.users=3"})).before("users", "offered"),
            60);
    }

    void ratesRampSurgeAndChangeAtOnce() {
        LAB_BETWEEN(
            Worlds(twoTiers("", {"traffic.users.rate=0", "traffic.users.ramp_to=2000"})).before("users", "offered"),
            9700, 10'300);
        const Worlds surge(
            twoTiers(R"(incident.x = { traffic = "users", kind = "surge", factor = 4, from = "2s", until = "4s" })",
                     {"traffic.users.rate=1000"}),
            {2 * second, 4 * second});
        LAB_BETWEEN(surge.before("users", "offered"), 7700, 8300);
        const Worlds changed(
            twoTiers(R"(change = [{ at = "9s", set.traffic.users.rate = 1000 }])", {"traffic.users.rate=0.001"}));
        LAB_BETWEEN(changed.before("users", "offered"), 900, 1100);
        QCOMPARE(changed.after("users", "offered"), changed.before("users", "offered"));
    }

    void aDefenceChangesNobodyElsesLuck() {
        const Worlds run(builtIn("mercado-live", {"service.orders.threads=1000", "service.orders.queue=0"}));
        const Worlds guarded(
            builtIn("mercado-live", {"service.orders.threads=1000", "call.orders.shipping.read_timeout=50ms",
                                     "call.orders.shipping.retries=2"}));
        for (const char* metric : {"offered", "p50", "p99", "max"})
            QCOMPARE(guarded.after("browse", metric), run.after("browse", metric));
    }

    void refusesPastTheWorkLimit() {
        LAB_CONTAINS(errorOf([] { Worlds(twoTiers("", {"traffic.users.rate=1e9"})); }), "limit of 200,000,000");
    }

    void percentilesAreExactAtAnySize() {
        for (const std::int64_t count : {1, 100, 1001, 400'000}) {
            Latencies latencies;
            std::vector<Time> all;
            for (std::int64_t index = 0; index < count; ++index)
                latencies.add(
                    all.emplace_back((index * 7919 % 50'021 + (index % 97 == 0 ? 9'000'000 : 0)) * microsecond));
            latencies.seal();
            std::ranges::sort(all);
            for (const Share share : {p50, p95, p99, p999, p100})
                QCOMPARE(latencies.percentile(share),
                         all[static_cast<std::size_t>((count * share.parts + share.whole - 1) / share.whole - 1)]);
            QCOMPARE(latencies.countAbove(20 * millisecond),
                     all.end() - std::ranges::upper_bound(all, 20 * millisecond));
        }
    }
};

LAB_SUITE(TimeoutsTest);
#include "timeouts_test.moc"
