#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "ui/document/files.h"
#include "ui/document/library.h"

#include <QDir>

using namespace lab;
using namespace lab::test;

class ReaderTest : public QObject {
    Q_OBJECT

private slots:
    void refusesBadInput_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* line, const char* message) { QTest::newRow(line) << line << message; };
        row("title = ", "line 6: bad syntax");
        row("service.db.thread = 3", "line 6: service.db.thread: unknown key; did you mean threads?");
        row(R"(call.api.db.timeout = "1s")", "did you mean read_timeout?");
        row(R"(service.db.read_timeout = "1s")", "belongs to a call, in [call.CALLER.db]");
        row(R"(service.db.calls = ["apy"])",
            R"(line 6: service.db.calls: there is no service "apy"; did you mean api?)");
        row("call.api.db.read_timeout = 300", R"(line 6: call.api.db.read_timeout: 300 has no unit; write "300ms")");
        row("call.api.db.read_timeout = 300ms", R"(write call.api.db.read_timeout = "300ms")");
        row(R"(call.api.db.read_timeout = "-1s")", "cannot be negative");
        row(R"(call.api.db.read_timeout = "0s")", "above zero");
        row(R"(call.api.db.read_timeout = "1,500ms")", "could mean 1500 or 1.5");
        row(R"(call.api.db.read_timeout = "1e30s")", "past the limit");
        row(R"(call.db.api.read_timeout = "1s")", "db never calls api");
        row(R"(service.api.latency = { p50 = "60ms", p99 = "40ms" })", "p99 (40 ms) is below p50 (60 ms)");
        row(R"(service.db.calls = ["api"])", "line 6: service.db.calls: the calls form a cycle: api → db → api");
        row(R"(after.service.db.latency = "1s")", "line 6: after.service.db.latency: this is a world setting");
        row("service.db.threads = 2.5", "whole number");
        row("service.db.threads = 0", "from 1 to 1000000");
        row("service.db.contention = nan", "finite number");
        row("service.envío.threads = 2", R"(write service."envío".threads = 2)");
        row(R"(incident.x = { service = "db", kind = "slow" })", "needs a latency or a factor");
        row(R"(incident.x = { service = "db" })", "needs a kind");
        row(R"(change = [{ at = "1s", set.seed = 2 }])", "cannot change during a run");
        row("call.api.db.breaker = { threshold = 0.5 }", "needs window");
        row("service.users.threads = 1", "different names");
    }

    void refusesBadInput() {
        QFETCH(QString, line);
        QFETCH(const QString, message);
        LAB_CONTAINS(errorOf([&] { twoTiers(line.toStdString()); }), message);
    }

    void refusesANewerFormat() {
        LAB_CONTAINS(errorOf([] { readScenario("format = 2\nunheard_of = 1"); }), "newer release");
    }

    void refusesPastTheLimits() {
        std::string dotted = "a";
        for (int part = 0; part < 40'000; ++part)
            dotted += ".a";
        LAB_CONTAINS(errorOf([&] { scenarioOf(dotted + " = 1"); }), "limit of 16 parts");
        LAB_CONTAINS(errorOf([] { scenarioOf("a = " + std::string(40'000, '[')); }), "limit of 16 deep");
        LAB_CONTAINS(errorOf([] { scenarioOf(std::string(3'000'000, '#')); }), "limit of 2 MB");
        LAB_CONTAINS(errorOf([] { readScenario(treeOfServices(1001, 3, 1, 1)); }), "limit of 1000");
    }

    void readsTextAsPeopleSaveIt() {
        const ScenarioFile clean = builtIn("mercado");
        QCOMPARE(readScenario("\xEF\xBB\xBF" + replaced(clean.text, "\n", "\r\n")).scenario, clean.scenario);
        for (const char* spelling : {"300 MS", "0.3s", "0,3 s", " 300000 µs ", "300\u00a0ms"})
            QCOMPARE(readScenario(replaced(clean.text, "300ms", spelling)).scenario, clean.scenario);
        QCOMPARE(readScenario(replaced(clean.text, "clip_read", "CLIP_READ")).scenario, clean.scenario);
        QVERIFY(twoTiers(R"(service."envío".threads = 2)", {"service.envío.queue=1"})
                    .scenario.system.services.contains("envío"));
    }

    void writesEveryDefaultSoThatItReadsBack() {
        for (const Setting& setting : settings())
            if (!setting.is(&System::duration))
                QVERIFY2(parseValue(setting, tomlText(setting, defaultOf(setting))) == defaultOf(setting),
                         std::string(setting.key).c_str());
    }

    void opensEveryBuiltIn() {
        Library library;
        const std::vector<CatalogEntry> entries = catalog();
        QCOMPARE(std::ssize(entries), QDir(":/scenarios").count() + QDir(":/lessons").count());
        for (const CatalogEntry& entry : entries) {
            QCOMPARE(library.open(QString::fromStdString(entry.name)).lessonStarted != nullptr, entry.isLesson);
            QVERIFY(!entry.about.empty());
        }
    }

    /// The files in tests/data are as format 1 wrote them. They are never edited.
    void opensFormatOne() {
        Library library;
        const ScenarioFile scenario = library.open(LAB_SOURCE_DIR "/tests/data/format-1-scenario.toml").file;
        QCOMPARE(scenario.scenario.changes.size(), 2U);
        QCOMPARE(scenario.view.positions.at("envío"), std::pair(400.0, -60.0));
        QCOMPARE(scenario.scenario.finalAfter().policy({"shop", "envío"}).breakerWindow, 6);
        QCOMPARE(Worlds(scenario).after("buyers", "offered"), 40);
        QCOMPARE(library.open(LAB_SOURCE_DIR "/tests/data/format-1-lesson.toml").lessonStarted->rubric.size(), 1U);
        const ScenarioFile work = library.open(LAB_SOURCE_DIR "/tests/data/format-1-hand-in.toml").file;
        QCOMPARE(library.lessonOf(work)->name, "capstone");
        QCOMPARE(work.coursework.answers.at("before_rate"), "36.5");
    }
};

LAB_SUITE(ReaderTest);
#include "reader_test.moc"
