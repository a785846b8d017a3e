#pragma once

#include "core/analysis/metrics.h"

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
    bool operator==(const TableOptions&) const = default;
};

/// Either run may be null, which leaves its column empty.
Comparison compare(const Scenario& scenario, const Graph& graph, const Run* before, const Run* after,
                   const TableOptions& options);

} // namespace lab
