#include "core/scenario/edits.h"
#include "core/scenario/text.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/document/files.h"

#include <QtWidgets>

using namespace lab;
using namespace lab::test;

/// The lab never replaces text that it has not read, and never drops work without asking.
class KeptWorkTest : public QObject {
    Q_OBJECT

    static constexpr const char* readTimeout = "call.orders.shipping.read_timeout";
    static constexpr const char* handIn = LAB_SOURCE_DIR "/tests/data/format-1-hand-in.toml";

    static void guess(const WindowDriver& lab, int choice) {
        QRadioButton* button = lab.find("answer guess").findChildren<QRadioButton*>().at(choice - 1);
        QTest::mouseClick(button, Qt::LeftButton, {}, {7, button->height() / 2});
    }

    static void beginLesson(const QString& lesson, int choice, int steps) {
        const WindowDriver lab(lesson);
        guess(lab, choice);
        for (int step = 0; step < steps; ++step)
            lab.click("next");
        QVERIFY(lab.window->close());
    }

    static Coursework progressIn(const QString& lesson) {
        Session session;
        session.open(lesson);
        return session.document.file().coursework;
    }

    static void paste(const WindowDriver& lab, const std::string& text) {
        lab.openTab("Text");
        auto& editor = lab.find<QPlainTextEdit>();
        QApplication::clipboard()->setText(asQString(text));
        QTest::keyClick(&editor, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(&editor, Qt::Key_V, Qt::ControlModifier);
        QTRY_VERIFY(!lab.session.document.draft());
        lab.settle();
    }

    static std::string editedCapstone(const std::string& title) {
        return replaced(readTextFile(":/lessons/capstone.toml"), "protect Mercado", title);
    }

private slots:
    void init() {
        for (const char* kind : {"progress", "lessons"})
            QDir(Library::dataFolder(kind)).removeRecursively();
    }

    void aStaleWindowOffersToCatchUp() {
        const WindowDriver stale("capstone");
        beginLesson("capstone", 3, 2);
        const Coursework finished = progressIn("capstone");
        WindowDriver::withAnswer("Continue", [&] { guess(stale, 1); });
        QTRY_COMPARE(stale.session.document.file().coursework, finished);
        stale.settle();
        stale.click("next");
        QVERIFY(stale.window->close());
        QCOMPARE(progressIn("capstone").step, 4);
    }

    void aStaleWindowThatStaysApartAsksBeforeItCloses() {
        const WindowDriver stale("capstone");
        beginLesson("capstone", 3, 2);
        const Coursework finished = progressIn("capstone");
        WindowDriver::withAnswer("Stay", [&] { guess(stale, 1); });
        stale.click("next");
        WindowDriver::withAnswer("Discard", [&] { stale.window->close(); });
        QCOMPARE(progressIn("capstone"), finished);
    }

    void quittingAtOnceFromAStaleWindowAsksToo() {
        const WindowDriver stale("capstone");
        beginLesson("capstone", 3, 2);
        guess(stale, 1);
        WindowDriver::withAnswer("Discard", [&] { stale.window->close(); });
        QCOMPARE(progressIn("capstone").step, 3);
    }

    void aPastedHandInIsNotYourProgress() {
        beginLesson("capstone", 3, 1);
        const Coursework mine = progressIn("capstone");
        for (const char* start : {"mercado", "capstone"}) {
            WindowDriver lab(start);
            lab.session.course.leave();
            paste(lab, contentsOf(handIn));
            QVERIFY(lab.session.course.lesson());
            lab.click("back");
            WindowDriver::withAnswer("Discard", [&] { lab.window->close(); });
            QCOMPARE(progressIn("capstone"), mine);
        }
    }

    void norIsAHandInCopiedOverYourSavedFile() {
        WindowDriver lab("capstone");
        guess(lab, 3);
        const QString path = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        const Coursework mine = progressIn("capstone");
        writeFile(path, contentsOf(handIn));
        QTRY_VERIFY(lab.session.course.stepIndex() > 0);
        lab.settle();
        QCOMPARE(progressIn("capstone"), mine);
        lab.press(Qt::Key_Z, Qt::ControlModifier);
        lab.click("next");
        QCOMPARE(progressIn("capstone").step, 2);
    }

    void startingOverAsks() {
        beginLesson("capstone", 3, 1);
        const WindowDriver lab("capstone");
        WindowDriver::withDialog([&] { lab.trigger("start over"); },
                                 [](QWidget& box) { QTest::keyClick(&box, Qt::Key_Return); });
        QCOMPARE(lab.session.course.stepIndex(), 1U);
        WindowDriver::withAnswer("Start over", [&] { lab.trigger("start over"); });
        QVERIFY(lab.session.document.file().coursework.answers.empty());
    }

    void anEditedCopyOfALessonIsAnotherLesson() {
        beginLesson("capstone", 3, 2);
        const Coursework builtIn = progressIn("capstone");
        WindowDriver lab("mercado");
        const QString copy = lab.folder.filePath("copy.toml");
        const QString other = lab.folder.filePath("other.toml");
        writeFile(copy, editedCapstone("our own"));
        writeFile(other, editedCapstone("their own"));
        lab.window->files().open(copy);
        lab.settle();
        QVERIFY(lab.session.document.file().coursework.answers.empty());
        guess(lab, 1);
        const QString saved = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        lab.window->files().open("capstone");
        QCOMPARE(lab.session.document.file().coursework, builtIn);
        QVERIFY(lab.session.course.lesson()->title.ends_with("protect Mercado"));
        QVERIFY(progressIn(other).answers.empty());

        QVERIFY(WindowDriver(saved).session.course.lesson()->title.ends_with("our own"));
        const QStringList elsewhere{"XDG_DATA_HOME=" + lab.folder.path()};
        LAB_CONTAINS(runProgram({"grade", saved}, elsewhere).output, "edited copy");
        LAB_CONTAINS(runProgram({"grade", saved, "--lesson", other}, elsewhere).output, "does not name this version");
        QCOMPARE(runProgram({"grade", saved, "--lesson", copy, "--lesson", other}).output.find("marking note"),
                 std::string::npos);

        writeFile(copy, editedCapstone("our own, corrected"));
        QCOMPARE(progressIn(copy).answers.size(), 1U);
    }

    void progressKeptByNameAloneOpensWhole() {
        const QString lesson = LAB_SOURCE_DIR "/tests/data/format-1-lesson.toml";
        const Opened opened = Library().open(lesson);
        const std::string name = opened.lessonStarted->name;
        for (const char* kind : {"progress", "lessons"})
            QDir().mkpath(Library::dataFolder(kind));
        writeFile(Library::dataFile("lessons", name, ""), contentsOf(lesson));
        const QString old = Library::dataFile("progress", name, "");
        writeFile(old, withCoursework(opened.file, {name, 1, 1, {{"guess", "kept"}}}).text);
        QCOMPARE(progressIn(lesson).answers.at("guess"), "kept");
        QVERIFY(WindowDriver(old).session.course.lesson());
    }

    void aTypoFromAnEditorIsLeftAlone() {
        WindowDriver lab("mercado");
        const QString path = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        const std::string typo = contentsOf(path) + "an hour's work, and a typo\n";
        writeFile(path, typo);
        QTRY_VERIFY(lab.find<QLabel>("status").text().contains("no longer reads"));
        QVERIFY(!lab.session.hasUnsavedWork());

        lab.type(readTimeout, "1s");
        WindowDriver::withAnswer("Cancel", [&] { lab.trigger("save"); });
        QTimer user;
        connect(&user, &QTimer::timeout, [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            if (auto* name = dialog ? dialog->findChild<QLineEdit*>("fileNameEdit") : nullptr)
                name->setText(lab.folder.filePath("copy.toml"));
            if (dialog)
                QTest::keyClick(dialog, Qt::Key_Return);
        });
        user.start(20);
        lab.trigger("save");
        QCOMPARE(contentsOf(path), typo);
        QCOMPARE(contentsOf(lab.folder.filePath("copy.toml")), lab.session.document.file().text);
    }

    void savingBeforeTheChangeIsNoticedAsksToo() {
        WindowDriver lab("mercado");
        const QString path = lab.withFileDialog("mine.toml", [&] { lab.trigger("save"); });
        const std::string theirs = contentsOf(path) + "# theirs\n";
        writeFile(path, theirs);
        WindowDriver::withAnswer("Cancel", [&] { lab.trigger("save"); });
        QCOMPARE(contentsOf(path), theirs);
    }

    void noVerbWritesOverAScenario() {
        const QTemporaryDir folder;
        for (const auto& [name, text] : {std::pair("ana.toml", contentsOf(handIn)),
                                         {"broken.TOML", "fromat = 1"},
                                         {"mine.md", "# Mine\ntitle = \"x\"\nformat = 1\nduration = "}}) {
            const QString path = folder.filePath(name);
            writeFile(path, text);
            for (const QStringList& verb : {QStringList{"grade", handIn},
                                            {"run", "mercado"},
                                            {"report", "mercado"},
                                            {"check", "mercado"},
                                            {"code", "mercado"},
                                            {"list"}}) {
                LAB_CONTAINS(runProgram(verb + QStringList{"-o", path}).errors, "would replace it");
                QCOMPARE(contentsOf(path), text);
            }
        }
        for (const QStringList& verb : {QStringList{"report", "mercado"},
                                        {"report", "mercado"},
                                        {"code", "mercado"},
                                        {"run", "mercado"},
                                        {"list"}})
            QCOMPARE(runProgram(verb + QStringList{"-o", folder.filePath("output.md")}).errors, "");
    }
};

LAB_SUITE(KeptWorkTest);
#include "kept_work_test.moc"
