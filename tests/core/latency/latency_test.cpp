#include "core/scenario/text.h"
#include "tests/support/suite.h"
#include "ui/document/files.h"

#include <QStringEncoder>
#include <QTemporaryDir>
#include <fmt/format.h>

using namespace lab;
using namespace lab::test;

class LatencyTest : public QObject {
    Q_OBJECT

    /// In small pieces, so that rows and fields are split at every kind of place.
    static Measurement read(std::string text, const LatencyChoices& choices = {}) {
        return readLatencies(
            [&] {
                std::string piece = text.substr(0, 4099);
                text.erase(0, piece.size());
                return piece;
            },
            choices);
    }

    static std::string summary(const Measurement& read) {
        return fmt::format("{} {} {} {}", read.count(), read.failed, read.describe(p50), read.describe(p100));
    }

    static constexpr const char* table =
        "when,name,latency_ms,status\n1,a,10.5,200\n2,b,20.25,200\n3,a,1500.125,200\n4,a,5,503\n";
    static constexpr const char* spectrum = "  Value Percentile TotalCount 1/(1-Percentile)\n\n 1.500 0.000000 1 "
                                            "1.00\n 8.250 0.500000 100 2.00\n 40.000 1.000000 200 inf\n#[Mean = 9]\n";

private slots:
    void readsATableAsPeopleSaveIt_data() {
        QTest::addColumn<QString>("text");
        const QString clean = table;
        QTest::newRow("clean") << clean;
        QTest::newRow("crlf") << QString(clean).replace("\n", "\r\n");
        QTest::newRow("tabs") << QString(clean).replace(',', '\t');
        QTest::newRow("semicolons") << QString(clean).replace(',', ';').replace('.', ',');
        QTest::newRow("thousands") << QString(clean).replace(',', ';').replace('.', ',').replace("1500", "1.500");
        QTest::newRow("quoted thousands") << QString(clean).replace("1500.125", "\"1,500.125\"");
        QTest::newRow("capitals") << clean.toUpper();
        QTest::newRow("titles") << "Load test, March\nRun,7,,\n\n" + clean;
        QTest::newRow("blank rows") << QString(clean).replace("\n", "\n,,,\n\n");
        QTest::newRow("units row") << QString(clean).replace("latency_ms,status", "latency,status\n-,-,ms,-");
        QTest::newRow("total row") << clean + "Total,,1535.875,\n";
        QTest::newRow("units in cells") << "took,ok\n10.5 ms,true\n20250us,true\n1.500125 s,true\n5 ms,false\n";
    }

    void readsATableAsPeopleSaveIt() {
        QFETCH(const QString, text);
        QCOMPARE(summary(read(text.toStdString())), "3 1 20.25 ms 1500.125 ms");
    }

    void keepsTheHeaderAboveSparseRows() {
        QCOMPARE(summary(read("latency_ms,error\n10,\n20,\n30,\n5000,timeout\n5000,timeout\n5000,x\n5000,x\n")),
                 "3 4 20 ms 30 ms");
        for (const std::string failures : {"/a,,timeout\n", "/a,,timeout\n/a,-,timeout\n"}) {
            const Measurement measured =
                read("url,latency_ms,status\n" + failures + "/a,10,ok\n/a,30,ok\n/a,5000,timeout\n");
            QCOMPARE(measured.failed, 1 + std::ranges::count(failures, '\n'));
            QCOMPARE(measured.describe(p100), "30 ms");
        }
    }

    void aSpoiltFirstRowIsNeitherHeaderNorUnits() {
        for (const char* cell : {"NaN", "#DIV/0!", "about 10", "１０"})
            LAB_CONTAINS(
                errorOf([&] { read(fmt::format("url,latency_ms,status\n/a,{},ok\n/a,20,ok\n/a,30,ok\n", cell)); }),
                "line 2: latency_ms");
        LAB_CONTAINS(errorOf([] { read("latency_ms,error\n10,\n#DIV/0!,\n30,\n"); }), "line 3: latency_ms");
        QCOMPARE(summary(read("Load test,March\nurl,latency_ms\n/a,10\n/a,30\n")), "2 0 10 ms 30 ms");
    }

    void knowsTheUsualMarksOfFailure() {
        const auto failures = [](const char* column, const char* good, const char* mark) {
            return read(fmt::format("latency_ms,{}\n1,{}\n2,{}\n3,{}\n", column, good, good, mark)).failed;
        };
        for (const char* mark : {"504 Gateway Timeout", "HTTP 503", "timed out", "DEADLINE_EXCEEDED", "5xx", "000",
                                 "false", "ECONNRESET", "KO"})
            QVERIFY2(failures("status", "200 OK", mark) == 1, mark);
        for (const char* mark : {"N", "failed", "0", "FALSCH"})
            QVERIFY2(failures("success", "Y", mark) == 1, mark);
        for (const char* good : {"none", "null", "-", "0", "false"})
            QVERIFY2(failures("error", good, "boom") == 1, good);
        QCOMPARE(failures("status", "OK", "302 Found"), 0);
        LAB_CONTAINS(joined(read("latency_ms,status\n1,ok\n2,amber\n").notes, " "), "marked \"amber\"");
    }

    void tellsClosingRowsFromEndpoints() {
        const Measurement measured =
            read("name,latency_ms\nsum,10\ncount,20\nlist,30\nMax,30\nMean,20\nGrand Total,60\n");
        QCOMPARE(summary(measured), "3 0 20 ms 30 ms");
        LAB_CONTAINS(joined(measured.notes, " "), "averages were left out, in 3 of the rows");
    }

    void saysWhenItTakesASpoiltNumberForTheHeading() {
        LAB_CONTAINS(joined(read("12x\n13ms\n14ms\n").notes, " "), "\"12x\" is not a number, and was taken for");
        for (const char* clean : {"12ms\n13ms\n14ms\n", "latency\n13ms\n14ms\n"})
            QVERIFY2(joined(read(clean).notes, " ").find("heading") == std::string::npos, clean);
    }

    void decodesWhatAByteOrderMarkSays() {
        const QTemporaryDir folder;
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const QByteArray bytes =
                QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(QString(table).replace(",a,", ",é,"));
            writeFile(folder.filePath("times.csv"), bytes.toStdString());
            QCOMPARE(summary(readLatencyFile(folder.filePath("times.csv"), {.label = "é"})), "2 1 10.5 ms 1500.125 ms");
        }
    }

    void avoidsEachToolsTrap() {
        QCOMPARE(
            summary(read("timeStamp,elapsed,label,responseMessage,success,Latency\n1,30,a,OK,true,3\n2,50,b,"
                         "\"two\nlines\",true,4\n"
                         "1,80,all,\"Number of samples in transaction : 2, failing : 0\",true,7\n3,9,a,Bad,false,1\n")),
            "2 1 30 ms 50 ms");
        QCOMPARE(
            summary(read(
                "metric_name,metric_value,expected_response,name\nhttp_reqs,1,true,a\nhttp_req_duration,40.5,true,a\n"
                "http_req_waiting,39,true,a\nhttp_req_duration,1000,false,a\n")),
            "1 1 40.5 ms 40.5 ms");
        const Measurement hey =
            read("response-time,DNS+dialup,status-code,offset\n0.0351,0.002,503,0.1\n0.0724,0.001,200,0.2\n");
        QCOMPARE(summary(hey), "1 1 72.4 ms 72.4 ms");
        LAB_CONTAINS(joined(hey.notes, " "), "no row for a request that timed out");
        LAB_CONTAINS(joined(hey.notes, " "), "Too few samples for a p99");
    }

    void asksAndNeverGuesses() {
        QCOMPARE(read("12\n15\n").question, Measurement::Question::Unit);
        QCOMPARE(read(spectrum).question, Measurement::Question::Unit);
        QCOMPARE(read("a,b\n1,2\n3,4\n").question, Measurement::Question::Column);
        QCOMPARE(read("1,234\n5,678\n", {millisecond}).question, Measurement::Question::DecimalMark);
        QCOMPARE(summary(read("1,234\n5,678\n", {millisecond, "", "", '.'})), "2 0 1234 ms 5678 ms");
        QCOMPARE(summary(read("1,234\n5,67\n", {millisecond})), "2 0 1.234 ms 5.67 ms");
        QCOMPARE(summary(read("12, 15, 18", {millisecond})), "3 0 15 ms 18 ms");
    }

    void aHistogramGivesARange() {
        QCOMPARE(summary(read(spectrum, {millisecond})), "200 0 1.5 to 8.25 ms 8.25 to 40 ms");
        const std::string wrk2 = std::string("Latency Distribution (HdrHistogram - Recorded Latency)\n") + spectrum +
                                 replaced(spectrum, "40.000", "9.000");
        QCOMPARE(read(wrk2).percentile(p100).high, 40 * millisecond);
        std::string scrape = "# TYPE wait_seconds histogram\n";
        for (const char* path : {"/a", "/b"})
            for (const auto& [edge, count] : {std::pair("0.1", 60), {"0.25", 99}, {"+Inf", 100}})
                scrape += fmt::format("wait_seconds_bucket{{path=\"{}\",le=\"{}\"}} {}\n", path, edge, count);
        QCOMPARE(read(scrape).question, Measurement::Question::Label);
        QCOMPARE(read(scrape, {.label = "/b"}).describe(p99), "100 to 250 ms");
        QCOMPARE(read(scrape, {.label = "/b"}).describe(p100), "above 250 ms");
        LAB_CONTAINS(joined(read(scrape, {.label = "/b"}).notes, " "),
                     "1 % of requests took longer than the last bucket");
    }

    void refusesWhatIsNoLatency() {
        LAB_CONTAINS(errorOf([] {
                         read("10.0.0.1 - - [02/Jan/2027:07:04:38 +0000] \"GET / HTTP/1.1\" 200 2\n", {millisecond});
                     }),
                     "no latencies");
        LAB_CONTAINS(errorOf([] { read(""); }), "no latencies");
        LAB_CONTAINS(errorOf([] { read(std::string(table) + "5,a,soon,200\n"); }), "line 6: latency_ms: \"soon\"");
        LAB_CONTAINS(errorOf([] { read("1\n-2\n", {millisecond}); }), "line 2: -2 is negative");
        LAB_CONTAINS(errorOf([] { read(table, {.label = "c"}); }), "no row has the label");
    }

    void theStoredQuantilesKeepTheTail() {
        std::string list;
        for (int sample = 1; sample <= 100'000; ++sample)
            list += sample % 500 == 0 ? "3000\n" : fmt::format("{}\n", 10 + sample % 50);
        const Measurement measured = read(list, {millisecond});
        QCOMPARE(measured.count(), 100'000);
        for (const Share share : {p50, p99, p999})
            QCOMPARE(
                measured.toLatency().measuredAt(static_cast<double>(share.parts) / static_cast<double>(share.whole)),
                measured.percentile(share).high);
    }
};

LAB_SUITE(LatencyTest);
#include "latency_test.moc"
