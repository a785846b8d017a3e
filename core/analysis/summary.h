#pragma once

#include "core/analysis/comparison.h"
#include "core/analysis/replay/time_series.h"

namespace lab {

/// The before/after table that a student hands in, in plain words.
struct Summary {
    /// A figure in its row's unit, or else words. Neither means that there was nothing to measure.
    struct Value {
        Metric::Figure figure{};
        std::string words{};
        std::string detail{}; ///< A second thought: "the rest turned away".

        bool operator==(const Value&) const = default;
    };

    struct Row {
        std::string label;
        std::string unit{};
        Value before{};
        Value after{};
        int verdict = 0; ///< Above zero when After is better, below when it is worse.
        std::string help{};

        bool operator==(const Row&) const = default;
    };

    std::vector<Row> results;
    std::vector<Row>
        conditions; ///< What it takes to get them again: the seed, the time, the incident and the settings.
};

/// What a summary covers unless it is told otherwise: the time since the latest timed change, which is the last in the
/// file. A lesson is judged on the whole run, so there it covers that.
TimeRange usualRangeOf(const ScenarioFile& file);

Summary summaryOf(const Scenario& scenario, const Graph& graph, const Run& before, const Run& after, Focus focus,
                  const TableOptions& options);

} // namespace lab
