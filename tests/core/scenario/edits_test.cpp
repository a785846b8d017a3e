#include "core/analysis/effect.h"
#include "core/scenario/reader.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/text.h"
#include "core/scenario/toml_values.h"
#include "tests/support/random_scenario.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "ui/document/document.h"

#include <QRegularExpression>
#include <QTemporaryDir>

using namespace lab;
using namespace lab::test;

class EditsTest : public QObject {
    Q_OBJECT

    static Address readTimeout() { return addressOf({"orders", "shipping"}, &CallPolicy::readTimeout); }

    static ScenarioFile editAtRandom(const ScenarioFile& file) {
        const System& system = file.scenario.system;
        const Section section = oneOf(std::array{Section::Service, Section::Traffic, Section::Incident});
        const std::vector<std::string> names = section == Section::Service   ? namesIn(system.services)
                                               : section == Section::Traffic ? namesIn(system.traffics)
                                                                             : namesIn(system.incidents);
        const std::string service = oneOf(system.services).first;
        const std::string fresh = freeName(system, oneOf(std::array{"new", "é x", "a.b", "=1+1", "route", "\"q\""}));
        const auto [address, value] = randomDefence(file.scenario);
        const int kind = pick(0, 13);
        if (kind < 3 && !names.empty())
            return kind == 0   ? withRenamed(file, section, oneOf(names), fresh)
                   : kind == 1 ? withDuplicate(file, section, oneOf(names), fresh)
                               : without(file, section, oneOf(names));
        switch (kind) {
        case 3:
            return withService(file, fresh);
        case 4:
            return withTraffic(file, fresh, service);
        case 5:
            return withIncident(file, fresh, service, {second, never});
        case 6:
            return withCall(file, {oneOf(system.services).first, service});
        case 7:
            return withoutCall(file, oneOf(Graph(file.scenario).links));
        case 8:
            return withDesign(file, address, value);
        case 9:
            return withSliders(withPosition(file, service, 10, 20), {address});
        case 10:
            return chance(50) ? withAfterPinned(file) : withAfterReset(file);
        case 11:
            return withCall(file, {oneOf(system.traffics).first, service});
        default:
            return withSettingFrom(file, pick(0, 2) * second, address, value);
        }
    }

private slots:
    void changesOnlyTheValue() {
        const ScenarioFile file =
            readScenario(replaced(builtIn("mercado").text, "\"300ms\"", "\"300ms\" # é, twice the p99"));
        QCOMPARE(withSetting(file, readTimeout(), 450 * millisecond).text, replaced(file.text, "300ms", "450ms"));
    }

    void keepsWindowsLineEnds() {
        const ScenarioFile file = readScenario(replaced(builtIn("mercado-live").text, "\n", "\r\n"));
        const std::string text =
            withSettingFrom(withSetting(file, readTimeout(), second), second, readTimeout(), never).text;
        QCOMPARE(replaced(text, "\r\n", "").find('\n'), std::string::npos);
    }

    void aLaterDragReplacesLaterChanges() {
        ScenarioFile file = withSettingFrom(builtIn("mercado-live"), 30 * second, readTimeout(), second);
        file = withSettingFrom(file, 10 * second, readTimeout(), 2 * second);
        QCOMPARE(file.scenario.changes, (std::vector<Change>{{10 * second, {{readTimeout(), 2 * second}}}}));
        QVERIFY(withSettingFrom(file, 0, readTimeout(), second).scenario.changes.empty());
    }

    void noTimedChangeHidesAnAssignedDefence() {
        const ScenarioFile file = withSettingFrom(builtIn("mercado"), second, readTimeout(), 40 * millisecond);
        const Scenario assigned = withAssignment(file, "call.orders.shipping.read_timeout=250ms").scenario;
        QCOMPARE(valueAt(assigned.finalAfter(), readTimeout()), Value(250 * millisecond));
    }

    void aBreakerThatIsOffStaysOff() {
        const ScenarioFile file = twoTiers("call.api.db.breaker.window = 4\nafter.call.api.db.breaker = \"none\"",
                                           {"call.api.db.breaker.threshold=0.9"});
        const CallPolicy policy = file.scenario.finalAfter().policy({"api", "db"});
        QVERIFY(!policy.hasBreaker());
        QCOMPARE(policy.breakerThreshold, 0.9);
    }

    void manySettingsAtOnceEqualOneAtATime() {
        QVERIFY(holdsFor(150, [] {
            const ScenarioFile file = randomScenario();
            std::vector<Override> settings;
            ScenarioFile stepwise = file;
            for (int count = pick(2, 12); count-- > 0;) {
                const Override setting = randomDefence(file.scenario);
                if (std::ranges::count(settings, setting.address, &Override::address) > 0)
                    continue;
                settings.push_back(setting);
                stepwise = withSettingFrom(stepwise, 0, setting.address, setting.value);
            }
            const Scenario together = withSettingsFrom(file, 0, settings).scenario;
            RC_ASSERT(bool(together.world(Side::After) == stepwise.scenario.world(Side::After)));
            RC_ASSERT(bool(together.system == file.scenario.system));
            const System pinned = withAfterPinned(stepwise).scenario.system;
            const System after = together.world(Side::After).system;
            for (const Address& each : everySettingOf(pinned, Graph(pinned)))
                RC_ASSERT(bool(valueAt(pinned, each) == valueAt(after, each)));
        }));
    }

    void removesSeveralItemsOfAListByTheirOldPlaces() {
        for (const char* toml : {"change = [{ a = 0 }, { a = 1, b = 1 }, { a = 2 }, { a = 3, b = 3 }]\n",
                                 "[[change]]\na=0\n[[change]]\na=1\nb=1\n[[change]]\na=2\n[[change]]\na=3\nb=3\n"}) {
            TomlText text(toml);
            text.removeAll({Path{"change", "0"}, Path{"change", "1", "b"}, Path{"change", "2"}});
            QVERIFY2(parseToml(text.text()) == parseToml("change = [{ a = 1 }, { a = 3, b = 3 }]"),
                     text.text().c_str());
        }
    }

    void pinsAfterAndKeepsTimedChangesThere() {
        const ScenarioFile file = withSettingFrom(builtIn("mercado"), second, readTimeout(), second);
        const Scenario pinned = withAfterPinned(file).scenario;
        QCOMPARE(pinned.system, file.scenario.world(Side::After).system);
        QVERIFY(pinned.after.empty() && pinned.world(Side::Before).changes.empty());
        QCOMPARE(pinned.changes, file.scenario.changes);
        const Scenario reset = withAfterReset(file).scenario;
        QCOMPARE(reset.world(Side::After), reset.world(Side::Before));
    }

    void carriesARenameEverywhere() {
        const ScenarioFile file =
            withRestart(withSettingFrom(builtIn("mercado"), second, readTimeout(), second), second, "shipping");
        const ScenarioFile renamed =
            withRenamed(withPosition(file, "shipping", 1, 2), Section::Service, "shipping", "envío");
        QCOMPARE(renamed.text.find("shipping", renamed.text.find("duration")), std::string::npos);
        QCOMPARE(withRenamed(renamed, Section::Service, "envío", "shipping").scenario, file.scenario);
    }

    void refusesACycleWithTheReason() {
        LAB_CONTAINS(errorOf([] { withCall(builtIn("mercado"), {"shipping", "orders"}); }),
                     "cycle: orders → shipping → orders");
    }

    void anEditSetsItsSettingAndNoOther() {
        QVERIFY(holdsFor(150, [] {
            const ScenarioFile file = randomScenario();
            const auto [address, value] = randomDefence(file.scenario);
            const ScenarioFile edited = withSetting(file, address, value);
            System expected = file.scenario.world(Side::After).system;
            const System actual = edited.scenario.world(Side::After).system;
            assign(expected, address, value);
            for (const Address& each : everySettingOf(expected, Graph(file.scenario)))
                RC_ASSERT(bool(valueAt(actual, each) == valueAt(expected, each)));
            RC_ASSERT(bool(edited.scenario.system == file.scenario.system));
        }));
    }

    void anyEditsSaveLoadRunAndUndo() {
        const QTemporaryDir folder;
        QVERIFY(holdsFor(120, [&] {
            const ScenarioFile original = randomScenario();
            Document document;
            document.open({original});
            QStringList refusals;
            connect(&document, &Document::refused, [&](const QString& reason) { refusals << reason; });
            for (int edits = pick(1, 12); edits-- > 0;)
                document.edit("edit", editAtRandom);
            // Only what a user can be told makes sense is refused; a fault in the rewritten text never is.
            for (const QString& reason : refusals) {
                RC_LOG() << reason.toStdString() << '\n';
                RC_ASSERT(reason.contains(QRegularExpression("cycle|already|enters at|its last|enter somewhere")));
            }
            document.saveAs(folder.filePath("edited.toml"));
            const ScenarioFile loaded = Library().open(document.path()).file;
            RC_ASSERT(bool(loaded == document.file()));
            RC_ASSERT(loaded.text.find("# first comment") != std::string::npos &&
                      loaded.text.find("# second comment") != std::string::npos);
            RC_ASSERT(!Worlds(loaded).afterRun.traffics.empty());
            while (document.history().canUndo())
                document.history().undo();
            RC_ASSERT(bool(document.file() == original));
        }));
    }
};

LAB_SUITE(EditsTest);
#include "edits_test.moc"
