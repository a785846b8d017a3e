#include "core/analysis/advice/advice.h"
#include "core/analysis/advice/proposal.h"
#include "core/scenario/edits.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class AdviceTest : public QObject {
    Q_OBJECT

    HealthyDays days_;

    std::vector<Finding> findingsOf(const ScenarioFile& file) {
        return advise(Evidence(file.scenario.finalAfter(), days_, nullptr));
    }

    QString levelOf(const ScenarioFile& file, const QString& rule, const std::string& where) {
        for (const Finding& finding : findingsOf(file))
            if (finding.rule == rule.toStdString() && finding.where == where)
                return finding.isProblem() ? "problem" : "note";
        return "nothing";
    }

private slots:
    void theModulesAnswerHasNoProblems() {
        for (const char* name : {"mercado", "mercado-chain", "cascade", "hierarchy"})
            QCOMPARE(std::ranges::count_if(findingsOf(builtIn(name)), &Finding::isProblem), 0);
    }

    void eachRuleFiresAndItsFixClearsIt_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("level");
        QTest::addColumn<QString>("where");
        QTest::addColumn<QStringList>("settings");
        const auto row = [](const char* rule, const char* level, const char* where, const QStringList& settings) {
            QTest::addRow("%s %s %s", rule, level, where) << rule << level << where << settings;
        };
        const QString shipping = "call.orders.shipping.";
        row("missing_timeout", "problem", "orders>shipping", {shipping + "read_timeout=none"});
        row("no_connect_timeout", "problem", "orders>shipping", {shipping + "connect_timeout=none"});
        row("unbounded_wait", "problem", "orders", {"service.orders.queue=none"});
        row("inverted", "problem", "orders>shipping", {shipping + "read_timeout=2s"});
        row("uniform", "problem", "orders>shipping", {shipping + "read_timeout=1200ms"});
        row("uniform", "problem", "orders", {"call.orders.catalog.read_timeout=650ms"});
        row("thin_margin", "note", "orders>payments", {"call.orders.payments.read_timeout=900ms"});
        row("thin_margin", "problem", "orders>payments",
            {"service.orders.latency=60ms", "call.orders.payments.read_timeout=1150ms"});
        row("excessive", "problem", "orders>shipping", {shipping + "read_timeout=30s"});
        row("below_p99", "problem", "orders>payments", {"call.orders.payments.read_timeout=300ms"});
        row("below_p99", "problem", "orders>shipping", {"traffic.checkout.deadline=330ms"});
        row("budget_overrun", "problem", "checkout", {"traffic.checkout.deadline=1s"});
        row("budget_overrun", "note", "checkout", {});
        row("pool_pressure", "problem", "orders", {shipping + "read_timeout=900ms"});
        row("retry_without_key", "problem", "orders>payments", {"call.checkout.orders.retries=1"});
        row("retry_amplification", "problem", "orders>shipping",
            {"call.checkout.orders.retries=2", shipping + "retries=2"});
        row("retry_without_jitter", "problem", "orders>shipping", {shipping + "retries=1"});
        row("no_room_to_retry", "note", "orders>payments", {"call.orders.payments.retries=1"});
        row("no_room_to_retry", "problem", "orders>payments",
            {"call.orders.payments.retries=1", "call.orders.payments.backoff=400ms"});
        row("breaker_without_timeout", "problem", "orders>shipping",
            {shipping + "read_timeout=none", shipping + "breaker.window=5"});
    }

    void eachRuleFiresAndItsFixClearsIt() {
        QFETCH(const QString, rule);
        QFETCH(const QString, level);
        QFETCH(const QString, where);
        QFETCH(const QStringList, settings);
        ScenarioFile file = builtIn("mercado-chain");
        for (const QString& setting : settings)
            file = withAssignment(file, setting.toStdString());
        QCOMPARE(levelOf(file, rule, where.toStdString()), level);
        for (const Finding& finding : findingsOf(file))
            if (finding.rule == rule.toStdString() && finding.where == where.toStdString())
                QVERIFY2(levelOf(withSettings(file, finding.fix), rule, finding.where) != level,
                         finding.fixText().c_str());
    }

    void aPoolThatOnlyAHandshakeWouldFillIsANote() {
        QCOMPARE(levelOf(builtIn("mercado"), "pool_pressure", "orders"), "note");
    }

    void anEnforcedDeadlineCountsAsATimeout() {
        const ScenarioFile file =
            twoTiers("service.api.threads = 4", {"traffic.users.deadline=2s", "service.api.budget=enforce"});
        QVERIFY(findingsOf(file).empty());
    }

    void aSuggestedConnectTimeoutIsNoLongerThanTheReadTimeoutOrASecond() {
        const auto suggested = [&](const std::string& more) {
            const std::vector<Finding> findings = findingsOf(twoTiers(more));
            const auto found = std::ranges::find(findings, "no_connect_timeout", &Finding::rule);
            return found == findings.end() ? never : std::get<Time>(found->fix.at(0).value);
        };
        QCOMPARE(suggested(R"(call.api.db.read_timeout = "300ms")"), 300 * millisecond);
        QCOMPARE(suggested(R"(call.api.db.read_timeout = "5s")"), second);
        // With none set, it goes by the one that is suggested: twice db's 100 ms.
        QCOMPARE(suggested(""), 200 * millisecond);
    }

    void aDeferredCallHoldsNoThread() {
        const ScenarioFile file = twoTiers("call.api.db.deferred = true");
        QCOMPARE(levelOf(file, "missing_timeout", "api>db"), "note");
        QCOMPARE(levelOf(file, "no_connect_timeout", "api>db"), "nothing");
    }

    void aPoolIsJudgedAtTheTopOfARamp() {
        const std::string body = "service.api = { threads = 64, queue = 8, calls = [\"db\"] }\n"
                                 "service.db.latency = \"30ms\"\ncall.api.db.read_timeout = \"300ms\"\n"
                                 "duration = \"10s\"\ntraffic.users = { to = \"api\", rate = 1 }";
        QVERIFY(levelOf(scenarioOf(body), "pool_pressure", "api") != "problem");
        QCOMPARE(levelOf(scenarioOf(body, {"traffic.users.ramp_to=500"}), "pool_pressure", "api"), "problem");
    }

    void aHealthyDayIsOneThatCouldHappen() {
        const std::string body = R"(duration = "60s"
service.api.calls = ["db"]
service.db = { threads = 4, latency = { p50 = "30ms", p99 = "120ms" } }
traffic.morning = { to = "api", rate = 70, until = "30s" }
traffic.evening = { to = "api", rate = 70, start = "30s" })";
        const auto p99With = [&](const std::vector<std::string>& settings) {
            return inMilliseconds(days_.unlimited(scenarioOf(body, settings).scenario.system)->replyP99({"api", "db"}));
        };
        LAB_BETWEEN(p99With({}), 120, 160);
        const std::vector<std::string> idle{"traffic.morning.rate=0", "traffic.evening.rate=0"};
        QCOMPARE(p99With(idle), 120);
        LAB_BETWEEN(p99With({idle[0], idle[1], "traffic.evening.ramp_to=20"}), 115, 125);
    }

    void blamesTheLimitThatWasPassedDown() {
        const ScenarioFile file = scenarioOf(R"(duration = "10s"
service.web.calls = ["api"]
service.api = { calls = ["db"], latency = "50ms", budget = "enforce", reserve = "120ms" }
service.db.latency = { p50 = "30ms", p99 = "120ms" }
traffic.users = { to = "web", rate = 5, deadline = "5s" }
call.web.api.total_timeout = "220ms")");
        const std::vector<Finding> findings = findingsOf(file);
        const auto finding = std::ranges::find_if(
            findings, [](const Finding& each) { return each.rule == "below_p99" && each.where == "api>db"; });
        QVERIFY(finding != findings.end());
        QCOMPARE(pathText(finding->fix.at(0).address), "call.web.api.total_timeout");
        QCOMPARE(levelOf(withSettings(file, finding->fix), "below_p99", "api>db"), "nothing");
    }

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

    void aHealthyDayEndsWhenCallsPileUpBehindOneFetch() {
        const ScenarioFile file = scenarioOf(R"(duration = "1s"
traffic.users = { to = "api", rate = 60 }
service.api = { threads = 1, calls = ["inner"] }
service.inner.part_of = "api"
call.users.api.cache = { keys = 2, coalesce = true })");
        QVERIFY(days_.unlimited(file.scenario.system)->run.stoppedEarly);
    }

    void limitsAtTheCalleeAndOnThePoolAreSeen() {
        const ScenarioFile cancelling =
            twoTiers("service.api.threads = 4", {"traffic.users.deadline=300ms", "service.api.cancels=true"});
        QCOMPARE(std::ranges::count_if(findingsOf(cancelling), &Finding::isProblem), 0);
        for (const auto& [text, rule] : {std::pair(R"(service.db.work_timeout = "50ms")", "below_p99"),
                                         {"call.api.db.connections = 2", "unbounded_wait"}}) {
            const ScenarioFile file = twoTiers(text);
            const std::vector<Finding> findings = findingsOf(file);
            const auto found = std::ranges::find(findings, rule, &Finding::rule);
            QVERIFY(found != findings.end());
            QCOMPARE(levelOf(withSettings(file, found->fix), rule, "api>db"), "nothing");
        }
        QCOMPARE(levelOf(twoTiers("call.api.db.share = 0"), "missing_timeout", "api>db"), "nothing");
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

    void measuresFiftyThousandHealthyCalls() {
        const auto day = days_.unlimited(builtIn("mercado-chain").scenario.finalAfter());
        for (const auto& [callee, healthyP99, timeout] :
             {std::tuple("catalog", 40, 100), {"payments", 320, 650}, {"shipping", 143, 300}}) {
            QCOMPARE(day->find({"orders", callee})->samples.count, 50'000);
            LAB_BETWEEN(inMilliseconds(day->replyP99({"orders", callee})), healthyP99 * 0.98, healthyP99 * 1.02);
            QCOMPARE(twiceP99(day->replyP99({"orders", callee})), timeout * millisecond);
        }
        const Latencies& shipping = day->find({"orders", "shipping"})->samples.replies;
        LAB_BETWEEN(static_cast<double>(shipping.countAbove(timeoutForFalseRate(shipping, 0.001, 1))), 40, 50);
    }

    void proposesFromTheInsideOut() {
        const ScenarioFile bare = withAfterReset(builtIn("hierarchy"));
        const Proposal proposal =
            proposeTimeouts(bare.scenario.finalAfter(), *days_.unlimited(bare.scenario.finalAfter()));
        QCOMPARE(proposal.settings.front().address.other, "storage");
        QVERIFY(proposal.misfits.empty());
        QCOMPARE(std::ranges::count_if(findingsOf(withSettings(bare, proposal.settings)), &Finding::isProblem), 0);
    }

    void saysWhenNothingFits() {
        const System after = builtIn("mercado-chain", {R"(service.payments.latency={ p50 = "420ms", p99 = "900ms" })"})
                                 .scenario.finalAfter();
        const Proposal proposal = proposeTimeouts(after, *days_.unlimited(after));
        QCOMPARE(proposal.misfits.size(), 1U);
        QVERIFY(
            std::ranges::count(proposal.settings, Override{addressOf({"orders", "payments"}, &CallPolicy::readTimeout),
                                                           1800 * millisecond}) == 1);
    }
};

LAB_SUITE(AdviceTest);
#include "advice_test.moc"
