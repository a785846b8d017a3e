#pragma once

#include "core/analysis/metrics.h"
#include "core/analysis/trial.h"

namespace lab {

/// A mean over seeds, with the bounds of its 95 % interval where there are two seeds or more.
struct Estimate {
    Metric::Figure mean{};
    Metric::Figure low{};
    Metric::Figure high{};

    bool excludesZero() const { return low && high && (*low > 0 || *high < 0); }
    /// Keeps the bounds among the figures that are possible.
    Estimate within(double least, double most) const {
        return low && high ? Estimate{mean, std::max(*low, least), std::min(*high, most)} : *this;
    }
    bool operator==(const Estimate&) const = default;
};

struct MetricRow {
    Probe probe;
    Metric::Figure before;
    Metric::Figure after;
    Estimate changeOverSeeds{};

    /// Of the figures as shown, so that the columns add up.
    Metric::Figure change() const;
    /// Above zero when After is better, below when it is worse.
    int verdict() const;
    bool isZero() const { return before.value_or(0) == 0 && after.value_or(0) == 0; }
};

/// A way in which the worlds differ, or in which one changes during the run.
struct SettingChange {
    Address address;
    Value before{};
    Value after{};
    Time at = never; ///< Never, if it holds from the start.
    /// Both worlds meet a change to the world, so the value that it replaces is an entry of its own.
    bool isEarlierValue = false;
    std::string restart{};
};

std::vector<SettingChange> settingChangesOf(const Scenario& scenario);

struct SettingRow {
    std::string name;
    std::string unit;
    std::string before;
    std::string after;
    bool numeric = true;
};

/// The before/after table, with the settings that it takes to make it again.
struct Comparison {
    std::vector<MetricRow> metrics;
    std::vector<SettingRow> settings;
    int seeds = 0; ///< How many seeds changeOverSeeds covers.
};

struct TableOptions {
    TimeRange range{};
    bool healthy = false;
    bool all = false;
    std::optional<Trial> trial{}; ///< In place of the scenario's incidents.
    bool operator==(const TableOptions&) const = default;
};

/// The scenario as these options run it.
Scenario scenarioFor(const Scenario& scenario, const TableOptions& options);
/// The same options for this trial, over the requests that count in it.
TableOptions withTrial(TableOptions options, const Scenario& scenario, const Trial& trial);

/// Either run may be null, which leaves its column empty.
Comparison compare(const Scenario& scenario, const Graph& graph, const Run* before, const Run* after,
                   const TableOptions& options);

} // namespace lab
