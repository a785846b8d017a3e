#include "core/engine/kernel/least_loads.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

#include <random>

using namespace lab;
using namespace lab::test;

class DefencesTest : public QObject {
    Q_OBJECT

    static constexpr const char* broken = "incident.broken = { service = \"db\", kind = \"errors\" }\n";

    static std::vector<Time> waitsOf(const std::string& jitter) {
        const Worlds run(
            twoTiers(broken, {"traffic.users.every=10ms", "call.api.db.retries=3", "call.api.db.backoff=100ms",
                              "call.api.db.backoff_cap=350ms", "call.api.db.jitter=" + jitter}));
        std::map<std::uint64_t, int> seen;
        std::vector<Time> secondWaits;
        for (const CallNote& note : run.afterRun.trace.notes)
            if (++seen[note.request] == 2)
                secondWaits.push_back(note.until - note.from);
        std::ranges::sort(secondWaits);
        return secondWaits;
    }

private slots:
    void retriesMultiplyAcrossLayers() {
        const Worlds run(twoTiers(std::string(broken) + "call.users.api.retries = 2\ncall.api.db.retries = 2",
                                  {"duration=1s", "service.db.latency=10ms", "call.users.api.retries=0",
                                   "call.api.db.backoff=100ms", "call.api.db.backoff_cap=150ms"}));
        QCOMPARE(run.before("db", "requests"), 9);
        QCOMPARE(run.before("api>db", "amplification"), 3);
        QCOMPARE(run.after("db", "requests"), 3);
        QCOMPARE(run.after("api", "reply_max"), 280);
    }

    void eachJitterCoversItsRange() {
        for (const auto& [jitter, low, high] :
             {std::tuple("none", 200, 200), {"full", 0, 200}, {"equal", 100, 200}, {"decorrelated", 100, 350}}) {
            const std::vector<Time> waits = waitsOf(jitter);
            LAB_BETWEEN(inMilliseconds(waits.front()), low, low + 5);
            LAB_BETWEEN(inMilliseconds(waits.back()), high - 5, high);
        }
    }

    void anEnforcedLimitEndsABackoff() {
        const auto run = [](const std::string& budget) {
            return Worlds(twoTiers(broken, {"traffic.users.deadline=500ms", "call.api.db.retries=1",
                                            "call.api.db.backoff=2s", "service.api.budget=" + budget}));
        };
        QCOMPARE(run("enforce").after("api", "reply_max"), 500);
        QCOMPARE(run("clip_read").after("api", "reply_max"), 2100);
        QCOMPARE(run("clip_read").after("api>db", "attempts"), 10);
    }

    void aRetryBudgetEndsTheStorm() {
        const Worlds run(builtIn("retry-storm"));
        LAB_BETWEEN(run.before("users", "served"), 790, 810);
        LAB_BETWEEN(run.before("db", "requests"), 27'000, 27'400);
        LAB_BETWEEN(run.after("users", "served"), 7700, 8000);
    }

    void aStormPastTheLimitSaysSo() {
        const ScenarioFile storm =
            twoTiers("service.db.threads = 1",
                     {"traffic.users.batch=5000", "call.api.db.total_timeout=1ms", "call.api.db.retries=1000"});
        LAB_CONTAINS(errorOf([&] { simulate(storm.scenario.world(Side::After), Graph(storm.scenario)); }),
                     "passed the limit of 2,000,000 attempts in flight");
    }

    void aKeyStopsTheSecondCharge() {
        const Worlds run(twoTiers(R"(service.db.writes = true
call.api.db = { read_timeout = "650ms", retries = 1 }
incident.lost = { service = "db", kind = "lost_reply", until = "500ms" })",
                                  {"duration=1s", "service.db.latency=200ms", "call.api.db.idempotency_key=true"}));
        QCOMPARE(run.before("db", "duplicate_writes"), 1);
        QCOMPARE(run.after("db", "writes"), 1);
        QCOMPARE(run.after("users", "max"), 850);
    }

    void reconciliationFindsTheTruth() {
        const Worlds run(builtIn("unknown-outcome", {"call.orders.payments.reconcile_after=5s"}));
        QCOMPARE(run.after("checkout", "degraded"), 3);
        QCOMPARE(run.after("orders>payments", "found_done"), 2);
        QCOMPARE(run.after("payments", "orphan_writes"), 0);
    }

    void theBreakerOpensProbesAndCloses() {
        const std::string slow = R"(incident.slow = { service = "db", kind = "slow", latency = "3s", until = "12s" })";
        const std::vector<std::string> breaker{
            "duration=20s", R"(call.api.db.breaker={ window = 4, threshold = 0.5, open_for = "5s", probes = 2 })",
            "call.api.db.fallback=5ms"};
        const Worlds run(twoTiers(slow + "\ncall.api.db.read_timeout = \"300ms\"", breaker));
        QCOMPARE(run.before("users", "timeout"), 12);
        QCOMPARE(run.after("api>db", "timeouts"), 6);
        QCOMPARE(run.after("api>db", "refused"), 10);
        QCOMPARE(run.after("users", "degraded"), 16);
        QCOMPARE(run.afterRun.trace.breakers.at(1).opened, 10'300 * millisecond);
        QCOMPARE(Worlds(twoTiers(slow, breaker)).after("api>db", "breaker_opens"), 0);
    }

    void aBulkheadsRefusalIsNotRetried() {
        const Worlds run(twoTiers("", {"traffic.users.batch=5", "call.api.db.bulkhead=2", "call.api.db.retries=3"}));
        QCOMPARE(run.after("api>db", "refused"), 30);
        QCOMPARE(run.after("users", "rejected"), 30);
        QCOMPARE(run.after("api>db", "attempts"), 20);
    }

    void aBulkheadSetInMidRunCountsWhatIsStuck() {
        const Worlds run(
            twoTiers(R"(change = [{ at = "3500ms", set.call.api.db.bulkhead = 2 }])", {"service.db.latency=6s"}));
        // Four are in flight at the change, and the third of them ends at 8 s.
        QCOMPARE(run.after("api>db", "refused"), 4);
    }

    void retuningAnOpenBreakerLeavesItOpen() {
        const Worlds run(
            twoTiers(std::string(broken) + R"(change = [{ at = "5s", set.call.api.db.breaker.open_for = "2min" }])",
                     {R"(call.api.db.breaker={ window = 2, open_for = "1min" })"}));
        QCOMPARE(run.after("api>db", "attempts"), 2);
    }

    void aRefusedRetryLeavesTheTimeoutPending() {
        const Worlds run(twoTiers("", {"duration=1s", "call.api.db.read_timeout=50ms", "call.api.db.retries=1",
                                       "call.api.db.breaker.window=1", "call.api.db.reconcile_after=1s"}));
        QCOMPARE(run.after("api>db", "found_done"), 1);
    }

    void aCallThatWasNeverSentIsNotCachedAsAFailure() {
        const Worlds run(twoTiers(R"(traffic.hasty = { to = "api", every = "1min", deadline = "1ms" }
service.api.budget = "clip_read"
service.api.latency = "5ms"
call.api.db.cache = { keys = 1, errors_for = "1min" })"));
        QCOMPARE(run.before("users", "served"), 10);
    }

    void aHedgeCutsTheTailForLittleLoad() {
        const Worlds run(builtIn("hedge", {"duration=200s"}));
        QCOMPARE(run.before("users", "p99"), 1000);
        QCOMPARE(run.after("users", "p99"), 30);
        LAB_BETWEEN(run.after("api>store", "attempts"), 20'330, 20'470);
    }

    void aFallbackUsesTheReserveButNeverPassesTheDeadline() {
        const auto run = [](const std::string& fallback) {
            return Worlds(
                twoTiers("", {"service.db.latency=5s", "traffic.users.deadline=1s", "service.api.budget=enforce",
                              "service.api.reserve=100ms", "call.api.db.fallback=" + fallback}));
        };
        QCOMPARE(run("50ms").after("users", "max"), 950);
        QCOMPARE(run("200ms").after("users", "timeout"), 10);
        QCOMPARE(run("200ms").after("api", "reply_max"), 1000);
    }

    void aCacheAnswersGoesStaleAndIsFlushed() {
        const std::string cache = "call.api.db.cache = { keys = 1, ttl = \"2500ms\" }\n";
        QCOMPARE(Worlds(twoTiers(cache)).before("db", "requests"), 4);
        QCOMPARE(Worlds(twoTiers(cache + R"(incident.x = { service = "db", kind = "flush", from = "500ms" })",
                                 {"duration=2s"}))
                     .before("db", "requests"),
                 2);
        const Worlds run(twoTiers(cache + broken, {"incident.broken.from=1s", "call.api.db.cache.serve_stale=true",
                                                   "call.api.db.cache.errors_for=1min"}));
        QCOMPARE(run.before("users", "failed"), 7);
        QCOMPARE(run.after("users", "degraded"), 7);
        QCOMPARE(run.after("db", "requests"), 2);
    }

    void aRateLimitAllowsOneSecondsBurst() {
        QCOMPARE(Worlds(twoTiers("", {"traffic.users.batch=50", "service.api.rate_limit=20"})).after("users", "served"),
                 200);
        QCOMPARE(
            Worlds(twoTiers("", {"traffic.users.every=100ms", "service.api.rate_limit=10"})).after("users", "rejected"),
            0);
    }

    void leastBusyAvoidsABadReplica() {
        const Worlds run(twoTiers(R"(service.db.replicas = 2
incident.x = { service = "db", kind = "hang", replica = 2 })",
                                  {"service.db.balance=least_busy"}));
        QCOMPARE(run.before("users", "stuck"), 5);
        QCOMPARE(run.after("users", "stuck"), 1);
    }

    void leastBusyPicksWhatALookAtEveryReplicaWould() {
        std::mt19937 random(8);
        std::vector<std::int64_t> loads(40);
        LeastLoads least;
        for (const std::size_t replicas : {2U, 5U, 16U, 40U, 17U, 3U, 1U})
            for (int turn = 0; turn < 2000; ++turn) {
                const std::size_t start = random() % replicas;
                std::size_t expected = start;
                for (std::size_t step = 1; step < replicas; ++step)
                    if (const std::size_t replica = (start + step) % replicas; loads[replica] < loads[expected])
                        expected = replica;
                QCOMPARE(least.find(replicas, start, [&](std::size_t replica) { return loads[replica]; }), expected);
                ++loads[turn % 3 == 0 ? random() % loads.size() : expected];
                if (const std::size_t freed = random() % loads.size(); loads[freed] > 0)
                    least.update(freed, --loads[freed]);
            }
    }

    void aLeakedSlotIsNoContention() {
        const Worlds run(twoTiers(R"(service.db.contention = 1
incident.x = { service = "db", kind = "leak" })"));
        QCOMPARE(run.before("users", "max"), 100);
    }

    void whatATimeoutSetsOffFindsTheThreadThatTheSameInstantFrees() {
        const std::string slowAtFirst = R"(service.db.threads = 1
service.db.queue = 0
service.db.budget = "enforce"
call.api.db.total_timeout = "500ms"
incident.x = { service = "db", kind = "slow", latency = "5s", until = "100ms" })";
        QCOMPARE(Worlds(twoTiers(slowAtFirst, {"call.api.db.retries=1"})).after("users", "served"), 10);
        // The second of a pair waits at api, and calls db the instant that the first gives up.
        const Worlds pair(twoTiers(slowAtFirst, {"traffic.users.batch=2", "service.api.threads=1"}));
        QCOMPARE(pair.after("users", "served"), 19);
    }

    void contentionSlowsACrowd() {
        QCOMPARE(Worlds(twoTiers("service.db.contention = 0.5", {"traffic.users.batch=3"})).before("users", "max"),
                 200);
    }
};

LAB_SUITE(DefencesTest);
#include "defences_test.moc"
