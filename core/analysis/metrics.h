#pragma once

#include "core/engine/simulate.h"

#include <span>

namespace lab {

enum class Subject : std::uint8_t { Traffic, Service, Call };

/// One row of the table of metrics.
struct Metric {
    /// When the default table shows it.
    enum class Shown : std::uint8_t { Always, ForPools, WhenNotZero, OnRequest };
    enum class Better : std::uint8_t { Higher, Lower, Neither };
    using Figure = std::optional<double>;

    Subject subject;
    std::string_view key;
    std::string_view unit;
    Shown shown;
    Better better;
    Figure (*read)(const Run& run, std::size_t index);
    std::string_view help;

    bool isPercentage() const { return unit == "%"; }
    /// No metric is below zero, or above this.
    double ceiling() const { return isPercentage() ? 100 : noNumber; }
    /// To this many decimals, or more where a percentage needs them.
    Figure rounded(Figure figure, int decimals) const;
    /// Then a part has none: it is its host's.
    bool isAboutThreads() const;
    bool isSuccessRate() const;
    /// Harm that stays when the request is over: a write for a failed one, a second write, or a lost job.
    bool isSideEffect() const;
    bool isAboutWrites() const { return key.ends_with("writes"); }
};

/// A metric of one particular traffic, service or call.
struct Probe {
    const Metric* metric = nullptr;
    std::size_t index = 0;
    std::string subject{};

    Metric::Figure read(const Run& run) const { return metric->read(run, index); }
    bool operator==(const Probe&) const = default;
};

std::span<const Metric> metrics();
/// Throws if the graph has no such subject, or the subject no such metric.
Probe probeOf(const Graph& graph, const std::string& subject, std::string_view metric);
/// With `all`, every metric. Otherwise the headline ones, and harm that the caller may drop when it is zero.
std::vector<Probe> probesOf(const Scenario& scenario, const Graph& graph, bool all);
/// The cheapest run that these can be read from.
RunOptions optionsFor(std::span<const Probe> probes, TimeRange range, Supervisor* supervisor = nullptr);
/// Whether the service has a limit on its threads in either world, at any time.
bool hasPool(const Scenario& scenario, const std::string& name);

} // namespace lab
