#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace lab;
using namespace lab::test;

class ClosedLoopTest : public QObject {
    Q_OBJECT

    static ScenarioFile crowd(const std::string& more, const std::vector<std::string>& assignments = {}) {
        return scenarioOf(R"(duration = "30s"
service.web = {}
traffic.t = { to = "web", users = 20000, think = "10s" }
)" + more,
                          assignments);
    }

    /// Within four standard deviations of a Poisson count.
    static void expectArrivals(const ScenarioFile& file, TimeRange range, double expected) {
        LAB_BETWEEN(Worlds(file, range).before("t", "offered"), expected - 4 * std::sqrt(expected),
                    expected + 4 * std::sqrt(expected));
    }

private slots:
    void arrivalsAreSteadyFromTheFirstInstant_data() {
        QTest::addColumn<QString>("think");
        QTest::newRow("fixed") << "10s";
        QTest::newRow("exponential") << R"({ mean = "10s" })";
        QTest::newRow("log-normal") << R"({ p50 = "5s", p99 = "80s" })";
        QTest::newRow("uniform") << R"({ min = "1s", max = "19s" })";
        QTest::newRow("measured") << R"({ quantiles = [[0.3, "2s"], [0.5, "4s"], [0.9, "25s"]] })";
    }

    void arrivalsAreSteadyFromTheFirstInstant() {
        QFETCH(const QString, think);
        const ScenarioFile file = crowd("", {"traffic.t.think=" + think.toStdString(), "traffic.t.start=2s"});
        const double rate = file.scenario.system.traffics.at("t").requestRate();
        QCOMPARE(Worlds(file, {0, 2 * second}).before("t", "offered"), 0);
        for (const TimeRange range : {TimeRange{2 * second, 2100 * millisecond},
                                      {2 * second, 5 * second},
                                      {5 * second, 12 * second},
                                      {20 * second, 30 * second}})
            expectArrivals(file, range, rate * inSeconds(range.until - range.from));
    }

    void noChangeSendsACrowdAtOnce() {
        const TimeRange justAfter{15 * second, 15'100 * millisecond};
        expectArrivals(crowd(R"(change = [{ at = "15s", set.traffic.t.users = 40000 }])"), justAfter, 400);
        expectArrivals(crowd(R"(change = [{ at = "15s", set.traffic.t.until = "30s" }])", {"traffic.t.until=2s"}),
                       justAfter, 200);
        expectArrivals(crowd(R"(change = [{ at = "2s", set.traffic.t.start = "15s" }])"), justAfter, 200);
    }
};

LAB_SUITE(ClosedLoopTest);
#include "closed_loop_test.moc"
