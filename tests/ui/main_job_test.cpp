#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/charts/pool_strip.h"
#include "ui/controls/timeline.h"
#include "ui/document/files.h"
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
        QVERIFY(lab.find("cue").isVisible());
        lab.dragSlider(readTimeout, 3e8);
        QVERIFY(lab.session.playback.isPlaying());
        const Scenario& scenario = lab.session.document.scenario();
        QCOMPARE(scenario.changes.size(), 1U);
        QCOMPARE(lab.session.document.history().count(), 1);
        LAB_BETWEEN(inSeconds(scenario.changes[0].at), 15, 25);

        lab.pauseAt(40 * second);
        const auto strips = lab.window->findChildren<PoolStrip*>();
        QCOMPARE(strips[1]->headline(), "100 % of browse served");
        QVERIFY(strips[0]->headline().section(' ', 0, 0).toInt() < 70);

        const QString csv = lab.withFileDialog("table.csv", [&] { lab.click("export csv"); });
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.press(Qt::Key_S, Qt::ControlModifier); });
        LAB_CONTAINS(contentsOf(csv), "read_timeout at ");
        QCOMPARE(contentsOf(csv), runProgram({"run", saved, "--format", "csv"}).output);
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
        lab.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        LAB_CONTAINS(QApplication::clipboard()->text(), "browse\tsuccess_rate\t%\t37.1260\t100\t62.8740\n");
        QVERIFY(QImage(lab.withFileDialog("charts.png", [&] { lab.trigger("save charts"); })).width() > 900);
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
        LAB_CONTAINS(QApplication::clipboard()->text(), "\t37,1260\t100");
        QCOMPARE(contentsOf(lab.withFileDialog("table.csv", [&] { lab.click("export csv"); })),
                 runProgram({"run", "mercado", "--format", "csv", "--decimal", "comma"}).output);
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

    void theProjectorShowsOnlyTheChartsInLargeType() {
        WindowDriver lab("mercado");
        const int usual = lab.find<PoolStrip>().fontMetrics().height();
        lab.press(Qt::Key_F5);
        QVERIFY(lab.find<PoolStrip>().fontMetrics().height() > usual * 3 / 2);
        QVERIFY(!lab.window->findChild<QWidget*>("controls")->isVisible());
        lab.press(Qt::Key_Escape);
        QVERIFY(lab.window->findChild<QWidget*>("controls")->isVisible());
    }
};

LAB_SUITE(MainJobTest);
#include "main_job_test.moc"
