#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/controls/timeline.h"
#include "ui/document/files.h"
#include "ui/figures/budget_figure.h"
#include "ui/figures/headline.h"
#include "ui/figures/pool_picture.h"
#include "ui/views/table_view.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

using namespace lab;
using namespace lab::test;

class MainJobTest : public QObject {
    Q_OBJECT

    static constexpr const char* readTimeout = "call.orders.shipping.read_timeout";

private slots:
    void aDragDuringTheIncidentSavesBrowseAndExportsWhatRunGives() {
        WindowDriver lab("mercado-live");
        QVERIFY(lab.session.playback.isPlaying());
        lab.session.playback.seek(15 * second);
        LAB_CONTAINS(lab.find(readTimeout).findChild<QLabel*>("hint")->text(), "Drag this");
        lab.dragSlider(readTimeout, 3e8);
        QVERIFY(lab.session.playback.isPlaying());
        const Scenario& scenario = lab.session.document.scenario();
        QCOMPARE(scenario.changes.size(), 1U);
        QCOMPARE(lab.session.document.history().count(), 1);
        LAB_BETWEEN(inSeconds(scenario.changes[0].at), 15, 25);

        lab.pauseAt(40 * second);
        const auto headlines = lab.window->findChildren<Headline*>();
        QCOMPARE(headlines[1]->text(), "100 % of browse served");
        QVERIFY(headlines[0]->text().section(' ', 0, 0).toInt() < 70);

        const QString csv = lab.withFileDialog("table.csv", [&] { lab.click("export csv"); });
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.press(Qt::Key_S, Qt::ControlModifier); });
        LAB_CONTAINS(contentsOf(csv), "read timeout, from ");
        QCOMPARE(contentsOf(csv), runProgram({"run", saved, "--summary", "--format", "csv"}).output);
        const QString full = lab.withFileDialog("full.csv", [&] { lab.trigger("export table"); });
        LAB_CONTAINS(contentsOf(full), "read_timeout at ");
        QCOMPARE(contentsOf(full), runProgram({"run", saved, "--from",
                                               asQString(formatDuration(scenario.changes[0].at)), "--format", "csv"})
                                       .output);
    }

    void theCallToDragGoesWhenThePoolEmpties() {
        WindowDriver lab("mercado-live");
        lab.pauseAt(15 * second);
        lab.pauseAt(59 * second);
        QVERIFY(!lab.find(readTimeout).findChild<QLabel*>("hint")->text().contains("full"));
    }

    void theWallDragsAndTheSummaryIsWhatRunGives() {
        WindowDriver lab("mercado-live");
        lab.pauseAt(15 * second);
        auto& picture = lab.find<PoolPicture>("picture of after");
        const auto story = [&] { return lab.find("story").accessibleDescription(); };
        LAB_CONTAINS(story(), "Drag the purple wall");
        lab.drag(picture, picture.handleAt(never), picture.handleAt(300 * millisecond));
        const Time wall = std::get<Time>(lab.afterValue(readTimeout));
        LAB_BETWEEN(inMilliseconds(wall), 280, 320);
        QCOMPARE(lab.session.document.history().count(), 1);
        QCOMPARE(lab.session.results()->request.table.range, TimeRange{15 * second});

        lab.pauseAt(30 * second);
        LAB_CONTAINS(story(), "though they never call shipping");
        LAB_CONTAINS(story(), "orders gives up on shipping after " + asQString(describeDuration(wall)));
        const auto furthestBarOf = [&](const char* name) {
            auto& shown = lab.find<PoolPicture>(name);
            shown.repaint();
            return std::ranges::max(shown.bars(), {}, &PoolPicture::Bar::end).end - shown.handleAt(wall).x();
        };
        QVERIFY(furthestBarOf("picture of after") <= 1);
        QVERIFY(furthestBarOf("picture of before") > 50);

        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.press(Qt::Key_S, Qt::ControlModifier); });
        const QString csv = lab.withFileDialog("summary.csv", [&] { lab.press(Qt::Key_E, Qt::ControlModifier); });
        LAB_CONTAINS(contentsOf(csv), "from 15 s to ");
        QCOMPARE(contentsOf(csv), runProgram({"run", saved, "--summary", "--format", "csv"}).output);
        lab.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        LAB_CONTAINS(QApplication::clipboard()->text(), "Browse served");
        LAB_CONTAINS(QApplication::clipboard()->mimeData()->html(), "<table");

        lab.drag(picture, picture.handleAt(wall), picture.handleAt(never) + QPoint(4, 0));
        QCOMPARE(lab.afterValue(readTimeout), Value(never));
    }

    void theDeadlineDragsInTheBudget() {
        WindowDriver lab("mercado");
        lab.type("traffic.checkout.deadline", "1s");
        lab.openTab("Budget");
        lab.choose("budget traffic", "checkout");
        auto& figure = lab.find<BudgetFigure>();
        lab.drag(figure, figure.handleAt(second), figure.handleAt(200 * millisecond));
        const Time deadline = std::get<Time>(lab.afterValue("traffic.checkout.deadline"));
        LAB_BETWEEN(inMilliseconds(deadline), 195, 205);
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.press(Qt::Key_S, Qt::ControlModifier); });
        const QString csv = lab.withFileDialog("summary.csv", [&] { lab.click("export csv"); });
        LAB_CONTAINS(contentsOf(csv), "Checkout deadline,none," + asQString(describeDuration(deadline)));
        QCOMPARE(contentsOf(csv), runProgram({"run", saved, "--summary", "--format", "csv"}).output);
    }

    void theTabsStayWhereTheyAre() {
        const WindowDriver lab("mercado");
        auto& bar = lab.find<QTabBar>();
        const auto place = [&] { return bar.mapTo(lab.window.get(), bar.tabRect(bar.count() - 1).center()); };
        const QPoint first = place();
        for (int tab = 0; tab < bar.count(); ++tab) {
            QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(tab).center());
            lab.settle();
            QCOMPARE(bar.currentIndex(), tab);
            QCOMPARE(place(), first);
        }
    }

    void requestOpensOnOneThatHasAlreadyArrived() {
        WindowDriver lab("mercado-live");
        for (const Time now : {3 * second, 14 * second}) {
            lab.openTab("Picture");
            lab.pauseAt(now);
            lab.openTab("Request");
            lab.settle();
            QVERIFY(lab.session.results()->followed->request.arrived <= now);
        }
    }

    void afterAnswersWhileTheMouseIsStillDown() {
        const WindowDriver lab("mercado");
        ValueSlider& slider = lab.slider(readTimeout);
        QTest::mousePress(&slider, Qt::LeftButton, {}, slider.pointOf(2e9));
        QTRY_VERIFY(lab.figure(Side::After, "browse", "success_rate") < 60);
        QTest::mouseRelease(&slider, Qt::LeftButton);
    }

    void theDeadlineAndTheLatencyEachDoSomething() {
        const WindowDriver lab("mercado-live");
        lab.click("whole run");
        lab.dragSlider("traffic.checkout.deadline", 4e8);
        QVERIFY(lab.figure(Side::After, "browse", "success_rate") > 99 &&
                lab.figure(Side::Before, "browse", "success_rate") < 60);
        lab.dragSlider("incident.hang.latency", 1e8);
        QCOMPARE(lab.figure(Side::Before, "browse", "success_rate"), 100);
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(lab.session.document.file().text, builtInScenario("mercado-live"));
        lab.press(Qt::Key_Y, Qt::ControlModifier);
        QVERIFY(lab.figure(Side::After, "browse", "success_rate") > 99);
    }

    void aHealthyDayShowsWhatATimeoutCosts() {
        const WindowDriver lab("mercado");
        lab.type(readTimeout, "60 MS");
        lab.click("healthy");
        QCOMPARE(lab.figure(Side::Before, "checkout", "success_rate"), 100);
        LAB_BETWEEN(lab.figure(Side::After, "checkout", "success_rate"), 30, 70);
        QCOMPARE(lab.find("incident.hang.latency").findChild<QLabel*>("hint")->text(), "No effect on a healthy day.");
        lab.type(readTimeout, "60");
        LAB_CONTAINS(lab.find<QLabel>("status").text(), "has no unit");
        QCOMPARE(lab.afterValue(readTimeout), Value(60 * millisecond));
    }

    void keysMoveASliderAndTheWheelDoesNot() {
        WindowDriver lab("mercado");
        ValueSlider& slider = lab.slider(readTimeout);
        QWheelEvent wheel({5, 5}, slider.mapToGlobal(QPoint(5, 5)), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&slider, &wheel);
        QVERIFY(!lab.session.document.isModified());
        QTest::keyClick(&slider, Qt::Key_Right);
        QTest::keyClick(&slider, Qt::Key_Right);
        QCOMPARE(lab.afterValue(readTimeout), Value(320 * millisecond));
        QCOMPARE(lab.session.document.history().count(), 1);
        QTest::keyClick(&slider, Qt::Key_End);
        QCOMPARE(lab.afterValue(readTimeout), Value(never));
    }

    void aMarkerMovesAndGoesAndARangeShowsTheRecovery() {
        WindowDriver lab("mercado-live");
        lab.openTab("Table");
        const QAbstractItemModelTester tester(lab.find<QTableView>().model());
        auto& timeline = lab.find<Timeline>();
        lab.pauseAt(10 * second);
        lab.type(readTimeout, "300ms");
        lab.drag(timeline, timeline.pointOf(10 * second), timeline.pointOf(20 * second));
        LAB_BETWEEN(inSeconds(lab.session.document.scenario().changes.at(0).at), 19.8, 20.2);
        lab.drag(timeline, timeline.pointOf(25 * second), timeline.pointOf(45 * second), Qt::ShiftModifier);
        QCOMPARE(lab.find<QTableView>().model()->index(0, 3).data().toString(), "100 %");
        QVERIFY(lab.figure(Side::Before, "browse", "success_rate") < 40);
        QTest::keyClick(&timeline, Qt::Key_Down);
        QTest::keyClick(&timeline, Qt::Key_Delete);
        QVERIFY(lab.session.document.scenario().changes.empty());
    }

    void stuckCallsStayStuckUntilARestart() {
        WindowDriver lab("mercado-live");
        lab.click("whole run");
        lab.click("more");
        lab.choose("thing", "Incident: hang");
        lab.choose("incident.hang.kind", "hang");
        lab.click("from now");
        lab.pauseAt(10 * second);
        lab.type(readTimeout, "300ms");
        QCOMPARE(lab.figure(Side::After, "browse", "served"), lab.figure(Side::Before, "browse", "served"));
        lab.click("restart");
        lab.choose("range", "The whole run");
        QVERIFY(lab.figure(Side::After, "browse", "success_rate") > 85);
        QCOMPARE(lab.figure(Side::After, "browse", "failed") + lab.figure(Side::After, "checkout", "failed"), 16);
    }

    void playsPausesStepsAndScrubs() {
        const WindowDriver lab("mercado-live");
        auto& timeline = lab.find<Timeline>();
        lab.press(Qt::Key_Space);
        QVERIFY(!lab.session.playback.isPlaying());
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.pointOf(30 * second));
        QCOMPARE(lab.session.playback.position(), 30 * second);
        lab.click("step forward button");
        QCOMPARE(lab.session.playback.position(), 30'300 * millisecond);
        lab.choose("speed", "60");
        lab.click("play button");
        QTRY_VERIFY(lab.session.playback.isAtEnd() && !lab.session.playback.isPlaying());
    }

    void pinsResetsCopiesAndSavesAPicture() {
        WindowDriver lab("mercado");
        lab.trigger("copy table");
        LAB_CONTAINS(QApplication::clipboard()->text(), "browse\tsuccess_rate\t%\t37.1260\t100\t62.8740\n");
        QVERIFY(QImage(lab.withFileDialog("charts.png", [&] { lab.trigger("save view"); })).width() > 900);
        lab.press(Qt::Key_B, Qt::ControlModifier);
        QCOMPARE(lab.figure(Side::Before, "browse", "success_rate"), 100);
        lab.type(readTimeout, "none");
        lab.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(lab.figure(Side::After, "browse", "success_rate"), 100);
    }

    void exportsWhatTheLocalesSpreadsheetsExpect() {
        const WindowDriver lab("mercado");
        QLocale::setDefault(QLocale::German);
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::c()); });
        lab.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        LAB_CONTAINS(QApplication::clipboard()->text(), "\t37,1\t100");
        lab.openTab("Table");
        lab.find<QTableView>().selectRow(0);
        QTest::keyClick(&lab.find<QTableView>(), Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text().section('\n', 1),
                 "browse\tsuccess_rate\t%\t37,1260\t100\t62,8740\n");
        QCOMPARE(contentsOf(lab.withFileDialog("table.csv", [&] { lab.click("export csv"); })),
                 runProgram({"run", "mercado", "--summary", "--format", "csv", "--decimal", "comma"}).output);
    }

    void unsavedWorkIsAskedAboutAndABadFileChangesNothing() {
        WindowDriver lab("mercado");
        lab.type(readTimeout, "1s");
        WindowDriver::withAnswer("Cancel", [&] { lab.window->close(); });
        QVERIFY(lab.window->isVisible());
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        QCOMPARE(QSettings().value("recent").toStringList().value(0), saved);
        writeFile(lab.folder.filePath("bad.toml"), "format = 1\nduration = 3");
        WindowDriver::withDialog([&] { lab.window->files().open(lab.folder.filePath("bad.toml")); },
                                 [](QWidget& box) {
                                     LAB_CONTAINS(static_cast<QMessageBox&>(box).text(), "bad.toml:2: duration");
                                     box.close();
                                 });
        QCOMPARE(lab.session.document.path(), saved);
        QVERIFY(lab.window->close());
    }

    void aRunPastTheLimitLeavesTheLastOneOnScreen() {
        const WindowDriver lab("mercado-live");
        lab.click("more");
        lab.choose("thing", "Traffic: browse");
        lab.type("traffic.browse.rate", "1000000000");
        LAB_CONTAINS(lab.find<QLabel>("status").text(), "past the limit");
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(lab.session.runner.isCurrent() && lab.session.runner.error().isEmpty());
    }

    void everyBuiltInFitsTheWindowAndEveryControlHasAName() {
        WindowDriver lab("mercado");
        for (const CatalogEntry& entry : catalog()) {
            lab.session.open(QString::fromStdString(entry.name));
            QTRY_VERIFY_WITH_TIMEOUT(lab.session.runner.isCurrent(), 60'000);
            QVERIFY2(lab.window->minimumSizeHint().width() <= 1366 && lab.window->minimumSizeHint().height() <= 700,
                     entry.name.c_str());
            const QScrollArea& controls = lab.find<QScrollArea>("controls");
            QVERIFY2(controls.widget()->minimumSizeHint().width() <= controls.viewport()->width(), entry.name.c_str());
            for (const QWidget* widget : lab.window->findChildren<QWidget*>())
                if (widget->isVisible() &&
                    (qobject_cast<const QAbstractSlider*>(widget) || qobject_cast<const QComboBox*>(widget)) &&
                    !widget->inherits("QScrollBar"))
                    QVERIFY2(!widget->accessibleName().isEmpty(), widget->metaObject()->className());
        }
    }

    void tabReachesTheSlidersInOrder() {
        WindowDriver lab("mercado-live");
        QStringList visited;
        for (int press = 0; press < 60; ++press) {
            QTest::keyClick(lab.window->windowHandle(), Qt::Key_Tab);
            if (qobject_cast<ValueSlider*>(QApplication::focusWidget()) ||
                QApplication::focusWidget()->objectName() == "healthy")
                visited << (QApplication::focusWidget()->accessibleName() + QApplication::focusWidget()->objectName());
        }
        QCOMPARE(visited.mid(0, 4), (QStringList{"shipping read timeout", "checkout deadline",
                                                 "shipping latency in the incident", "healthy"}));
    }

    void theProjectorShowsAnyViewInLargeType() {
        WindowDriver lab("mercado");
        const int usual = lab.find<PoolPicture>().fontMetrics().height();
        lab.press(Qt::Key_F5);
        QVERIFY(lab.find<PoolPicture>().fontMetrics().height() > usual * 7 / 5);
        QVERIFY(!lab.window->findChild<QWidget*>("controls")->isVisible());
        lab.press(Qt::Key_5, Qt::ControlModifier);
        QVERIFY(lab.find("budget figure").fontMetrics().height() > usual * 7 / 5);
        lab.press(Qt::Key_Escape);
        QVERIFY(lab.window->findChild<QWidget*>("controls")->isVisible());
    }
};

LAB_SUITE(MainJobTest);
#include "main_job_test.moc"
