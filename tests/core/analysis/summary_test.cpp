#include "core/analysis/effect.h"
#include "core/analysis/plain_words.h"
#include "core/analysis/replay/narration.h"
#include "core/analysis/replay/replay.h"
#include "core/analysis/summary.h"
#include "core/engine/simulate.h"
#include "core/export/sheet.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <ranges>
#include <set>

using namespace lab;
using namespace lab::test;

class SummaryTest : public QObject {
    Q_OBJECT

    static Summary summarised(const Scenario& scenario) {
        const Graph graph(scenario);
        const Run before = simulate(scenario.world(Side::Before), graph);
        const Run after = simulate(scenario.world(Side::After), graph);
        return summaryOf(scenario, graph, before, after, naturalFocus(&before, scenario, graph), {});
    }

    static Narration narrated(const Scenario& scenario, Time now) {
        const Graph graph(scenario);
        const Run first = simulate(scenario.world(Side::Before), graph);
        const Focus focus = naturalFocus(&first, scenario, graph);
        struct Played {
            System system;
            std::shared_ptr<const TimeSeries> series;
            Snapshot snapshot;
        };
        const auto play = [&](Side side) {
            const Replay replay(scenario.world(side), graph, {{}, focus, scenario.system.duration}, nullptr);
            return Played{scenario.world(side).at(now), replay.series(focus, scenario.system.duration, nullptr),
                          replay.at(now)};
        };
        const Played before = play(Side::Before);
        const Played after = play(Side::After);
        return narrate(scenario, {}, {before.system, *before.series, before.snapshot.pools[focus.service]},
                       {after.system, *after.series, after.snapshot.pools[focus.service]}, graph,
                       surroundingsOf(scenario, graph, focus.service), now);
    }

private slots:
    void mercadosSummaryIsTheModulesTable() {
        const Summary summary = summarised(builtIn("mercado").scenario);
        std::vector<std::string> labels;
        std::ranges::transform(summary.results, std::back_inserter(labels), &Summary::Row::label);
        QCOMPARE(labels, (std::vector<std::string>{"browse served", "browse turned away", "browse p99 if served",
                                                   "Time with orders full", "Threads busy, of 8", "checkout"}));
        QVERIFY(summary.results[0].before.figure < 60);
        QCOMPARE(summary.results[0].after.figure, 100);
        QCOMPARE(summary.results[5].after.detail, "timed out in about 300 ms");
        QVERIFY(1 + summary.results.size() + summary.conditions.size() <= 14);
    }

    void noSummaryNamesAKeyOrRepeatsALabel() {
        for (const CatalogEntry& entry : catalog()) {
            if (entry.isLesson)
                continue;
            const Scenario scenario = builtIn(entry.name).scenario;
            const Summary summary = summarised(scenario);
            std::set<std::string> seen;
            for (const auto* rows : {&summary.results, &summary.conditions})
                for (const Summary::Row& row : *rows) {
                    // A service's own name may have an underscore.
                    std::string all = row.label + row.before.words + row.after.words;
                    for (const auto& [name, service] : std::views::reverse(scenario.system.services))
                        all = replaced(all, name, "");
                    QVERIFY2(all.find('_') == std::string::npos, all.c_str());
                    QVERIFY2(seen.insert(row.label).second || row.label == "Incident", row.label.c_str());
                }
        }
    }

    void theFirstSlidersBearOnTheIncidentAndDifferInName() {
        const Scenario scenario = readScenario(contentsOf(LAB_SOURCE_DIR "/tests/data/marketplace.toml")).scenario;
        const Graph graph(scenario);
        const std::string struck = scenario.system.incidents.begin()->second.service;
        const std::vector<Address> sliders = naturalSliders(scenario);
        QCOMPARE(sliders.at(0).other, struck);
        std::set<std::string> labels;
        for (const Link& link : graph.links)
            QVERIFY(labels.insert(distinctLabelOf(scenario.system, graph, addressOf(link, &CallPolicy::readTimeout)))
                        .second);
    }

    void anOverloadOffersItsQueueFirst() {
        const Scenario scenario = scenarioOf(R"(duration = "9s"
            traffic.t = { to = "a", rate = 50, ramp_to = 300 }
            service.a = { threads = 8, latency = "50ms" })")
                                      .scenario;
        const std::vector<Address> sliders = naturalSliders(scenario);
        QCOMPARE(sliders.size(), 3U);
        QVERIFY(sliders[0].is(&Service::queue));
    }

    void theWallBeforeAnUnreachableServiceIsTheConnectTimeout() {
        const Scenario scenario = twoTiers(R"(incident.x = { service = "db", kind = "unreachable" })").scenario;
        const Graph graph(scenario);
        const Surroundings around = surroundingsOf(scenario, graph, graph.serviceIndex("api"));
        QVERIFY(wallOf(scenario.system, graph, around, naturalSliders(scenario)) ==
                addressOf({"api", "db"}, &CallPolicy::connectTimeout));
    }

    void theWallGoesWhereTheTroubleIs() {
        const Scenario scenario = scenarioOf(R"(duration = "30s"
            traffic.t = { to = "a", rate = 5 }
            service = { a.calls = ["b", "c"], b.latency = "5ms", c.latency = "5ms" }
            incident.x = { service = "b", kind = "hang", from = "5s", until = "10s" }
            incident.y = { service = "c", kind = "hang", from = "15s" })")
                                      .scenario;
        const Graph graph(scenario);
        const Surroundings around = surroundingsOf(scenario, graph, graph.serviceIndex("a"));
        for (const auto& [now, callee] : {std::pair(7 * second, "b"), {20 * second, "c"}})
            QVERIFY(wallOf(scenario.system, graph, around, naturalSliders(scenario), now) ==
                    addressOf({"a", callee}, &CallPolicy::readTimeout));
    }

    void atAHostTheWallGoesToThePartInTrouble() {
        const Scenario scenario = scenarioOf(R"(duration = "30s"
            traffic.t = { to = "a", rate = 5 }
            service = { a.calls = ["read", "write"], db.threads = 4, read.part_of = "db", write.part_of = "db" }
            incident.x = { service = "write", kind = "hang", from = "5s" })")
                                      .scenario;
        const Graph graph(scenario);
        QVERIFY(wallOf(scenario.system, graph, surroundingsOf(scenario, graph, graph.serviceIndex("db")),
                       {addressOf({"a", "read"}, &CallPolicy::readTimeout)},
                       7 * second) == addressOf({"a", "write"}, &CallPolicy::readTimeout));
    }

    void harmIsListedOnlyWhereThereIsSome() {
        const auto charges = [](const char* name) {
            return std::ranges::count(summarised(builtIn(name).scenario).results, "Double charges or writes",
                                      &Summary::Row::label);
        };
        QCOMPARE(charges("mercado"), 0);
        QCOMPARE(charges("double-charge"), 1);
    }

    void anIncidentThatChangesIsToldInParts() {
        const std::string text =
            builtIn("mercado-live").text + "\n[[change]]\nat = \"20s\"\nset.incident.hang.latency = \"10s\"\n";
        const std::string table = toTabSeparated(sheetOf(summarised(readScenario(text).scenario)));
        LAB_CONTAINS(table, "Incident\tshipping takes 3 s, from 4 s to 20 s\t");
        LAB_CONTAINS(table, "Incident\tshipping takes 10 s, from 20 s to 50 s\t");
    }

    void theStoryFollowsTheRun() {
        const Scenario live = builtIn("mercado-live").scenario;
        LAB_CONTAINS(narrated(live, 3 * second).before, "share the 8 threads of orders");
        const Narration struck = narrated(live, 30 * second);
        LAB_CONTAINS(struck.before, "checkout requests waiting on shipping fill the 8 threads of orders, so ");
        LAB_CONTAINS(struck.before, "browse requests are turned away, though they never call shipping");
        QVERIFY(struck.isUnprotected);
    }

    void theStoryCountsThoseWhoAreStillWaiting() {
        const ScenarioFile file = twoTiers(R"(service.db.replicas = 2
incident.x = { service = "db", kind = "unreachable", replica = 1 })",
                                           {"traffic.users.every=100ms"});
        LAB_CONTAINS(narrated(file.scenario, 9 * second).before, "about 30 users requests have had no answer for 3 s");
    }

    void theStoryTellsATimeoutsPrice() {
        const Scenario tight = builtIn("mercado-live", {"call.orders.shipping.read_timeout=40ms"}).scenario.healthy();
        LAB_CONTAINS(narrated(tight, 20 * second).after, "The price: most checkout requests fail.");
    }

    void figuresAmongWordsTakeTheDecimalMark() {
        const Summary summary{{{"db.1 p99", "", {.words = "2.125 /s", .detail = "p99 37.1 ms"}, {0.5}}}, {}};
        LAB_CONTAINS(toTabSeparated(sheetOf(summary), DecimalMark::Comma), "Db.1 p99\t2,1250 /s, p99 37,1 ms\t0,5\n");
    }

    void theStoryNamesTheDefenceThatIsNew_data() {
        QTest::addColumn<QString>("defence");
        QTest::newRow("mercado") << "orders gives up on shipping after 300 ms";
        QTest::newRow("bulkhead") << "a bulkhead caps";
        QTest::newRow("breaker") << "an open breaker";
        QTest::newRow("bad-replica") << "with your changes to ";
        QTest::newRow("hedge") << "a second copy";
    }
    void theStoryNamesTheDefenceThatIsNew() {
        QFETCH(const QString, defence);
        const Scenario scenario = builtIn(QTest::currentDataTag()).scenario;
        LAB_CONTAINS(asQString(narrated(scenario, scenario.system.duration / 2).after), defence);
    }
};

LAB_SUITE(SummaryTest);
#include "summary_test.moc"
