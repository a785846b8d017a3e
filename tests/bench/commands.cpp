#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "tests/bench/bench.h"
#include "tests/support/scenarios.h"
#include "tests/support/window_driver.h"

#include <QFileInfo>
#include <QProcess>
#include <fmt/format.h>

namespace lab::bench {
namespace {

using Counters = benchmark::UserCounters;

constexpr std::string_view poolOfEight = R"(format = 1
duration = "33333s"
service.api = { threads = 8, queue = 8, calls = ["db"] }
service.db.latency = { mean = "20ms" }
traffic.users = { to = "api", rate = 300 }
call.api.db.read_timeout = "60ms"
)";

struct Cost {
    double seconds;
    double megabytes;
};

/// Processor time and peak memory as GNU time reports them, or the time on the clock.
Cost costOf(const QString& program, const QStringList& arguments, bool processorTime = false) {
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    const double elapsed = millisecondsOf([&] {
        process.start("time", QStringList{"-f", "%U %S %M", program} + arguments);
        process.waitForFinished(-1);
    });
    const QString errors = process.readAllStandardError().trimmed();
    const QStringList figures = errors.section('\n', -1).split(' ');
    if (process.exitCode() > 1 || figures.size() != 3)
        throw std::runtime_error("the command failed: " + errors.toStdString());
    return {processorTime ? figures[0].toDouble() + figures[1].toDouble() : elapsed / 1000,
            figures[2].toDouble() / 1024};
}

/// The two run turn about, so that a noisy machine slows both alike.
void measureEngine(Counters& counters) {
    const QString baseline = qEnvironmentVariable("LAB_BASELINE");
    const QStringList plain{"run", scratchFile("eight.toml", poolOfEight), "--only", "after"};
    const QStringList loaded =
        plain + QStringList{"--set", "service.db.threads=8",        "--set", "service.db.queue=8",
                            "--set", "traffic.users.deadline=200ms"};
    std::map<std::string, std::vector<double>> samples;
    for (int round = 0; round < 7; ++round) {
        const Cost ours = costOf(LAB_PROGRAM, plain, true);
        samples["million_per_s"].push_back(10 / ours.seconds);
        samples["MB"].push_back(ours.megabytes);
        if (!baseline.isEmpty())
            samples["speed_vs_baseline"].push_back(costOf(baseline, {}, true).seconds / ours.seconds);
        samples["cost_with_pool_and_deadline"].push_back(costOf(LAB_PROGRAM, loaded, true).seconds / ours.seconds);
    }
    for (const auto& [name, figures] : samples)
        counters[name] = quantileOf(figures, 0.5);
}

/// Attempts per processor-second on a whole system, and against an earlier release if LAB_EARLIER names one.
void measureSystem(const QString& path, Counters& counters) {
    const QString earlier = qEnvironmentVariable("LAB_EARLIER");
    const QStringList command{"run", path, "--only", "after", "--set", "duration=20min"};
    const Scenario scenario = withAssignment(readScenario(test::contentsOf(path)), "duration=20min").scenario;
    double attempts = 0;
    for (const LinkTally& link : simulate(scenario.world(Side::After), Graph(scenario)).links)
        attempts += static_cast<double>(link.attempts);
    std::map<std::string, std::vector<double>> samples;
    for (int round = 0; round < 7; ++round) {
        const double seconds = costOf(LAB_PROGRAM, command, true).seconds;
        samples["million_attempts_per_s"].push_back(attempts / seconds / 1e6);
        if (!earlier.isEmpty())
            samples["speed_vs_earlier"].push_back(costOf(earlier, command, true).seconds / seconds);
    }
    for (const auto& [name, figures] : samples)
        counters[name] = quantileOf(figures, 0.5);
}

void measureHeatMap(Counters& counters) {
    const auto sweep = [](const QString& seeds, const QString& jobs) {
        return costOf(LAB_PROGRAM,
                      {"sweep", "mercado", "--vary", "call.orders.shipping.read_timeout=10ms..10s", "--vary",
                       "incident.hang.latency=10ms..10s", "--steps", "40", "--seeds", seeds, "--jobs", jobs})
            .seconds;
    };
    counters["40x40_s"] = sweep("1", "2");
    counters["two_cores_vs_one"] = sweep("20", "1") / sweep("20", "2");
}

/// A job at one size and at ten times that.
void addScaling(const std::string& name, int size, const std::function<QStringList(int)>& command) {
    add("scale/" + name, [=](Counters& counters) {
        const auto medianOfThree = [](const QStringList& arguments) {
            std::array<Cost, 3> costs{};
            std::ranges::generate(costs, [&] { return costOf(LAB_PROGRAM, arguments); });
            std::ranges::sort(costs, {}, &Cost::seconds);
            return costs[1];
        };
        const Cost small = medianOfThree(command(size));
        const Cost large = medianOfThree(command(10 * size));
        counters["large_s"] = large.seconds;
        counters["large_MB"] = large.megabytes;
        counters["time_growth"] = large.seconds / small.seconds;
        counters["memory_growth"] = large.megabytes / small.megabytes;
    });
}

void addRunScaling(const std::string& name, int size, const std::function<std::string(int)>& scenario) {
    addScaling(name, size,
               [=](int each) { return QStringList{"run", scratchFile("run.toml", "format = 1\n" + scenario(each))}; });
}

QString tree(int services, int fanOut) {
    return scratchFile("tree.toml", test::treeOfServices(services, fanOut, 100, 20));
}

QString rows(const std::string& header, int count, const std::function<std::string(double)>& row) {
    std::string text = header;
    for (std::int64_t index = 0; index < count; ++index)
        text += row(static_cast<double>(index * 7919 % 90'001) / 997);
    return scratchFile("rows.csv", text);
}

QStringList classOf(int students) {
    const std::string handIn = test::contentsOf(LAB_SOURCE_DIR "/tests/data/format-1-hand-in.toml");
    QStringList files{"grade"};
    for (int student = 0; student < students; ++student)
        files << scratchFile(QString("student-%1.toml").arg(student),
                             replaced(handIn, "650ms", fmt::format("{}ms", 600 + student)));
    return files;
}

} // namespace

void addCommandBenchmarks() {
    add("engine/pool-of-eight", measureEngine);
    for (const QString& path : largeSystems())
        add("engine/" + QFileInfo(path).baseName().toStdString(),
            [path](Counters& counters) { measureSystem(path, counters); });
    add("sweep/heat-map", measureHeatMap);
    const auto lasting = [](const QString& verb, const QString& scenario) {
        return [=](int seconds) { return QStringList{verb, scenario, "--set", QString("duration=%1s").arg(seconds)}; };
    };
    addScaling("long-run", 25'000, lasting("run", "mercado-live"));
    addScaling("storm", 600, lasting("run", "retry-storm"));
    addScaling("every-defence", 6000, lasting("run", "ml-inference"));
    addScaling("deep-chain", 100, [](int size) { return QStringList{"run", tree(size, 1)}; });
    addScaling("wide-fan-out", 100, [](int size) { return QStringList{"run", tree(size, size)}; });
    addRunScaling("closed-loop", 10'000, [](int users) {
        return fmt::format(R"(duration = "10s"
service.api.latency = {{ p50 = "2ms", p99 = "8ms" }}
traffic.crowd = {{ to = "api", users = {}, think = "1s" }})",
                           users);
    });
    addRunScaling("herd", 10'000, [](int batch) {
        return fmt::format(R"(duration = "10s"
service.api = {{ latency = {{ p50 = "2ms", p99 = "8ms" }}, threads = {}, calls = ["db"] }}
service.db.latency = {{ p50 = "2ms", p99 = "8ms" }}
traffic.herd = {{ to = "api", every = "1s", batch = {}, deadline = "500ms" }})",
                           batch / 200, batch);
    });
    addRunScaling("backoffs", 5000, [](int rate) {
        return fmt::format(R"(duration = "20s"
service.api = {{ latency = "50ms", threads = 10, queue = 10 }}
traffic.crowd = {{ to = "api", rate = {} }}
call.crowd.api = {{ retries = 1, backoff = "20s", jitter = "full" }})",
                           rate);
    });
    addRunScaling("least-busy", 100, [](int replicas) {
        return fmt::format(R"(duration = "20s"
service.api = {{ latency = {{ mean = "100ms" }}, threads = 6, replicas = {}, balance = "least_busy" }}
traffic.users = {{ to = "api", rate = {} }})",
                           replicas, 50 * replicas);
    });
    addRunScaling("pauses", 100, [](int pauses) {
        std::string text = fmt::format(R"(duration = "{}s"
service.api.latency = {{ p50 = "2ms", p99 = "8ms" }}
traffic.users = {{ to = "api", rate = 2000 }}
)",
                                       pauses);
        for (int pause = 0; pause < pauses; ++pause)
            text += fmt::format(R"(incident.p{0} = {{ service = "api", kind = "hang", from = "{0}s", until = "{0}.1s" }}
)",
                                pause);
        return text;
    });
    for (const QString& path : largeSystems())
        add("trials/" + QFileInfo(path).completeBaseName().toStdString(), [path](Counters& counters) {
            for (const char* verb : {"break", "check", "protect"})
                counters[std::string(verb) + "_s"] = costOf(LAB_PROGRAM, {verb, path}).seconds;
        });
    addScaling("check", 100, [](int size) { return QStringList{"check", tree(size, 4)}; });
    addScaling("report", 10,
               [](int size) { return QStringList{"report", tree(size, 4), "-o", scratchFile("report.pdf", "")}; });
    addScaling("sweep", 1000, [](int size) {
        return QStringList{"sweep",   "mercado",
                           "--vary",  "call.orders.shipping.read_timeout=10ms..10s",
                           "--steps", QString::number(size)};
    });
    addScaling("grade", 20, classOf);
    addScaling("import-list", 1'000'000, [](int size) {
        return QStringList{"latency", rows("", size, [](double time) { return fmt::format("{:.3f}\n", time); }),
                           "--unit", "ms"};
    });
    addScaling("import-hey", 1'000'000, [](int size) {
        return QStringList{
            "latency",
            rows("response-time,DNS+dialup,DNS,Request-write,Response-delay,Response-read,status-code,offset\n", size,
                 [](double time) {
                     return fmt::format("{:.4f},0.0003,0.0000,0.0002,0.0715,0.0004,200,0.0077\n", time / 1000);
                 })};
    });
    addScaling("import-jmeter", 1'000'000, [](int size) {
        return QStringList{
            "latency", rows("timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,bytes,"
                            "Latency,Connect\n",
                            size, [](double time) {
                                return fmt::format(
                                    "1700000000000,{:.0f},Home,200,OK,Thread Group 1-1,text,true,13630,12,3\n", time);
                            })};
    });
}

} // namespace lab::bench
