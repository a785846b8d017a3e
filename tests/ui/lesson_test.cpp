#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/charts/waterfall_chart.h"
#include "ui/controls/timeline.h"
#include "ui/document/files.h"
#include "ui/figures/summary_table.h"

#include <QtWidgets>

using namespace lab;
using namespace lab::test;

class LessonTest : public QObject {
    Q_OBJECT

    static void pickChoice(const WindowDriver& lab, const QString& id, int number) {
        QRadioButton* choice = lab.find("answer " + id).findChildren<QRadioButton*>().at(number - 1);
        QTest::mouseClick(choice, Qt::LeftButton, {}, {7, choice->height() / 2});
        lab.settle();
    }

    static void write(const WindowDriver& lab, const QString& id, const QString& text) {
        QTest::keyClicks(&lab.find("answer " + id), text);
        lab.settle();
    }

    static bool isDone(const WindowDriver& lab) {
        return lab.find<QPushButton>("next").text().contains(QRegularExpression("Next|Finished"));
    }

private slots:
    void init() { QDir(Library::dataFolder("progress")).removeRecursively(); }

    void walksTheCapstoneFromLaunchToReport() {
        WindowDriver lab("mercado-live");
        lab.click("lessons");
        QTest::keyClick(&lab.find<QTreeWidget>(), Qt::Key_Return);
        lab.settle();
        QVERIFY(!lab.session.playback.isPlaying());
        pickChoice(lab, "guess", 1);
        QVERIFY(lab.session.playback.isPlaying() && !isDone(lab));
        write(lab, "before_rate",
              SummaryTable::textOf(lab.find<SummaryTable>().rows()[0], lab.find<SummaryTable>().rows()[0].before));
        QVERIFY(isDone(lab));

        lab.click("next");
        for (const char* call : {"orders → catalog", "orders → payments", "orders → shipping"}) {
            QVERIFY(!isDone(lab));
            lab.choose("measured call", call);
            lab.click("use twice p99");
        }
        QVERIFY(isDone(lab));

        lab.click("next");
        for (const QString callee : {"catalog", "payments", "shipping"})
            lab.type("call.orders." + callee + ".connect_timeout", "1s");
        pickChoice(lab, "gain", 1);
        LAB_CONTAINS(lab.find<QLabel>("warnings").text(), "looking only at checkout");
        pickChoice(lab, "gain", 2);
        QVERIFY(isDone(lab));

        lab.click("next");
        QCOMPARE(lab.session.results()->followed->request.arrived, 3055 * millisecond);
        lab.choose("service.orders.budget", "clip_read");
        LAB_CONTAINS(lab.find<QLabel>("explanation").text(), "fell from 1340 ms to 1200 ms");

        lab.click("next");
        for (int press = 0; press < 4; ++press)
            lab.click("hint button");
        QVERIFY(isDone(lab));

        lab.click("next");
        write(lab, "justification", "Each timeout is twice the p99 that I measured for its call.");
        write(lab, "what_is_left", "Contagion is gone, but checkout needs a breaker and a fallback.");
        QCOMPARE(lab.find<QLabel>("goals").text().count("○"), 0);
        const std::string report = contentsOf(lab.withFileDialog("report.html", [&] { lab.click("hand in report"); }));
        LAB_CONTAINS(report, "twice the p99 that I measured");
        QCOMPARE(report.find("not yet"), std::string::npos);
        LAB_CONTAINS(contentsOf(lab.withFileDialog("checkout.py", [&] { lab.click("hand in code"); })), "read=0.65");
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.click("hand in file"); });
        LAB_CONTAINS(runProgram({"grade", saved, "--format", "csv"}).output, ",capstone,ok,6,6,");
    }

    void locksWhatItDoesNotTeachAndSurvivesARestart() {
        {
            WindowDriver lab("exercise-3");
            QVERIFY(!lab.slider("call.backend.email.read_timeout").isEnabled());
            pickChoice(lab, "guess", 3);
            QVERIFY(lab.slider("call.backend.email.read_timeout").isEnabled());
            lab.type("call.backend.email.read_timeout", "800ms");
            lab.choose("measured call", "backend → db");
            lab.click("use twice p99");
            LAB_CONTAINS(lab.find<QLabel>("status").text(), "does not let you change db read timeout");
            lab.click("next");
            QVERIFY(lab.window->close());
        }
        const WindowDriver again("exercise-3");
        QCOMPARE(again.session.course.stepIndex(), 1U);
        QCOMPARE(again.afterValue("call.backend.email.read_timeout"), Value(800 * millisecond));
        QCOMPARE(again.session.document.file().coursework.answers.at("guess"), "Both");
    }

    void readingAHandInLeavesYourOwnProgress() {
        {
            const WindowDriver lab("capstone");
            pickChoice(lab, "guess", 3);
        }
        {
            const WindowDriver lab(LAB_SOURCE_DIR "/tests/data/format-1-hand-in.toml");
            lab.click("back");
        }
        QCOMPARE(WindowDriver("capstone").session.document.file().coursework.answers.at("guess"), "Most of it fails");
    }

    void hidesTheTruthUntilTheGuess() {
        const WindowDriver lab("unknown-outcomes");
        lab.click("next");
        QVERIFY(!lab.find<WaterfallChart>().accessibleDescription().contains("committed"));
        lab.openTab("Table");
        QVERIFY(lab.find<WaterfallChart>().isVisible());
        pickChoice(lab, "charge_2", 1);
        LAB_CONTAINS(lab.find<WaterfallChart>().accessibleDescription(), "committed its write at 1500 ms");
        auto& timeline = lab.find<Timeline>();
        const auto tipAt = [&](Time time) {
            const QPoint point = timeline.pointOf(time, true);
            QHelpEvent help(QEvent::ToolTip, point, timeline.mapToGlobal(point));
            QApplication::sendEvent(&timeline, &help);
            return QToolTip::text();
        };
        LAB_CONTAINS(tipAt(12 * second), "takes 1500 ms");
        QVERIFY(!tipAt(25 * second).contains("loses replies"));
    }

    void theDrillAllowsOnlyChangesFromNow() {
        WindowDriver lab("drill");
        QVERIFY(!lab.slider("call.orders.shipping.total_timeout").isEnabled());
        lab.click("start drill");
        auto& timeline = lab.find<Timeline>();
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.pointOf(44 * second));
        QVERIFY(lab.session.playback.position() < 40 * second);
        for (const auto& [path, value] : {std::pair("call.orders.shipping.total_timeout", "300ms"),
                                          {"call.orders.payments.total_timeout", "650ms"}}) {
            lab.pauseAt(10 * second);
            lab.type(path, value);
        }
        lab.click("restart");
        QVERIFY(lab.session.document.scenario().after.empty());
        lab.session.playback.seek(44'900 * millisecond);
        lab.session.playback.setPlaying(true);
        QTRY_COMPARE(lab.session.course.drill(), Course::Drill::Over);
        lab.settle();
        QVERIFY(isDone(lab));
        lab.click("replay");
        QVERIFY(lab.session.playback.isPlaying() && !lab.slider("call.orders.shipping.total_timeout").isEnabled());
    }

    void anInstructorsLessonOpensFromDisk() {
        const QString lesson = LAB_SOURCE_DIR "/tests/data/format-1-lesson.toml";
        WindowDriver lab(lesson);
        pickChoice(lab, "guess", 1);
        lab.type("call.api.db.read_timeout", "100ms");
        QVERIFY(isDone(lab));
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        QCOMPARE(runProgram({"grade", saved, "--lesson", lesson}, {"XDG_DATA_HOME=" + lab.folder.path()}).status, 0);
        QVERIFY(WindowDriver(saved).session.course.lesson());
    }
};

LAB_SUITE(LessonTest);
#include "lesson_test.moc"
