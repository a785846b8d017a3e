#include "core/export/python_code.h"
#include "core/export/reference.h"
#include "core/export/report.h"
#include "core/scenario/reader.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

#include <QRegularExpression>

using namespace lab;
using namespace lab::test;

class ExportTest : public QObject {
    Q_OBJECT

    static Comparison tableOf(const ScenarioFile& file) {
        const Worlds run(file);
        return compare(run.scenario, run.graph, &run.beforeRun, &run.afterRun, {});
    }

private slots:
    void theCsvHasTheFiguresAndWhatItTakesToRepeatThem() {
        const std::string csv = toCsv(sheetOf(tableOf(withRestart(builtIn("mercado"), 9 * second, "orders"))));
        QVERIFY(csv.starts_with(
            "subject,metric,unit,before,after,change\r\nbrowse,success_rate,%,37.1260,100,62.8740\r\n"));
        for (const char* row :
             {"settings,seed,,1,1,\r\n", "settings,until,ms,5500,5500,\r\n",
              "settings,call.orders.shipping.read_timeout,ms,none,300,\r\n", "settings,restart at 9s,,,orders,\r\n"})
            LAB_CONTAINS(csv, row);
        QVERIFY(QString::fromStdString(csv).contains(QRegularExpression("checkout,p99,ms,[0-9.]+,,\r\n")));
    }

    void namesStayTextInASpreadsheet() {
        for (const auto& [name, cell] : {std::pair("=1+1", "\n'=1+1,"),
                                         {"@x", "\n'@x,"},
                                         {"1-2", "\n'1-2,"},
                                         {"a,\"b\"", "\n\"a,\"\"b\"\"\","},
                                         {"a;=b", "\n\"a;'=b\","}})
            LAB_CONTAINS(toCsv(sheetOf(tableOf(withRenamed(builtIn("mercado"), Section::Traffic, "browse", name)))),
                         cell);
        QVERIFY(toCsv(sheetOf(tableOf(withRenamed(builtIn("mercado"), Section::Traffic, "browse", "é"))))
                    .starts_with("\xEF\xBB\xBF"));
    }

    void noFormulaStartsACellUnderAnySeparator() {
        const Sheet sheet{{"answer"}, {{"a;=1"}, {"a, +1"}, {"a\t\"@x\""}, {"a\n-1;;=2"}, {"a - b = c; d"}}};
        const QRegularExpression formula("[,;\t\n][ \"]*[-+=@]");
        for (const DecimalMark mark : {DecimalMark::Point, DecimalMark::Comma})
            for (const std::string& text : {toCsv(sheet, mark), toTabSeparated(sheet, mark)}) {
                QVERIFY2(!asQString(text).contains(formula), text.c_str());
                LAB_CONTAINS(text, "a - b = c; d");
            }
        LAB_CONTAINS(toCsv(sheet), "\"a - b = c; d\"");
        LAB_CONTAINS(toTabSeparated(sheet), "\na - b = c; d\n");
    }

    void noFigurePassesForThousands() {
        const Sheet sheet{{"a", "b", "c", "d"},
                          {{Cell::number(37.126), Cell::number(-1.5), Cell::number(1250), "v1.125"}}};
        QCOMPARE(toCsv(sheet), "a,b,c,d\r\n37.1260,-1.5,1250,v1.125\r\n");
        QCOMPARE(toCsv(sheet, DecimalMark::Comma), "a;b;c;d\r\n37,1260;-1,5;1250;v1.125\r\n");
        LAB_CONTAINS(toAlignedText(sheet), "37.1260");
    }

    void roundingNeverTurnsAMissIntoAPass() {
        for (const auto& [percent, text] : {std::pair(99.87, "99.87"),
                                            {99.8996, "99.8996"},
                                            {99.401, "99.4"},

                                            {98.96, "98.96"},
                                            {99.99996, "99.99996"},
                                            {0.0412, "0.041"},
                                            {1.04, "1.04"},
                                            {37.126, "37.1"},
                                            {100, "100"},
                                            {99.9, "99.9"},
                                            {0, "0"}})
            QCOMPARE(formatPercent(percent), text);
        const ScenarioFile oneLost = twoTiers(R"(incident.x = { service = "db", kind = "errors", until = "1us" })",
                                              {"traffic.users.every=40us"});
        LAB_CONTAINS(toCsv(sheetOf(tableOf(oneLost))), "success_rate,%,99.9996,99.9996,0");
    }

    void aChangeToTheWorldShowsWhatItReplaced() {
        const ScenarioFile file = twoTiers(
            R"(change = [{ at = "5s", set.service.db.latency = "120ms" }, { at = "7s", set.service.db.latency = "1ms" }])");
        LAB_CONTAINS(toCsv(sheetOf(tableOf(file))),
                     "settings,service.db.latency until 5s,ms,100,100,\r\nsettings,service.db.latency at "
                     "5s,ms,120,120,\r\nsettings,service.db.latency at 7s,ms,1,1,\r\n");
    }

    void markupStaysTextInEveryReport() {
        const std::string hostile = "<script>*x*</script>";
        const ScenarioFile file =
            withRenamed(readScenario(replaced(builtIn("mercado").text, "Mercado: shipping hangs", hostile)),
                        Section::Service, "shipping", hostile);
        HealthyDays days;
        const Report report = reportOf(file, tableOf(file), {}, nullptr, days);
        const auto noPicture = [](Report::Chart) { return "none"; };
        QCOMPARE(toHtml(report, noPicture).find("<script"), std::string::npos);
        LAB_CONTAINS(toHtml(report, noPicture), "<h1>&lt;script&gt;*x*&lt;/script&gt;</h1>");
        const std::string markdown = toMarkdown(report, noPicture);
        QVERIFY(markdown.starts_with("# &lt;script&gt;\\*x\\*&lt;/script&gt;\n"));
        QVERIFY(markdown.find("<script") > markdown.find("```toml"));
    }

    void theCodeHasTheStudentsValuesInTheirOrder() {
        const ScenarioFile file =
            builtIn("mercado-chain", {R"(traffic.checkout.route.orders=[["payments", "catalog"], "shipping"])",
                                      "call.orders.shipping.deferred=true", "call.orders.catalog.bulkhead=3"});
        QCOMPARE(mostProtectedTraffic(file.scenario.finalAfter()), "checkout");
        const std::string code = pythonCode(file, "checkout");
        for (const char* part :
             {"import requests", "DEADLINE: float | None = 1.2", "connect=1, read=0.65",
              "# - call.orders.catalog.bulkhead = 3",
              "call_together([\"payments\", \"catalog\"], key, limit)\n    defer(\"shipping\", key)"})
            LAB_CONTAINS(code, part);
        LAB_CONTAINS(pythonCode(withAssignment(file, "service.orders.budget=enforce"), "checkout"), "asyncio.timeout(");
        const ScenarioFile quoted = withRenamed(file, Section::Service, "shipping", "\"+exit()+\"");
        LAB_CONTAINS(pythonCode(quoted, "checkout"), "defer(" + asQString(quotedText("\"+exit()+\"")) + ", key)");
        QCOMPARE(pythonCode(quoted, "checkout").find("\"\"+exit"), std::string::npos);
    }

    void noTitleBecomesPythonsEncoding() {
        const std::string code = pythonCode(twoTiers("title = \"Geocoding: maps hang\""), "users");
        QVERIFY(code.find("coding:") > code.find('\n', code.find('\n') + 1));
    }

    void theCodeOwnsUpToTheClientsDefences() {
        LAB_CONTAINS(pythonCode(builtIn("retry-storm"), "users"), "# - call.users.db.retry_budget.tokens = 10");
    }

    void theReportJudgesEachLimitByTheTimeThatItCovers() {
        HealthyDays days;
        const auto reported = [&](const std::string& limit) {
            const ScenarioFile file = twoTiers(R"(service.db.connect = "80ms"
call.api.db = { connections = 2, connection_idle = "400ms" })",
                                               {limit});
            return toMarkdown(reportOf(file, tableOf(file), {}, nullptr, days), [](Report::Chart) { return "none"; });
        };
        LAB_CONTAINS(reported("service.db.work_timeout=150ms"), "| 1.5 (work timeout) | 50 ms | 0 % |");
        const ScenarioFile queued =
            twoTiers("service.db.threads = 1", {"traffic.users.batch=5", "service.db.work_timeout=200ms"});
        LAB_CONTAINS(
            toMarkdown(reportOf(queued, tableOf(queued), {}, nullptr, days), [](Report::Chart) { return "none"; }),
            "| 2 (work timeout) | 100 ms | 0 % |");
        LAB_CONTAINS(reported("call.api.db.total_timeout=150ms"), "| 0.8 | −30 ms | 99.998 % |");
    }

    void callsThatAreTurnedAwayDoNotThinTheShareThatATimeoutCuts() {
        HealthyDays days;
        const ScenarioFile file = twoTiers("service.db.threads = 1\nservice.db.queue = 0",
                                           {"traffic.users.batch=5", "service.db.work_timeout=50ms"});
        QCOMPARE(days.limited(file.scenario.finalAfter())->cutShare({"api", "db"}), 1.0);
    }

    void theReportGivesTheCommandThatRepeatsIt() {
        HealthyDays days;
        const ScenarioFile file = twoTiers("");
        LAB_CONTAINS(toHtml(reportOf(file, tableOf(file), {{2 * second}, true}, nullptr, days),
                            [](Report::Chart) { return "none"; }),
                     "run scenario.toml --healthy --from 2s<");
    }

    void theReferencePageIsCurrent() { QCOMPARE(contentsOf(LAB_SOURCE_DIR "/docs/reference.md"), referencePage()); }
};

LAB_SUITE(ExportTest);
#include "export_test.moc"
