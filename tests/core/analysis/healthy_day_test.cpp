#include "core/analysis/healthy_day.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

using namespace lab;
using namespace lab::test;

class HealthyDayTest : public QObject {
    Q_OBJECT

    HealthyDays days_;

private slots:
    void measuresFiftyThousandHealthyCalls() {
        const auto day = days_.unlimited(builtIn("mercado-chain").scenario.finalAfter());
        for (const auto& [callee, healthyP99, timeout] :
             {std::tuple("catalog", 40, 100), {"payments", 320, 650}, {"shipping", 143, 300}}) {
            QCOMPARE(day->find({"orders", callee})->samples().count, 50'000);
            LAB_BETWEEN(inMilliseconds(day->replyP99({"orders", callee})), healthyP99 * 0.98, healthyP99 * 1.02);
            QCOMPARE(twiceP99(day->replyP99({"orders", callee})), timeout * millisecond);
        }
        const Latencies& shipping = day->find({"orders", "shipping"})->samples().replies;
        LAB_BETWEEN(static_cast<double>(shipping.countAbove(timeoutForFalseRate(shipping, 0.001, 1))), 40, 50);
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

    void aHealthyDayEndsWhenCallsPileUpBehindOneFetch() {
        const ScenarioFile file = scenarioOf(R"(duration = "1s"
traffic.users = { to = "api", rate = 60 }
service.api = { threads = 1, calls = ["inner"] }
service.inner.part_of = "api"
call.users.api.cache = { keys = 2, coalesce = true })");
        QVERIFY(days_.unlimited(file.scenario.system)->run.stoppedEarly);
    }

    void aBurstIsNotEndlessLoad() {
        const ScenarioFile file = scenarioOf(R"(duration = "10s"
service.db = { threads = 1, latency = "100ms" }
traffic.burst = { to = "db", every = "500ms", until = "100ms", batch = 10 })");
        QCOMPARE(days_.unlimited(file.scenario.system)->replyP99({"burst", "db"}), second);
    }

    void aRareTrafficHasItsOwnP99() {
        const auto day = days_.unlimited(scenarioOf(R"(duration = "10s"
service = { proxy.calls = ["app"], app.latency = "10ms", bank.latency = "400ms" }
traffic.browse = { to = "proxy", rate = 1000 }
traffic.pay = { to = "proxy", rate = 2, route.app = ["bank"] })")
                                             .scenario.system);
        QCOMPARE(day->replyP99({"proxy", "app"}), 10 * millisecond);
        QCOMPARE(day->slowestTrafficsP99({"proxy", "app"}), 410 * millisecond);
    }
};

LAB_SUITE(HealthyDayTest);
#include "healthy_day_test.moc"
