#include "core/export/advice_formats.h"
#include "core/scenario/edits.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class ProtectTest : public QObject {
    Q_OBJECT

    HealthyDays days_;

    static ScenarioFile smallShop(const std::vector<std::string>& settings = {}) {
        return scenarioOf(R"(duration = "30s"
traffic.browse = { to = "app", rate = 40, deadline = "1s", route.app = ["db", "hints"], target = { success = 99.9, p99 = "400ms" } }
traffic.pay = { to = "app", rate = 6, deadline = "3s", route.app = ["db", "bank", "mail"] }
service.app = { latency = "3ms", threads = 24, queue = 12 }
service.db.latency = { p50 = "4ms", p99 = "20ms" }
service.hints.latency = { p50 = "20ms", p99 = "90ms" }
service.bank = { latency = { p50 = "200ms", p99 = "500ms" }, writes = true }
service.mail = { latency = "100ms", threads = 4 }
call.app = { hints.optional = true, mail.deferred = true })",
                          settings);
    }

private slots:
    void itContainsEveryHangAndSetsOnlyWhatItMay() {
        const ScenarioFile file = smallShop();
        const Protection protection = protect(file.scenario, days_, {});
        const ScenarioFile result = withProtection(file, protection);
        QVERIFY(protection.meetsTargets);
        QVERIFY(protection.servedAfter > protection.servedBefore + 20);
        QVERIFY(result.scenario.system == file.scenario.system);
        for (const auto& [address, value] : result.scenario.after) {
            QVERIFY(!address.has(Trait::OwnersChoice));
            QVERIFY(!address.is(&CallPolicy::fallback) || address.other == "hints");
            QVERIFY(!address.is(&CallPolicy::reconcileAfter) || address.other == "bank");
        }
        // Those two would be different faults, since one follows the timeout.
        QVERIFY(toText(protection).find("is just under its limit") == std::string::npos);
        for (const Protection::Measure& measure : protection.measures)
            LAB_CONTAINS(result.text, ("# " + measure.reason + "\n").c_str());
        for (const Breakage::Row& row : breakEverything(result.scenario, {}).rows) {
            QVERIFY(row.cells[0].lowest(Breakage::Reading::Role::Bystander, Side::After).value_or(100) >= 99);
            QVERIFY(row.service != "bank" || !row.cells[1].hasSideEffect(Side::After));
        }
        QCOMPARE(advise(result.scenario, days_, {}, {.withFixes = false}).count(Finding::Level::Problem), 0);
    }

    void theSameInputGivesTheSameAnswer() {
        const Scenario scenario = builtIn("mercado-live").scenario;
        QCOMPARE(toText(protect(scenario, days_, {1})), toText(protect(scenario, days_, {3})));
    }

    void itSaysWhyATargetCannotBeMet() {
        const Protection slow = protect(twoTiers("", {"traffic.users.target.p99=50ms"}).scenario, days_, {});
        QVERIFY(!slow.meetsTargets);
        LAB_CONTAINS(toText(slow), "as slow with every limit lifted");
        const Protection small = protect(twoTiers("service.api.threads = 1\nservice.api.queue = 0",
                                                  {"traffic.users.every=60ms", "traffic.users.target.success=99"})
                                             .scenario,
                                         days_, {});
        QVERIFY(!small.meetsTargets);
        LAB_CONTAINS(toText(small), "leaves this to you: Set api threads to 2");
    }

    void itMendsAHealthyDayThatALimitSpoils() {
        const ScenarioFile file = twoTiers("call.api.db.read_timeout = '50ms'", {"traffic.users.target.success=99"});
        const Protection protection = protect(file.scenario, days_, {});
        QVERIFY(protection.meetsTargets);
        QCOMPARE(Worlds(withProtection(file, protection)).after("users", "success_rate"), 100);
    }
};

LAB_SUITE(ProtectTest);
#include "protect_test.moc"
