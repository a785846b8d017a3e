#include "tests/support/label_check.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/map/map_scene.h"
#include "ui/style/theme.h"

#include <QtWidgets>
#include <fmt/format.h>

using namespace lab;
using namespace lab::test;

/// Walks every view of every built-in, and every step of every lesson, on a laptop's screen and a large one.
/// LAB_SCREENS_FOLDER keeps a picture of each, light and dark. LAB_SCREENS_OF adds scenario files, with colons between.
class ScreensTest : public QObject {
    Q_OBJECT

    static QStringList look(const WindowDriver& lab, const QString& name) {
        const QString folder = qEnvironmentVariable("LAB_SCREENS_FOLDER");
        QStringList faults;
        for (const QSize size : {QSize(1366, 768), QSize(1920, 1080)}) {
            lab.window->resize(size);
            for (int pass = 0; pass < 3; ++pass)
                QCoreApplication::processEvents();
            const QString screen = QString("%1-%2").arg(name).arg(size.width());
            if (lab.window->size() != size)
                faults << screen + ": the window does not fit";
            for (const QString& fault : faultyLabelsIn(*lab.window))
                faults << screen + ": " + fault;
            for (const bool dark : {true, false})
                if (!folder.isEmpty()) {
                    applyAppearance(dark ? Appearance::Dark : Appearance::Light);
                    lab.settle();
                    lab.window->grab().save(QString("%1/%2-%3.png").arg(folder, screen, dark ? "dark" : "light"));
                }
        }
        return faults;
    }

    static void report(const QStringList& faults) {
        for (const QString& fault : faults)
            qInfo("%s", qPrintable(fault));
        QCOMPARE(faults.size(), 0);
    }

    static void addRows(bool lessons) {
        QTest::addColumn<QString>("source");
        for (const CatalogEntry& entry : catalog())
            if (entry.isLesson == lessons)
                QTest::newRow(entry.name.c_str()) << asQString(entry.name);
    }

private slots:
    void onTheMapNoBoxHidesABoxOrAnArrow_data() { everyViewIsLegible_data(); }
    void onTheMapNoBoxHidesABoxOrAnArrow() {
        QFETCH(const QString, source);
        Session session;
        session.open(source);
        MapScene map;
        map.arrange(session.document.scenario(), {});
        for (const auto& [name, node] : map.nodes()) {
            for (const auto& [other, neighbour] : map.nodes())
                QVERIFY2(other == name || !node.box.intersects(neighbour.box), name.c_str());
            for (const MapScene::Edge& edge : map.edges()) {
                QVERIFY2(!edge.label.intersects(node.box), name.c_str());
                for (int step = 1; step < 200; ++step)
                    QVERIFY2(!node.box.adjusted(1, 1, -1, -1).contains(edge.at(step / 200.0)), name.c_str());
            }
        }
    }

    void inAFanEachArrowCarriesItsOwnLabel() {
        std::string text = "duration = \"1s\"\ntraffic.t = { to = \"a\", rate = 1 }\nservice.a.calls = "
                           "[\"b\"]\nservice.z.latency = \"1ms\"\n"
                           "service.b.calls = [\"c0\", \"c1\", \"c2\", \"c3\", \"c4\", \"c5\"]\n";
        for (int callee = 0; callee < 6; ++callee)
            text += fmt::format("service.c{0}.calls = [\"z\"]\ncall.b.c{0}.read_timeout = \"1s\"\n", callee);
        MapScene map;
        map.arrange(scenarioOf(text).scenario, {});
        for (const MapScene::Edge& edge : map.edges())
            if (edge.link.caller == "b") {
                QVERIFY(!edge.label.isNull());
                QVERIFY(std::abs(edge.label.center().y() - map.node(edge.link.callee)->box.center().y()) < 15);
            }
    }

    void theCheckFindsWhatItLooksFor() {
        QWidget window;
        window.resize(300, 100);
        for (const QRect place : {QRect(0, 0, 200, 20), QRect(20, 4, 200, 20), QRect(0, 50, 30, 20)})
            (new QLabel(QString("some words at %1").arg(place.y()), &window))->setGeometry(place);
        window.show();
        QCOMPARE(faultyLabelsIn(window), (QStringList{"QLabel writes “some words at 4” over “some words at 0”",
                                                      "QLabel cuts off “some words at 50”"}));
    }

    void everyViewIsLegible_data() {
        addRows(false);
        QTest::newRow("marketplace") << LAB_SOURCE_DIR "/tests/data/marketplace.toml";
        for (const QString& path : qEnvironmentVariable("LAB_SCREENS_OF").split(':', Qt::SkipEmptyParts))
            QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }

    void everyViewIsLegible() {
        QFETCH(const QString, source);
        const QString name = QTest::currentDataTag();
        WindowDriver lab(source);
        lab.pauseAt(lab.session.playback.end());
        QStringList faults = look(lab, name + "-end");
        lab.pauseAt(lab.session.moment()->time * 4 / 5);
        const auto& bar = lab.find<QTabBar>();
        for (int view = bar.count() - 1; view >= 0; --view) {
            lab.openTab(bar.tabText(view));
            faults << look(lab, name + "-" + ViewStack::titleAt(view).toLower().remove(' '));
        }
        lab.trigger("projector");
        faults << look(lab, name + "-projector");
        report(faults);
    }

    void everyStepIsLegible_data() { addRows(true); }

    void everyStepIsLegible() {
        QFETCH(const QString, source);
        WindowDriver lab(source);
        QStringList faults = look(lab, source + "-start");
        lab.trigger("projector");
        faults << look(lab, source + "-projector");
        lab.trigger("projector");
        Course& course = lab.session.course;
        for (std::size_t step = 0; step < course.lesson()->steps.size(); ++step) {
            course.goTo(step);
            for (const Question& question : course.step()->questions)
                course.answer(question.id, question.choices.empty() ? "1" : question.choices[0]);
            course.applyWorkedAnswer();
            lab.settle();
            lab.pauseAt(lab.session.playback.end());
            faults << look(lab, QString("%1-step%2").arg(source).arg(step + 1));
        }
        report(faults);
    }
};

LAB_SUITE(ScreensTest);
#include "screens_test.moc"
