#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/figures/pool_picture.h"
#include "ui/map/map_canvas.h"

#include <QSignalSpy>
#include <QtWidgets>

using namespace lab;
using namespace lab::test;

class RealCallsWindowTest : public QObject {
    Q_OBJECT

    static void inspect(const WindowDriver& lab, const std::string& service) {
        auto& map = lab.find<MapCanvas>();
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.centreOf(service));
        lab.settle();
    }

    static void choose(const WindowDriver& lab, const QString& path, const QString& item) {
        lab.find(path).findChild<QComboBox*>()->setObjectName("list of " + path);
        lab.choose("list of " + path, item);
    }

private slots:
    void aStatementTimeoutIsTheWallAndWorksFromThePlayhead() {
        WindowDriver lab("runaway-query");
        lab.type("service.report.work_timeout", "none");
        QVERIFY(lab.figure(Side::After, "pages", "success_rate") < 60);
        lab.pauseAt(4 * second);
        lab.click("from now");
        lab.dragSlider("service.report.work_timeout", 1e9);
        QCOMPARE(lab.session.document.scenario().changes.size(), 1U);
        QCOMPARE(lab.figure(Side::After, "pages", "success_rate"), 100);
        lab.pauseAt(4 * second);
        auto& picture = lab.find<PoolPicture>("picture of after");
        lab.drag(picture, picture.handleAt(second), picture.handleAt(400 * millisecond));
        LAB_BETWEEN(inMilliseconds(std::get<Time>(lab.afterValue("service.report.work_timeout"))), 350, 450);
    }

    void makingAPartSaysWhatItCostsAndUndoes() {
        WindowDriver lab("ml-inference");
        const std::string text = lab.session.document.file().text;
        QSignalSpy notices(&lab.session, &Session::notice);
        lab.openTab("Map");
        lab.click("edit system");
        inspect(lab, "small_ranker");
        choose(lab, "service.small_ranker.part_of", "server");
        QCOMPARE(lab.session.document.scenario().system.hostOf("small_ranker"), "server");
        LAB_CONTAINS(notices.last()[0].toString(), "small_ranker threads and small_ranker queue");
        QVERIFY(!lab.window->findChild<QWidget*>("service.small_ranker.threads"));
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(lab.session.document.file().text, text);
    }

    void aFallbackServiceCanBeChangedThoughItsCallHasSettings() {
        WindowDriver lab("ml-inference");
        lab.openTab("Map");
        lab.session.select({Section::Call, "server", "ranker"});
        lab.settle();
        choose(lab, "call.server.ranker.fallback_to", "none");
        QVERIFY(!Graph(lab.session.document.scenario()).hasLink({"server", "small_ranker"}));
        QVERIFY(lab.figure(Side::After, "realtime", "success_rate") < 99);
        choose(lab, "call.server.ranker.fallback_to", "small_ranker");
        QCOMPARE(lab.figure(Side::After, "realtime", "success_rate"), 100);
    }
};

LAB_SUITE(RealCallsWindowTest);
#include "real_calls_window_test.moc"
