#include "core/advice/rules.h"
#include "core/export/advice_formats.h"
#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class AdviceTest : public QObject {
    Q_OBJECT

    HealthyDays days_;

    Advice adviceOn(const ScenarioFile& file, bool withFixes = true) {
        return advise(file.scenario, days_, {}, {file.waivers, withFixes});
    }

    /// Empty, if there is none.
    Finding find(const ScenarioFile& file, const QString& rule, const std::string& where, bool withFixes = true) {
        for (const Finding& finding : adviceOn(file, withFixes).findings)
            if (finding.rule == rule.toStdString() && std::ranges::count(finding.places, where) > 0)
                return finding;
        return {};
    }

    QString levelOf(const ScenarioFile& file, const QString& rule, const std::string& where) {
        const Finding finding = find(file, rule, where, false);
        return finding.rule.empty() ? "nothing" : std::string(finding.levelName()).c_str();
    }

    ScenarioFile mended(ScenarioFile file) {
        for (;;) {
            const std::vector<Finding> findings = adviceOn(file).findings;
            const auto first =
                std::ranges::find_if(findings, [](const Finding& each) { return each.isProblem() && each.fix; });
            if (first == findings.end())
                return file;
            file = withSettingsFrom(file, 0, first->fix.value_or(Fix()).settings);
        }
    }

private slots:
    void theModulesAnswerHasNoProblems() {
        for (const char* name : {"mercado", "mercado-chain", "cascade", "hierarchy"})
            QCOMPARE(adviceOn(builtIn(name), false).count(Finding::Level::Problem), 0);
        const Finding handshake = find(builtIn("mercado"), "pool_pressure", "orders");
        QCOMPARE(handshake.trial.value_or(Trial()).name(), "shipping:unreachable");
        LAB_CONTAINS(handshake.message, "connect timeout of 1 s");
        LAB_CONTAINS(handshake.fix.value_or(Fix()).text, "shipping connect timeout to 300 ms");
    }

    void eachRuleFiresAndItsFixClearsIt_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("level");
        QTest::addColumn<QString>("where");
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QStringList>("settings");
        std::set<std::string_view> covered;
        const auto row = [&](const char* rule, const char* level, const char* where, const char* scenario,
                             const QStringList& settings) {
            covered.insert(rule);
            QTest::addRow("%s %s %s", rule, level, where) << rule << level << where << scenario << settings;
        };
        const QString shipping = "call.orders.shipping.";
        const QString storage = "call.database.storage.";
        row("overloaded", "problem", "orders", "mercado", {"service.orders.threads=1"});
        row("overloaded", "problem", "orders>catalog", "mercado",
            {"call.orders.catalog.connections=1", "call.orders.catalog.acquire_timeout=5ms", "traffic.browse.batch=2"});
        row("idle_race", "problem", "balancer>app", "idle-race", {"call.balancer.app.connection_idle=60s"});
        row("below_p99", "problem", "orders>shipping", "mercado", {shipping + "read_timeout=100ms"});
        row("below_p99", "problem", "checkout>orders", "mercado", {"traffic.checkout.deadline=100ms"});
        row("breaker_on_noise", "problem", "orders>catalog", "mercado",
            {"service.catalog.error_rate=0.002", "call.orders.catalog.breaker.window=1"});
        row("breaker_on_noise", "note", "orders>catalog", "mercado", {"call.orders.catalog.breaker.window=2"});
        row("target_missed", "problem", "browse", "mercado",
            {"service.catalog.error_rate=0.01", "traffic.browse.target.success=99.9"});
        row("breaker_without_timeout", "problem", "orders>shipping", "mercado",
            {shipping + "read_timeout=none", shipping + "breaker.window=5"});
        row("missing_timeout", "problem", "orders>shipping", "mercado", {shipping + "read_timeout=none"});
        row("no_connect_timeout", "note", "orders>shipping", "mercado", {shipping + "connect_timeout=none"});
        row("no_connect_timeout", "problem", "orders>shipping", "mercado",
            {shipping + "connect_timeout=none", "incident.hang={}"});
        row("unbounded_wait", "problem", "orders", "mercado", {"service.orders.queue=none"});
        row("unbounded_wait", "problem", "orders>shipping", "mercado", {shipping + "connections=2"});
        row("leaked_slots", "problem", "db", "leak", {"service.db.idle_timeout=none"});
        row("abandoned_work", "problem", "db", "runaway-query", {"service.report.work_timeout=none"});
        row("missing_fallback", "problem", "orders>catalog", "mercado", {"call.orders.catalog.optional=true"});
        row("missing_retry", "problem", "orders>shipping", "mercado", {"incident.hang.share=0.2"});
        row("lost_jobs", "problem", "backend>email", "deferred-email", {"call.backend.email.retries=0"});
        row("fallback_writes_twice", "problem", "orders>payments", "mercado-chain",
            {"service.shipping.writes=true", "call.orders.payments.fallback_to=shipping",
             "incident.hang.latency=60ms"});
        row("retry_without_key", "problem", "orders>payments", "double-charge",
            {"call.orders.payments.idempotency_key=false"});
        row("excessive", "problem", "orders>shipping", "mercado", {shipping + "read_timeout=30s"});
        row("inverted", "problem", "database>storage", "hierarchy", {storage + "total_timeout=7s"});
        row("inverted", "note", "orders>shipping", "mercado", {"traffic.checkout.deadline=250ms"});
        row("uniform", "problem", "database>storage", "hierarchy", {storage + "total_timeout=5s"});
        row("uniform", "note", "orders", "mercado", {"call.orders.catalog.read_timeout=300ms"});
        row("thin_margin", "problem", "database>storage", "hierarchy", {storage + "total_timeout=4900ms"});
        row("thin_margin", "note", "database>storage", "hierarchy", {storage + "total_timeout=4550ms"});
        row("budget_overrun", "note", "checkout", "mercado-chain", {"traffic.checkout.deadline=1s"});
        row("no_room_to_retry", "note", "orders>shipping", "mercado",
            {"traffic.checkout.deadline=500ms", shipping + "retries=1"});
        row("no_room_to_retry", "problem", "orders>shipping", "mercado",
            {"traffic.checkout.deadline=330ms", shipping + "retries=1"});
        row("retry_amplification", "problem", "database>storage", "hierarchy",
            {storage + "retries=2", "call.backend.database.retries=2"});
        row("retry_without_jitter", "note", "orders>shipping", "mercado", {shipping + "retries=1"});
        row("orphan_writes", "problem", "db_write", "cascade-uniform", {});
        row("pool_pressure", "problem", "orders", "mercado", {shipping + "read_timeout=1500ms"});
        QCOMPARE(covered.size(), advice::rules().size());
    }

    void eachRuleFiresAndItsFixClearsIt() {
        QFETCH(const QString, rule);
        QFETCH(const QString, level);
        QFETCH(const QString, where);
        QFETCH(const QString, scenario);
        QFETCH(const QStringList, settings);
        ScenarioFile file = builtIn(scenario.toStdString());
        for (const QString& setting : settings)
            file = setting == "incident.hang={}"
                       ? readScenario(replaced(file.text, "kind = \"slow\"\nlatency = \"3s\"", "kind = 'unreachable'"))
                       : withAssignment(file, setting.toStdString());
        QCOMPARE(levelOf(file, rule, where.toStdString()), level);
        const Finding finding = find(file, rule, where.toStdString());
        QVERIFY(!finding.isProblem() || finding.trial);
        QVERIFY2(finding.fix, finding.whyNoFix.c_str());
        QVERIFY(levelOf(withSettings(file, finding.fix.value_or(Fix()).settings), rule, finding.places[0]) != level);
    }

    void whateverEndsAHungCallCountsAsATimeout() {
        for (const char* limit : {"service.api.budget=enforce", "service.api.budget=clip_read",
                                  "service.api.cancels=true", "service.api.work_timeout=1s", "call.api.db.share=0"})
            QCOMPARE(levelOf(twoTiers("", {"traffic.users.deadline=2s", limit}), "missing_timeout", "api>db"),
                     "nothing");
        QCOMPARE(levelOf(twoTiers("", {"traffic.users.deadline=2s"}), "missing_timeout", "api>db"), "problem");
        QCOMPARE(levelOf(twoTiers("call.api.db.deferred = true"), "missing_timeout", "api>db"), "note");
    }

    void aDeadlineProtectsAPoolOnlyIfItGetsThere() {
        const std::string body = R"(duration = "20s"
traffic.users = { to = "web", rate = 10, deadline = "500ms" }
service = { web.calls = ["api"], api = { calls = ["db"], budget = "enforce", threads = 16, queue = 4 }, db.latency = "20ms" }
call = { api.db.read_timeout = "10s", web.api.read_timeout = "12s" })";
        QCOMPARE(levelOf(scenarioOf(body), "pool_pressure", "api"), "problem");
        QCOMPARE(levelOf(scenarioOf(body, {"service.web.budget=enforce"}), "pool_pressure", "api"), "nothing");
    }

    void aRareTrafficIsJudgedApart() {
        const ScenarioFile file = scenarioOf(R"(duration = "20s"
service = { proxy.calls = ["app"], app.latency = "10ms", bank.latency = "400ms" }
traffic.browse = { to = "proxy", rate = 500 }
traffic.pay = { to = "proxy", rate = 2, route.app = ["bank"] }
call.proxy.app.read_timeout = "50ms")");
        LAB_CONTAINS(find(file, "below_p99", "proxy>app", false).message, "0 % of pay is served");
        QCOMPARE(Worlds(mended(file)).after("pay", "success_rate"), 100);
    }

    void timeoutsAreSummedAtEveryLayer() {
        const ScenarioFile file = scenarioOf(R"(duration = "20s"
traffic.users = { to = "web", rate = 1 }
service = { web.calls = ["api"], api.calls = ["a", "b"], a.latency = "20ms", b.latency = "20ms" }
call.web.api.total_timeout = "1500ms"
call.api = { a = { total_timeout = "900ms", fallback = "1ms" }, b = { total_timeout = "900ms", fallback = "1ms" } }
incident = { x = { service = "a", kind = "hang" }, y = { service = "b", kind = "hang" } })");
        QCOMPARE(levelOf(file, "budget_overrun", "api"), "problem");
        QCOMPARE(Worlds(mended(file)).after("users", "success_rate"), 100);
    }

    void aTimeoutOnAWriteComesWithWhatMakesItSafe() {
        const ScenarioFile file =
            mended(twoTiers("incident.x = { service = 'db', kind = 'slow', factor = 10 }", {"service.db.writes=true"}));
        QCOMPARE(levelOf(file, "missing_timeout", "api>db"), "nothing");
        QCOMPARE(Worlds(file).after("db", "orphan_writes"), 0);
    }

    void anOutageIsNeverTradedForChargesOnFailedOrders() {
        const Finding finding = find(withAfterReset(builtIn("mercado-chain")), "missing_timeout", "orders>shipping");
        QVERIFY(!finding.fix);
        LAB_CONTAINS(finding.whyNoFix, "writes for failed requests rise");
    }

    void noFixLosesAJob() {
        const ScenarioFile file = scenarioOf(R"(duration = "60s"
service = { app.calls = ["worker"], worker = { threads = 8, latency = "200ms" } }
traffic.web = { to = "app", rate = 15 }
call.app.worker.deferred = true
incident.stall = { service = "worker", kind = "hang", from = "10s", until = "40s" })");
        const std::vector<Finding> findings = adviceOn(file).findings;
        QVERIFY(!findings.empty());
        for (const Finding& finding : findings)
            QCOMPARE(
                Worlds(withSettings(file, finding.fix.value_or(Fix()).settings)).after("app>worker", "deferred_failed"),
                0);
    }

    void aScenarioWhoseRetriesRunAwayStillGetsAdvice() {
        const Advice advice = adviceOn(scenarioOf(R"(duration = "10s"
traffic.users = { to = "a", rate = 1 }
service = { a.calls = ["b"], b.calls = ["c"], c.calls = ["d"], d.latency = "1ms" }
call = { a.b.retries = 1000, b.c.retries = 1000, c.d.retries = 1000 }
incident.x = { service = "d", kind = "errors" })"),
                                       false);
        QVERIFY(std::ranges::count(advice.findings, "retry_amplification", &Finding::rule) > 0);
        LAB_CONTAINS(toText(advice), "so it was not tried");
    }

    void aSlowTailIsCutToMeetATarget() {
        const ScenarioFile file =
            twoTiers("", {R"(service.db.latency={ p50 = "40ms", p99 = "900ms" })", "traffic.users.target.p99=300ms"});
        QCOMPARE(levelOf(file, "target_missed", "users"), "problem");
        QCOMPARE(levelOf(mended(file), "target_missed", "users"), "nothing");
    }

    void anOptionalCallMayBeCutOnPurpose() {
        const std::vector<std::string> cut{"call.api.db.total_timeout=50ms", "call.api.db.fallback=0ms"};
        QCOMPARE(levelOf(twoTiers("", cut), "below_p99", "api>db"), "problem");
        QCOMPARE(levelOf(twoTiers("call.api.db.optional = true", cut), "below_p99", "api>db"), "note");
    }

    void aBurstThatStarvesOthersIsAnOverload() {
        const ScenarioFile file = scenarioOf(R"(duration = "60s"
service = { web = { threads = 10, queue = 500 }, render.latency = "300ms" }
traffic.nightly = { to = "web", every = "20s", batch = 100, route.web = ["render"] }
traffic.pages = { to = "web", rate = 50, deadline = "1s" })");
        const Finding first = adviceOn(file).findings.at(0);
        QCOMPARE(first.rule, "overloaded");
        LAB_CONTAINS(first.fix.value_or(Fix()).text, "web threads");
    }

    void aPartThatHangsIsStoppedByItsWorkTimeout() {
        const ScenarioFile file = mended(scenarioOf(R"(duration = "20s"
service = { web = {}, db = { threads = 8, queue = 8 }, read = { part_of = "db", latency = "5ms" }, write = { part_of = "db", latency = "20ms" } }
traffic = { home = { to = "web", rate = 50, route.web = ["read"] }, pay = { to = "web", rate = 10, route.web = ["write"] } })"));
        QVERIFY(file.scenario.finalAfter().workTimeoutAt("write") != never);
    }

    void aFixOwnsUpToWhatItCostsUnderOtherFaults() {
        LAB_CONTAINS(find(twoTiers(""), "missing_timeout", "api>db").fix.value_or(Fix()).cost,
                     "When db is 10 × slower: users served 100 % → 0 %");
    }

    void whatIsLostWithNothingBrokenIsNotBlamedOnAFault() {
        const ScenarioFile file = scenarioOf(R"(duration = "20s"
service = { web = {}, prices = { latency = "50ms", threads = 4, queue = 2 }, bank.latency = "10ms" }
traffic = { view = { to = "web", rate = 200, route.web = ["prices"] }, pay = { to = "web", rate = 5, route.web = ["bank"] } }
call.web = { prices = { total_timeout = "1s", cache = { keys = 300, ttl = "none" } }, bank.total_timeout = "1s" }
incident.x = { service = "bank", kind = "errors", from = "10s" })");
        QVERIFY(Worlds(file).after("view", "success_rate") < 98);
        QCOMPARE(levelOf(file, "pool_pressure", "prices"), "nothing");
        QCOMPARE(levelOf(file, "pool_pressure", "view"), "nothing");
    }

    void aFallbackServiceThatIsTooSmallGetsMoreThreads() {
        const ScenarioFile file = twoTiers(R"(service.spare = { latency = "100ms", threads = 1, queue = 4 }
call.api = { db = { total_timeout = "300ms", fallback_to = "spare" }, spare.total_timeout = "1s" })",
                                           {"traffic.users.every=30ms"});
        LAB_CONTAINS(find(file, "pool_pressure", "spare").fix.value_or(Fix()).text, "spare threads");
    }

    void endingAnOutageIsNotRefusedOverErrorsThatAreAlwaysThere() {
        const ScenarioFile file = scenarioOf(R"(duration = "30s"
traffic.pay = { to = "api", rate = 40 }
service = { api.calls = ["check", "ledger", "mail"], check.latency = "5ms", ledger.writes = true, mail.error_rate = 0.01 }
call.api.check = { total_timeout = "100ms", breaker = { window = 1, open_for = "10s" } }
incident.x = { service = "check", kind = "errors", share = 0.01 })");
        QVERIFY(find(file, "breaker_on_noise", "api>check").fix);
    }

    void aFixForOneTrafficIsNotOfferedForAnothersTarget() {
        const ScenarioFile file =
            twoTiers("service.ping.latency = '5ms'\ntraffic.probe = { to = 'ping', rate = 5, target.p99 = '2ms' }",
                     {"call.api.db.read_timeout=50ms"});
        const Finding missed = find(file, "target_missed", "probe");
        QVERIFY(missed.isProblem() && !missed.rule.empty() && !missed.fix);
    }

    void aPileThatOnlyLiftingTheLimitsMakesIsNoHealthyP99() {
        const ScenarioFile file = scenarioOf(R"(duration = "20s"
traffic.users = { to = "api", rate = 200 }
service = { api.calls = ["gate", "db"], gate.latency = { min = "0ms", max = "100ms" }, db = { threads = 1, latency = "20ms" } }
call.api.gate.read_timeout = "10ms")");
        QVERIFY(days_.steady(file.scenario.system)->slowestTrafficsP99({"api", "db"}) < second);
    }

    void oneCauseIsToldOnce() {
        const std::vector<Finding> findings = adviceOn(readScenario(treeOfServices(13, 3, 10, 10)), false).findings;
        QCOMPARE(findings.at(0).rule, "missing_timeout");
        QCOMPARE(findings.at(0).places.size(), 12U);
        QVERIFY(findings.size() <= 2);
    }

    void aWaiverNeedsAReasonAndFollowsARename() {
        const ScenarioFile file = withWaiver(twoTiers(""), {"missing_timeout", "api>db", "The driver has its own"});
        QCOMPARE(levelOf(file, "missing_timeout", "api>db"), "waived");
        QCOMPARE(levelOf(withRenamed(file, Section::Service, "db", "store"), "missing_timeout", "api>store"), "waived");
        LAB_CONTAINS(errorOf([&] { withWaiver(file, {"uniform", "", " "}); }), "needs a reason");
        LAB_CONTAINS(toText(adviceOn(withWaiver(file, {"unifrom", "", "x"}))), "did you mean uniform");
        LAB_CONTAINS(toText(adviceOn(withWaiver(file, {"uniform", "", "x"}))), "matches no finding");
    }

    void aPrintedFixIsSafeInAShell() {
        QCOMPARE(commandLineOf({{addressOf({"web", "it's $db"}, &CallPolicy::readTimeout), second}}),
                 "--set 'call.web.\"it'\\''s $db\".read_timeout=1s'");
    }
};

LAB_SUITE(AdviceTest);
#include "advice_test.moc"
