#include "core/scenario/text.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/controls/timeline.h"
#include "ui/document/files.h"
#include "ui/map/map_canvas.h"

#include <QtWidgets>

using namespace lab;
using namespace lab::test;

class EditorTest : public QObject {
    Q_OBJECT

    static void name(const WindowDriver& lab, const QString& text) {
        QTest::keyClicks(&lab.find("new name"), text);
        QTest::keyClick(&lab.find("new name"), Qt::Key_Return);
        lab.settle();
    }

    static void clickOn(const WindowDriver& lab, QPoint point) {
        QTest::mouseClick(&lab.find<MapCanvas>(), Qt::LeftButton, {}, point);
        lab.settle();
    }

private slots:
    void editorBuildsBreaksAndProtectsTheSignUpSystem() {
        WindowDriver lab("mercado-live");
        lab.press(Qt::Key_N, Qt::ControlModifier);
        auto& map = lab.find<MapCanvas>();
        lab.click("add traffic");
        name(lab, "signup");
        lab.click("add service");
        name(lab, "email");
        lab.type("service.email.latency", "180ms / 400ms");
        auto& timeline = lab.find<Timeline>();
        lab.drag(timeline, timeline.pointOf(2 * second, true), timeline.pointOf(20 * second, true));
        lab.drag(map, map.handleOf("backend"), map.centreOf("email"));
        lab.click("made for pages");
        QVERIFY(lab.figure(Side::After, "pages", "success_rate") < 50);
        lab.type("call.backend.email.read_timeout", "800ms");
        const std::string csv = contentsOf(lab.withFileDialog("table.csv", [&] { lab.click("export csv"); }));
        QVERIFY2(
            QString::fromStdString(csv).contains(QRegularExpression(R"(Pages served \(%\),[1-4]\d[.\d]*,(100|99))")),
            csv.c_str());
        QCOMPARE(lab.session.document.scenario().system.route("signup", "backend"), (Route{{"db"}, {"email"}}));
    }

    void editorMovesRenamesDuplicatesAndDeletes() {
        WindowDriver lab("mercado-chain");
        lab.openTab("Map");
        lab.click("edit system");
        auto& map = lab.find<MapCanvas>();
        const QPoint target = map.centreOf("shipping") + QPoint(60, 10);
        lab.drag(map, map.centreOf("shipping"), target);
        QTest::mouseDClick(&map, Qt::LeftButton, {}, target);
        name(lab, "post");
        QVERIFY((map.centreOf("post") - target).manhattanLength() < 4);
        QCOMPARE(lab.afterValue("call.orders.post.read_timeout"), Value(300 * millisecond));
        lab.drag(map, map.handleOf("post"), map.centreOf("orders"));
        LAB_CONTAINS(lab.find<QLabel>("status").text(), "cycle: orders → post → orders");
        lab.click("duplicate");
        name(lab, "courier");
        clickOn(lab, map.centreOf("post"));
        QTest::keyClick(&map, Qt::Key_Delete);
        lab.settle();
        QCOMPARE(lab.session.results()->graph.services,
                 (std::vector<std::string>{"catalog", "courier", "orders", "payments"}));
        clickOn(lab, map.centreOf("checkout"));
        lab.click("earlier payments");
        lab.click("parallel catalog");
        QCOMPARE(lab.session.document.scenario().system.route("checkout", "orders"), (Route{{"payments", "catalog"}}));
        lab.session.document.history().setIndex(0);
        QCOMPARE(lab.session.document.file().text, builtInScenario("mercado-chain"));
    }

    void editorMovesAndResizesAnIncident() {
        WindowDriver lab("mercado-live");
        auto& timeline = lab.find<Timeline>();
        lab.drag(timeline, timeline.pointOf(50 * second, true) - QPoint(2, 0), timeline.pointOf(30 * second, true));
        lab.drag(timeline, timeline.pointOf(10 * second, true), timeline.pointOf(15 * second, true));
        const Incident& incident = lab.session.document.scenario().system.incidents.at("hang");
        LAB_BETWEEN(inSeconds(incident.from), 8.8, 9.2);
        LAB_BETWEEN(inSeconds(incident.until), 34.8, 35.2);
        QCOMPARE(lab.session.document.history().count(), 2);
    }

    void editorKeepsTextThatDoesNotParseYet() {
        const WindowDriver lab("mercado");
        lab.openTab("Text");
        auto& text = lab.find<QPlainTextEdit>();
        QVERIFY(text.find("300ms"));
        QTest::keyClicks(&text, "1500");
        lab.settle();
        LAB_CONTAINS(lab.find<QLabel>("text error").text(),
                     QString("line %1: after.call.orders.shipping.read_timeout: 1500 has no unit")
                         .arg(text.textCursor().blockNumber() + 1));
        QCOMPARE(lab.figure(Side::After, "browse", "success_rate"), 100);
        lab.type("traffic.checkout.deadline", "2s");
        LAB_CONTAINS(text.toPlainText(), "\"1500\"");
        QTest::keyClicks(&text, "ms");
        lab.settle();
        QVERIFY(lab.figure(Side::After, "browse", "success_rate") < 70);
        lab.type("traffic.checkout.deadline", "2s");
        QCOMPARE(text.toPlainText().toStdString(), lab.session.document.file().text);
        LAB_CONTAINS(text.toPlainText(), "traffic.checkout.deadline = \"2s\"");
    }

    void editorReloadsAFileThatChangedOrAsks() {
        WindowDriver lab("mercado");
        const QString path = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        writeFile(path, replaced(contentsOf(path), "300ms", "400ms"));
        QTRY_COMPARE(lab.afterValue("call.orders.shipping.read_timeout"), Value(400 * millisecond));
        QVERIFY(!lab.session.document.isModified());
        lab.type("traffic.checkout.deadline", "2s");
        WindowDriver::withAnswer("Keep mine", [&] { writeFile(path, replaced(contentsOf(path), "400ms", "500ms")); });
        QCOMPARE(lab.afterValue("traffic.checkout.deadline"), Value(2 * second));
        WindowDriver::withAnswer("Replace", [&] { lab.trigger("save"); });
        QVERIFY(!lab.session.document.isModified() && QFile::remove(path));
        QTRY_VERIFY(lab.session.document.isModified());
    }

    void recoveredWorkNeverTakesThePlaceOfANewerFile() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("mine.toml");
        const std::string text = Library().open("mercado").file.text;
        writeFile(path, text);
        const QJsonObject saved{{"path", path}, {"text", asQString(text)}};
        for (const int age : {-60, 60}) {
            writeFile(folder.filePath("copy.json"), QJsonDocument(saved).toJson().toStdString());
            Session session;
            Recovery(session).restore({folder.filePath("copy.json"), {}, QDateTime::currentDateTime().addSecs(age)});
            QCOMPARE(session.document.path(), age > 0 ? path : QString());
        }
    }

    /// The copy is taken as a crash would leave it: there, and with no living process holding its lock.
    void editorOffersWorkBackAfterACrash() {
        const QDir copies(Library::dataFolder("recovery"));
        std::string work;
        {
            const WindowDriver lab("mercado");
            lab.type("traffic.checkout.deadline", "2s");
            work = lab.session.document.file().text;
            QTRY_COMPARE(copies.entryList({"*.json"}).size(), 1);
            QVERIFY(Recovery::abandonedCopies().empty());
            QVERIFY(QFile::copy(copies.entryInfoList({"*.json"})[0].filePath(), copies.filePath("crashed.json")));
        }
        WindowDriver lab("mercado-live");
        WindowDriver::withAnswer("Recover", [&] { lab.window->files().offerRecovery(); });
        QCOMPARE(lab.session.document.file().text, work);
        QVERIFY(lab.session.document.isModified() && Recovery::abandonedCopies().empty());
    }
};

LAB_SUITE(EditorTest);
#include "editor_test.moc"
