#pragma once

#include <QStringList>
#include <algorithm>
#include <benchmark/benchmark.h>
#include <chrono>

namespace lab::bench {

/// Opens the window as the program does, and ends the process once both worlds are drawn.
[[noreturn]] void showFirstFrame();
void addWindowBenchmarks();
void addCommandBenchmarks();
void addEditBenchmarks();

/// A benchmark that repeats its work itself, and reports through counters.
template <class Measure>
void add(const std::string& name, const Measure& measure) {
    const auto once = [measure](benchmark::State& state) {
        while (state.KeepRunning())
            measure(state.counters);
    };
    benchmark::RegisterBenchmark(name.c_str(), once)->Iterations(1)->Unit(benchmark::kSecond)->UseRealTime();
}

template <class Work>
double millisecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double quantileOf(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(
        std::min(samples.size() - 1, static_cast<std::size_t>(share * static_cast<double>(samples.size()))));
}

/// The project's own, and those that LAB_BENCH_SYSTEMS names.
QStringList largeSystems();
/// Writes a file that lasts as long as the benchmarks run.
QString scratchFile(const QString& name, std::string_view contents);

} // namespace lab::bench
