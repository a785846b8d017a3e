#include "tests/bench/bench.h"
#include "tests/support/scenarios.h"
#include "tests/support/window_driver.h"
#include "ui/controls/strips.h"
#include "ui/map/map_canvas.h"

#include <QDir>
#include <QProcess>
#include <QTabBar>
#include <ctime>

namespace lab::bench {
namespace {

using test::WindowDriver;
using Counters = benchmark::UserCounters;

void waitUntil(const std::function<bool()>& done) {
    while (!done())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

/// Delivers every repaint that is due, down to the flush to the screen.
void paint() {
    for (int pass = 0; pass < 3; ++pass)
        QCoreApplication::sendPostedEvents();
}

void report(Counters& counters, const std::string& name, const std::vector<double>& samples) {
    counters[name + "median_ms"] = quantileOf(samples, 0.5);
    counters[name + "p99_ms"] = quantileOf(samples, 0.99);
}

/// From each mouse move on the first slider until both worlds are repainted, while the run plays.
void measureDrag(WindowDriver& lab, Counters& counters) {
    ValueSlider& slider = lab.find<ScalarControl>().slider();
    lab.session.playback.seek(lab.session.playback.end() / 4);
    lab.session.playback.setSpeed(0.1);
    lab.session.playback.setPlaying(true);
    const auto pointAt = [&](int move) {
        const int stops = slider.scale().lastStop();
        const int reach = std::max(2, stops / 2);
        return slider.pointOf(slider.scale().valueAt(stops / 8 + std::abs(move % (2 * reach) - reach)));
    };
    QTest::mousePress(&slider, Qt::LeftButton, {}, pointAt(0));
    std::vector<double> frames;
    for (int move = 1; move <= 200; ++move) {
        QMouseEvent event(QEvent::MouseMove, pointAt(move), slider.mapToGlobal(pointAt(move)), Qt::NoButton,
                          Qt::LeftButton, {});
        const int old = slider.value();
        const double frame = millisecondsOf([&] {
            QApplication::sendEvent(&slider, &event);
            waitUntil([&] { return lab.session.runner.isCurrent(); });
            paint();
        });
        if (slider.value() != old)
            frames.push_back(frame);
        QCoreApplication::processEvents();
    }
    QTest::mouseRelease(&slider, Qt::LeftButton);
    report(counters, "", frames);
}

void addDrag(const std::string& name, const std::function<QString()>& scenario, const QString& tab) {
    add("drag/" + name, [=](Counters& counters) {
        WindowDriver lab(scenario());
        lab.openTab(tab);
        measureDrag(lab, counters);
    });
}

/// A step of the playhead until every figure is repainted. Playback holds 60 frames a second if that is under 16 ms.
void measurePlayback(const QString& scenario, Counters& counters) {
    WindowDriver lab(scenario);
    const Time from = lab.session.playback.end() / 3;
    lab.pauseAt(from);
    lab.settle();
    std::vector<double> frames;
    for (int frame = 1; frame <= 600; ++frame)
        frames.push_back(millisecondsOf([&] {
            lab.session.playback.seek(std::min(from + frame * second / 60, lab.session.playback.end() - 1));
            paint();
        }));
    report(counters, "", frames);
}

/// A drag that does not wait for the results, as a hand does not: how long the slider is held up, how long the picture
/// goes without news, and how soon after the last move it is right.
void measureFollowing(const QString& scenario, Counters& counters) {
    WindowDriver lab(scenario);
    lab.pauseAt(lab.session.playback.end() / 3);
    lab.settle();
    ValueSlider& slider = lab.find<ScalarControl>().slider();
    const auto pointAt = [&](int move) {
        return slider.pointOf(slider.scale().valueAt(slider.scale().lastStop() / 4 + std::abs(move % 40 - 20)));
    };
    std::vector<double> stalls;
    std::vector<double> gaps;
    std::vector<double> lags;
    QElapsedTimer sinceResults;
    const QObject listener;
    QObject::connect(&lab.session.runner, &Runner::resultsChanged, &listener,
                     [&] { gaps.push_back(static_cast<double>(sinceResults.restart())); });
    QTest::mousePress(&slider, Qt::LeftButton, {}, pointAt(0));
    sinceResults.start();
    for (int move = 1; move <= 300; ++move) {
        QMouseEvent event(QEvent::MouseMove, pointAt(move), slider.mapToGlobal(pointAt(move)), Qt::NoButton,
                          Qt::LeftButton, {});
        stalls.push_back(millisecondsOf([&] {
            QApplication::sendEvent(&slider, &event);
            QCoreApplication::processEvents();
            paint();
        }));
        if (move % 30 == 0)
            lags.push_back(stalls.back() + millisecondsOf([&] {
                               waitUntil([&] { return lab.session.runner.isCurrent(); });
                               paint();
                           }));
        else
            QThread::msleep(static_cast<unsigned long>(std::max(0.0, 16 - stalls.back())));
    }
    QTest::mouseRelease(&slider, Qt::LeftButton);
    report(counters, "slider_", stalls);
    report(counters, "between_pictures_", gaps);
    report(counters, "after_last_move_", lags);
}

void measureDragDuringSweep(Counters& counters) {
    WindowDriver lab("mercado-live");
    BackgroundTask background(BackgroundTask::Urgency::Spare);
    background.start([scenario = test::builtIn("retry-storm").scenario](const BackgroundTask::Context& context) {
        runSweep({.scenario = scenario, .seeds = 100'000}, {0, context.supervisor()});
    });
    measureDrag(lab, counters);
}

/// The longest that the window goes without answering while a million requests are simulated and shown.
void measureLargeRun(Counters& counters) {
    WindowDriver lab("mercado-live");
    QElapsedTimer sinceTick;
    double longest = 0;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout,
                     [&] { longest = std::max(longest, static_cast<double>(sinceTick.restart())); });
    const QString path = scratchFile(
        "million.toml", test::builtIn("mercado-live", {"duration=26000s", "incident.hang.until=15000s"}).text);
    sinceTick.start();
    ticks.start(2);
    counters["first_ms"] = millisecondsOf([&] {
        lab.session.open(path);
        waitUntil([&] { return lab.session.runner.isCurrent(); });
    });
    lab.session.playback.seek(9000 * second);
    for (const char* tab : {"Tails", "Map", "Request", "Table"})
        lab.openTab(tab);
    lab.dragSlider("call.orders.shipping.read_timeout", 3e8);
    counters["longest_stall_ms"] = longest;
}

/// How long each view takes to open on a system at the limit of 10,000 calls.
void measureViewsAtTheLimit(Counters& counters) {
    constexpr int callers = 10;
    constexpr int callees = 989;
    const auto names = [](char letter, int count) {
        QStringList list;
        for (int number = 0; number < count; ++number)
            list << QString("\"%1%2\"").arg(letter).arg(number);
        return list.join(", ");
    };
    QString text =
        QString("format = 1\nduration = \"2s\"\ntraffic.t = { to = \"top\", rate = 2 }\nservice.top.calls = [[%1]]\n")
            .arg(names('a', callers));
    for (int caller = 0; caller < callers; ++caller)
        text += QString("service.a%1.calls = [[%2]]\n").arg(caller).arg(names('b', callees));
    for (int callee = 0; callee < callees; ++callee)
        text += QString("service.b%1.latency = \"5ms\"\n").arg(callee);
    WindowDriver lab(scratchFile("limit.toml", text.toStdString()));
    lab.pauseAt(second);
    auto& bar = lab.find<QTabBar>();
    for (int tab = bar.count() - 1; tab >= 0; --tab)
        counters[bar.tabText(tab).section(' ', 0, 0).toStdString() + "_ms"] = millisecondsOf([&] {
            bar.setCurrentIndex(tab);
            paint();
        });
}

void measureBigMap(Counters& counters) {
    WindowDriver lab(scratchFile("hundred.toml", test::treeOfServices(100, 4, 10, 20)));
    lab.session.setEditing(true);
    lab.settle();
    auto& map = lab.find<MapCanvas>();
    std::map<std::string, std::vector<double>> samples;
    for (int step = 0; step < 120; ++step) {
        QWheelEvent wheel(map.rect().center(), {}, {}, {0, step % 60 < 30 ? 60 : -60}, {}, {}, Qt::NoScrollPhase,
                          false);
        samples["zoom_"].push_back(millisecondsOf([&] {
            QApplication::sendEvent(&map, &wheel);
            paint();
        }));
    }
    for (int step = 0; step < 20; ++step)
        samples["edit_"].push_back(millisecondsOf([&] {
            map.editor().addCallee("s7");
            paint();
        }));
    for (const auto& [name, times] : samples)
        report(counters, name, times);
}

void measureIdle(Counters& counters) {
    WindowDriver lab("mercado-live");
    lab.pauseAt(10 * second);
    lab.settle();
    QEventLoop loop;
    QTimer::singleShot(2000, &loop, &QEventLoop::quit);
    const std::clock_t start = std::clock();
    loop.exec();
    counters["cpu_ms_in_2_s"] = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// A new process, so that loading the libraries and the fonts counts.
void measureLaunch(Counters& counters) {
    std::vector<double> launches(7);
    for (double& launch : launches)
        launch = millisecondsOf([] { QProcess::execute(QApplication::applicationFilePath(), {"first-frame"}); });
    counters["median_ms"] = quantileOf(launches, 0.5);
}

} // namespace

void showFirstFrame() {
    Session session;
    session.open("mercado-live");
    MainWindow window(session);
    window.show();
    waitUntil([&] { return session.runner.isCurrent() && window.windowHandle()->isExposed(); });
    paint();
    std::_Exit(0);
}

void addWindowBenchmarks() {
    for (const CatalogEntry& entry : catalog())
        if (!entry.isLesson)
            addDrag(entry.name, [entry] { return QString::fromStdString(entry.name); }, "Picture");
    for (const char* tab :
         {"Over time", "Table", "Tails", "Map", "Request", "Budget", "Advice", "Measure", "Tune", "Text"})
        addDrag(std::string("view/") + tab, [] { return "mercado-live"; }, tab);
    addDrag("20-services", [] { return scratchFile("twenty.toml", test::treeOfServices(20, 3, 30, 30)); }, "Map");
    for (const QString& system : largeSystems() + QStringList{"mercado-live"}) {
        const std::string name = QFileInfo(system).baseName().toStdString();
        add("playback/" + name, [=](Counters& counters) { measurePlayback(system, counters); });
        add("following/" + name, [=](Counters& counters) { measureFollowing(system, counters); });
    }
    add("drag/during-a-sweep", measureDragDuringSweep);
    add("window/million-requests", measureLargeRun);
    add("window/100-services", measureBigMap);
    add("window/10000-calls", measureViewsAtTheLimit);
    add("window/paused", measureIdle);
    add("window/launch", measureLaunch);
    add("window/advice", [](Counters& counters) {
        WindowDriver lab("mercado-chain");
        lab.openTab("Advice");
        std::vector<double> waits;
        for (Time timeout = 200 * millisecond; timeout < 900 * millisecond; timeout += 50 * millisecond)
            waits.push_back(millisecondsOf([&] {
                lab.session.change(addressOf({"orders", "shipping"}, &CallPolicy::readTimeout), timeout);
                waitUntil([&] { return lab.session.insights.isCurrent(); });
            }));
        report(counters, "", waits);
    });
    add("window/strip", [](Counters& counters) {
        const Scenario scenario = test::builtIn("mercado-live").scenario;
        counters["ms"] = millisecondsOf(
            [&] { computeStrip(scenario, addressOf({"orders", "shipping"}, &CallPolicy::readTimeout), nullptr); });
    });
}

} // namespace lab::bench
