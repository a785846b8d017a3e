#include "core/scenario/edits.h"
#include "core/scenario/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"
#include "ui/document/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

using namespace lab;
using namespace lab::test;

class CommandLineTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static QJsonDocument json(const Finished& finished) {
        return QJsonDocument::fromJson(QByteArray::fromStdString(finished.output));
    }

private slots:
    void describesItself() {
        LAB_CONTAINS(runProgram({"--version"}).output, "timeout-lab 1.");
        LAB_CONTAINS(runProgram({"--help"}).output, "sweep");
        LAB_CONTAINS(runProgram({"list"}).output, "mercado-budget");
    }

    void withNoDisplayItPointsToRun() {
        const Finished finished = runProgram({});
        QCOMPARE(finished.status, 2);
        LAB_CONTAINS(finished.errors, "timeout-lab run");
    }

    void runTakesItsOptions() {
        const Finished finished =
            runProgram({"run", "mercado", "--set", "call.orders.shipping.read_timeout=1 S", "--seed", "3", "--healthy",
                        "--from", "1s", "--until", "2s", "--only", "after", "--all", "--format", "csv"});
        QCOMPARE(finished.status, 0);
        for (const char* row : {"browse,offered,,,30,", "orders>shipping,timeouts,,,0,", "settings,seed,,3,3,",
                                "read_timeout,ms,none,1000,"})
            LAB_CONTAINS(finished.output, row);
        QCOMPARE(json(runProgram({"run", "mercado", "--format", "json"}))[0]["after"].toDouble(), 100);
        LAB_CONTAINS(runProgram({"run", "mercado", "--seeds", "5", "--format", "csv"}).output,
                     "change,mean_change,low,high");
    }

    void theBytesAreTheSameInAnyLocale() {
        const QStringList arguments{"run", "mercado-finale", "--all", "--format", "csv"};
        QCOMPARE(runProgram(arguments, {"LC_ALL=de_DE.UTF-8"}).output, runProgram(arguments, {"LC_ALL=C"}).output);
    }

    void aDecimalCommaIsGivenOnRequest() {
        LAB_CONTAINS(runProgram({"run", "mercado", "--format", "csv", "--decimal", "comma"}).output,
                     "browse;success_rate;%;37,1260;100;");
    }

    void completesVerbsOptionsAndNames() {
        const auto offered = [](const QStringList& words) {
            return asQString(runProgram(QStringList{"complete", "--"} + words).output).split('\n', Qt::SkipEmptyParts);
        };
        QVERIFY(offered({""}).contains("sweep") && offered({""}).contains("mercado") &&
                !offered({""}).contains("complete"));
        QVERIFY(offered({"run", "--"}).contains("--seeds"));
        QVERIFY(offered({"run", "--all", "m"}).contains("mercado"));
        QCOMPARE(offered({"run", "mercado", "--format", ""}), (QStringList{"table", "csv", "json"}));
        QCOMPARE(offered({"grade", ""}) + offered({"run", "-o", ""}), QStringList());
    }

    void aLongLineIsReadOrGetsAShortMessage() {
        const QString file = folder_.filePath("line.txt");
        for (const auto& [number, separator] :
             {std::pair("12.5", ","), {"12.5", ", "}, {"12.5", " "}, {"12 ms", ", "}}) {
            writeFile(file, "[" + joined(std::vector<std::string>(60'000, number), separator) + "]");
            QCOMPARE(json(runProgram({"latency", file, "--unit", "ms", "--format", "json"}))["count"].toInt(), 60'000);
        }
        writeFile(file, "format = 1\nduration = \"" + std::string(100'000, 'x') + "\"");
        const QString errors = runProgram({"run", file}).errors;
        QVERIFY(errors.size() < 1000 && errors.contains("is not a duration"));
    }

    void aReportSaysThatItsWorldWasEdited() {
        const QString work = LAB_SOURCE_DIR "/tests/data/format-1-hand-in.toml";
        const QString edited = folder_.filePath("edited.toml");
        const QString report = folder_.filePath("edited.md");
        runProgram({"report", work, "-o", report});
        QCOMPARE(contentsOf(report).find("not the lesson's world"), std::string::npos);
        for (const auto& [from, to] : {std::pair("threads = 8", "threads = 80"),
                                       {"[traffic.browse]", "[traffic.browse]\nroute.catalog = [\"payments\"]"}}) {
            writeFile(edited, replaced(contentsOf(work), from, to));
            runProgram({"report", edited, "-o", report});
            QVERIFY2(contentsOf(report).find("not the lesson's world") < 200, to);
        }
    }

    void badInputGivesOneMessageAndLeavesFilesAlone() {
        const QString scenario = folder_.filePath("bad.toml");
        const QString output = folder_.filePath("old.csv");
        writeFile(scenario, "format = 1\nduration = 5\n");
        writeFile(output, "old");
        const std::vector<std::pair<QStringList, QString>> cases{
            {{"run", scenario}, scenario + ":2: duration: 5 has no unit"},
            {{"run", "mercdo"}, "did you mean mercado?"},
            {{"run", "missing/file.toml"}, "missing/file.toml: cannot read"},
            {{"run", "mercado", "--set", "service.orders.thread=1"}, "--set service.orders.thread=1: unknown key"},
            {{"run", "mercado", "--from", "9s"}, "--from"},
            {{"run", "mercado", "--format", "xml"}, "xml"},
            {{"run", "mercado", "--set", "traffic.browse.rate=1e9"}, "limit"},
            {{"sweep", "mercado", "--vary", "service.orders.threads=1..9000", "--steps", "9000", "--seeds", "100"},
             "limit"},
            {{"report", "mercado"}, "ends in .pdf"}};
        for (const auto& [arguments, message] : cases) {
            const Finished finished = runProgram(arguments + QStringList{"-o", output});
            QCOMPARE(finished.status, 2);
            LAB_CONTAINS(finished.errors, message);
            QCOMPARE(finished.errors.count('\n'), 1);
            QCOMPARE(finished.output + contentsOf(output), "old");
        }
    }

    void neverWritesOverItsInput() {
        const QString scenario = folder_.filePath("mine.toml");
        writeFile(scenario, builtInScenario("mercado"));
        QCOMPARE(runProgram({"run", scenario, "-o", scenario}).status, 2);
        QCOMPARE(contentsOf(scenario), builtInScenario("mercado"));
    }

    /// A limit on the size of files fails a write as a full disk does. With its signal left on, it kills in mid-write.
    void aFailedOrKilledWriteLeavesTheOldFileWhole() {
#ifdef Q_OS_UNIX
        const QString output = folder_.filePath("kept.csv");
        for (const char* trap : {"trap '' XFSZ", ":"}) {
            writeFile(output, "old");
            QProcess shell;
            shell.start(
                "sh", {"-c", QString(R"(%1; ulimit -c 0; ulimit -f 1; exec "$0" run mercado --all -o "$1")").arg(trap),
                       LAB_PROGRAM, output});
            QVERIFY(shell.waitForFinished(120'000));
            QVERIFY(shell.exitStatus() == QProcess::CrashExit || shell.exitCode() == 2);
            QCOMPARE(contentsOf(output), "old");
        }
#endif
        LAB_CONTAINS(runProgram({"run", "mercado", "-o", folder_.filePath("no/such/folder.csv")}).errors,
                     "cannot write");
    }

    void checkExitsOneOnlyForProblems() {
        QCOMPARE(runProgram({"check", "mercado-chain"}).status, 0);
        const Finished finished = runProgram({"check", "mercado-live", "--format", "json"});
        QCOMPARE(finished.status, 1);
        const QJsonObject first = json(finished)[0].toObject();
        QCOMPARE(first["rule"].toString() + " " + first["level"].toString() + " " + first["where"].toString(),
                 "missing_timeout problem orders>shipping");
    }

    void aMissedTargetFailsTheCheckUntilItIsWaived() {
        const QString path = folder_.filePath("target.toml");
        const std::string text = withAssignment(builtIn("mercado"), "traffic.browse.target.p99=20ms").text;
        writeFile(path, text);
        const Finished missed = runProgram({"check", path, "--format", "json"});
        QCOMPARE(missed.status, 1);
        QCOMPARE(json(missed)[0].toObject()["rule"].toString(), "target_missed");
        QCOMPARE(runProgram({"protect", path}).status, 1);
        writeFile(path, text + "[[waive]]\nrule = 'target_missed'\nreason = 'Until May'\n");
        QCOMPARE(runProgram({"check", path}).status, 0);
    }

    void theFixAndTheTrialOfAFindingCanBeRunFromItsJson() {
        const QJsonObject finding = json(runProgram({"check", "mercado-live", "--format", "json"}))[0].toObject();
        QStringList command{"run", "mercado-live", "--trial", finding["trial"].toString(), "--format", "csv"};
        LAB_CONTAINS(runProgram(command).output, "browse,success_rate,%,1.8620,1.8620");
        for (const auto& set : finding["settings"].toArray())
            command << "--set" << set.toObject()["path"].toString() + "=" + set.toObject()["value"].toString();
        LAB_CONTAINS(runProgram(command).output, ",100,98.1");
        LAB_CONTAINS(runProgram({"run", "mercado", "--trial", "shipping:melt"}).errors, "hang, slow, near_timeout");
        LAB_CONTAINS(runProgram({"run", "mercado", "--trial", "shiping:hang"}).errors, "did you mean shipping");
    }

    void noTimedChangeHidesASweptDefence() {
        const QTemporaryDir place;
        const QString path = place.filePath("dragged.toml");
        writeFile(path, builtIn("mercado").text +
                            "[[change]]\nat = \"1ms\"\nset.call.orders.shipping.read_timeout = \"40ms\"\n");
        const QStringList range{"--vary", "call.orders.shipping.read_timeout=300ms..3s", "--steps", "2"};
        const Finished dragged = runProgram(QStringList{"sweep", path} + range);
        QCOMPARE(dragged.status, 0);
        QCOMPARE(dragged.output, runProgram(QStringList{"sweep", "mercado"} + range).output);
    }

    void sweepIsTheSameForAnyJobs() {
        const QStringList arguments{"sweep",   "mercado",
                                    "--vary",  "call.orders.shipping.read_timeout=500ms..1500ms",
                                    "--vary",  "service.orders.threads=8..16",
                                    "--steps", "3",
                                    "--seeds", "4",
                                    "--jobs"};
        const std::string csv = runProgram(arguments + QStringList{"1"}).output;
        QVERIFY(csv.starts_with("call.orders.shipping.read_timeout,service.orders.threads,subject,metric,unit,mean,low,"
                                "high\r\n500,8,browse,success_rate,%,100,100,100\r\n"));
        QCOMPARE(runProgram(arguments + QStringList{"5"}).output, csv);
    }

    void latencyAsksForItsUnit() {
        const QString list = folder_.filePath("list.txt");
        writeFile(list, "10\n20\n30\n");
        LAB_CONTAINS(runProgram({"latency", list}).errors, "--unit");
        QCOMPARE(json(runProgram({"latency", list, "--unit", "s", "--format", "json"}))["p50"].toDouble(), 20'000);
    }

    void writesTheHandInWithNoDisplay() {
        const QString work = LAB_SOURCE_DIR "/tests/data/format-1-hand-in.toml";
        for (const auto& [name, part] : {std::pair("r.pdf", "%PDF"),
                                         {"r.html", "data:image/png;base64,"},
                                         {"r.md", "| Before is measured in numbers | yes |"}}) {
            QCOMPARE(runProgram({"report", work, "-o", folder_.filePath(name)}).errors, "");
            QVERIFY2(contentsOf(folder_.filePath(name)).find(part) != std::string::npos, name);
        }
        LAB_CONTAINS(runProgram({"code", work}).output, "def handle_checkout(");
        QCOMPARE(runProgram({"grade", work}).status, 0);
        QCOMPARE(runProgram({"grade", work, "missing.toml"}).status, 1);
    }
};

LAB_SUITE(CommandLineTest);
#include "command_line_test.moc"
