#include "core/scenario/text.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/charts/histogram_chart.h"
#include "ui/charts/sweep_chart.h"
#include "ui/charts/tails_chart.h"
#include "ui/charts/waterfall_chart.h"
#include "ui/charts/world_charts.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/document/files.h"
#include "ui/figures/budget_figure.h"
#include "ui/figures/headline.h"
#include "ui/figures/pool_picture.h"
#include "ui/map/map_canvas.h"

#include <QtWidgets>

using namespace lab;
using namespace lab::test;

class ViewsTest : public QObject {
    Q_OBJECT

    static constexpr const char* readTimeout = "call.orders.shipping.read_timeout";

private slots:
    void manyLimitsAreNamedAboveTheChartAndFollowTheirSliders() {
        WindowDriver lab("cascade-uniform");
        lab.openTab("Over time");
        lab.window->resize(1920, 1080);
        QTRY_VERIFY(lab.find<WorldCharts>().width() > 1500);
        const auto key = [&] { return lab.find<WorldCharts>().keyOf(Side::After).join("  ·  ").split("  ·  "); };
        QCOMPARE(key(), (QStringList{"dashed: reads deadline 3 s", "saves deadline 3 s", "proxy total 2500 ms",
                                     "gateway total 2 s", "app total 1500 ms", "db_write total 800 ms",
                                     "db_read total 500 ms"}));
        lab.type("call.proxy.gateway.total_timeout", "600ms");
        QCOMPARE(key().at(5), "gateway total 600 ms");
        lab.session.open("mercado");
        lab.openTab("Over time");
        QVERIFY(lab.find<WorldCharts>().keyOf(Side::After).isEmpty());
    }

    void aKeyInLittleRoomKeepsTheImportantLimitsAndCountsTheRest() {
        const QFontMetrics metrics(QApplication::font());
        const QString wanted = "dashed: second 2 s  ·  first 1 s  ·  3 more";
        QCOMPARE(limitKey({{"first", second}, {"second", 2 * second}, {"third", 3 * second}}, 2, metrics,
                          metrics.horizontalAdvance(wanted), 1),
                 QStringList{wanted});
    }

    void aDotOrABarOpensItsRequest() {
        WindowDriver lab("unknown-outcome");
        lab.pauseAt(29 * second);
        auto& charts = lab.find<WorldCharts>();
        QTest::mouseClick(&charts, Qt::LeftButton, {},
                          charts.positionOf(Side::After, lab.session.results()->of(Side::After).series->dots.at(1)));
        lab.settle();
        LAB_CONTAINS(
            lab.find<WaterfallChart>().accessibleDescription(),
            "After: orders gave up on payments at 650 ms (total timeout); payments committed its write at 1500 ms.");
        lab.click("earlier request");
        LAB_CONTAINS(lab.find<WaterfallChart>().accessibleDescription(), "never got the request");
        lab.press(Qt::Key_Escape);
        auto& before = lab.find<PoolPicture>();
        before.repaint();
        QTest::mouseClick(&before, Qt::LeftButton, {}, before.bars().at(0).lane.center().toPoint());
        lab.settle();
        LAB_CONTAINS(lab.find<WaterfallChart>().accessibleDescription(), "Before: orders waits for payments for ever");
    }

    void theTailsSayWhenNothingSucceeded() {
        const WindowDriver lab("mercado");
        lab.openTab("Tails");
        QCOMPARE(lab.find<TailsChart>().graph(3)->name(), "checkout after: none succeeded");
        const QCPGraph& before = *lab.find<TailsChart>().graph(0);
        QCOMPARE(before.dataMainValue(before.dataCount() - 1), lab.figure(Side::Before, "browse", "max"));
    }

    void theMapBringsUpWhatIsClicked() {
        const WindowDriver lab("mercado-chain");
        lab.openTab("Map");
        auto& map = lab.find<MapCanvas>();
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.centreOf("payments"));
        lab.settle();
        QCOMPARE(lab.session.results()->pool(), "payments");
        lab.type("service.payments.threads", "1");
        QVERIFY(lab.figure(Side::After, "payments", "full_time") > 50);
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.middleOf({"orders", "catalog"}));
        lab.settle();
        lab.type("call.orders.catalog.retries", "2");
        QCOMPARE(lab.afterValue("call.orders.catalog.retries"), Value(std::int64_t{2}));
    }

    void theBudgetFollowsTheDeadline() {
        const WindowDriver lab("mercado-budget");
        lab.openTab("Budget");
        LAB_CONTAINS(
            lab.find<QLabel>("budget in words").text(),
            "is 1340 ms, past the 1200 ms deadline. The budget cuts it to 1200 ms. It leaves shipping 160 ms, above");
        lab.type("traffic.checkout.deadline", "1150ms");
        LAB_CONTAINS(lab.find<QLabel>("budget in words").text(), "leaves shipping 110 ms, below its p99");
        QCOMPARE(lab.find<BudgetFigure>().chain().deadline, 1150 * millisecond);
    }

    void theWorkbenchMeasuresAndApplies() {
        const WindowDriver lab("mercado-live");
        lab.openTab("Measure");
        LAB_CONTAINS(lab.find<QLabel>("figures").text(), "over 50,000 calls");
        auto& chart = lab.find<HistogramChart>();
        lab.drag(chart, chart.pointOf(200 * millisecond), chart.pointOf(60 * millisecond));
        LAB_BETWEEN(lab.find<QLabel>("costs").text().section(", ", 1).section(' ', 0, 0).toDouble(), 48, 52);
        lab.click("use twice p99");
        QCOMPARE(lab.afterValue(readTimeout), Value(300 * millisecond));
        lab.click("use false rate");
        LAB_BETWEEN(inMilliseconds(std::get<Time>(lab.afterValue(readTimeout))), 228, 248);
    }

    void importsByFilePasteAndDrop() {
        WindowDriver lab("mercado");
        lab.openTab("Measure");
        lab.click("import");
        writeFile(lab.folder.filePath("times.csv"), "name;wait;size\na;100,5;1\nb;900;2\na;200,5;3\n");
        lab.withFileDialog("times.csv", [&] {
            QTimer::singleShot(0, &lab.find("choose file"), [&] { lab.find<QPushButton>("choose file").click(); });
        });
        QVERIFY(!lab.find("use latency").isEnabled());
        lab.choose("column", "wait");
        lab.choose("unit", "ms");
        lab.choose("label", "a");
        LAB_CONTAINS(lab.find<QLabel>("summary").text(), "2 succeeded");
        lab.click("use latency");
        QCOMPARE(std::get<Latency>(lab.afterValue("service.shipping.latency")).longest(), 200'500 * microsecond);

        QApplication::clipboard()->setText("5 ms\n7 ms\n");
        lab.trigger("paste latencies");
        lab.settle();
        lab.choose("service", "catalog");
        lab.click("use latency");
        QCOMPARE(std::get<Latency>(lab.afterValue("service.catalog.latency")).longest(), 7 * millisecond);

        QMimeData file;
        file.setUrls({QUrl::fromLocalFile(lab.folder.filePath("times.csv"))});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &file, {}, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &file, {}, {});
        QApplication::sendEvent(lab.window.get(), &enter);
        QApplication::sendEvent(lab.window.get(), &drop);
        lab.settle();
        LAB_CONTAINS(lab.find<QLabel>("summary").text(), "which column");
    }

    void theStripShowsTheSafeRegionAndCanBeHidden() {
        const WindowDriver lab("mercado");
        for (const StripPoint& point : lab.slider(readTimeout).strip()) {
            QVERIFY(point.isGood || point.value < 1.8e8 || point.value > 6e8);
            QVERIFY(!point.isGood || (point.value > 1.3e8 && point.value < 1.1e9));
        }
        QVERIFY(lab.slider(readTimeout).strip().size() > 25);
        lab.trigger("strips");
        QVERIFY(lab.slider(readTimeout).strip().empty());
        lab.trigger("strips");
    }

    void stripsComeBackWithTheirControls() {
        WindowDriver lab("mercado");
        lab.session.select({Section::Service, "orders"});
        lab.settle();
        lab.type("service.orders.threads", "9");
        lab.click("more");
        QVERIFY(!lab.slider(readTimeout).strip().empty());
    }

    void theHeadlineOwnsUpToDegradedAnswers() {
        WindowDriver lab("breaker");
        lab.pauseAt(lab.session.playback.end());
        const double share =
            100 * lab.figure(Side::After, "checkout", "degraded") / lab.figure(Side::After, "checkout", "offered");
        LAB_CONTAINS(lab.window->findChildren<Headline*>().back()->accessibleDescription(),
                     QString("100 % of checkout served, %1 % degraded").arg(asQString(formatPercent(share))));
    }

    void tuneAppliesAPointAndExports() {
        WindowDriver lab("mercado");
        lab.openTab("Tune");
        const std::string curve = contentsOf(lab.withFileDialog("curve.csv", [&] { lab.click("export sweep"); }));
        LAB_CONTAINS(curve, "10,browse,success_rate,%,100,,");
        LAB_CONTAINS(curve, "10,healthy day,lost,%,100,,");
        lab.choose("second setting", "orders threads");
        auto& chart = lab.find<SweepChart>();
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.positionOf(1));
        lab.settle();
        QCOMPARE(lab.afterValue(readTimeout), Value(10 * millisecond));
        QCOMPARE(lab.afterValue("service.orders.threads"), Value(std::int64_t{2}));
        QVERIFY(!QImage(lab.withFileDialog("map.png", [&] { lab.click("save sweep"); })).isNull());
    }

    void luckJoinsTheTableAndItsCsvUntilSomethingChanges() {
        WindowDriver lab("mercado");
        lab.openTab("Table");
        lab.click("luck");
        const QAbstractItemModel& table = *lab.find<QTableView>().model();
        LAB_CONTAINS(table.index(0, 5).data().toString(), ": real");
        QCOMPARE(contentsOf(lab.withFileDialog("luck.csv", [&] { lab.click("export full table"); })),
                 runProgram({"run", "mercado", "--seeds", "30", "--format", "csv"}).output);
        lab.type(readTimeout, "1s");
        QCOMPARE(table.columnCount(), 5);
    }
};

LAB_SUITE(ViewsTest);
#include "views_test.moc"
