#pragma once

#include "core/analysis/comparison.h"
#include "core/analysis/parallel.h"
#include "core/analysis/replay/replay.h"
#include "core/analysis/replay/surroundings.h"
#include "core/analysis/replay/waterfall.h"
#include "core/analysis/summary.h"

#include <memory>

namespace lab {

inline constexpr std::array bothSides{Side::Before, Side::After};

/// Which request the Request view follows: one by its key, the first of a traffic from some time, or the slowest.
struct RequestChoice {
    std::optional<std::uint64_t> key{};
    std::string traffic{};
    std::optional<Time> from{};
    Time until = never; ///< The slowest is one that had ended by then.
    bool operator==(const RequestChoice&) const = default;
};

/// Everything that the window's figures depend on.
struct RunRequest {
    Scenario scenario;
    TableOptions table{};
    std::string pool{}; ///< Chosen from the run when empty.
    std::string traffic{};
    std::optional<Time> horizon{};          ///< Held during a drag, so that the axes stay still.
    std::optional<RequestChoice> request{}; ///< Only while it is on screen, since a large run is run again for it.
    bool callerOnly = false;
    bool operator==(const RunRequest&) const = default;
};

struct SideResults {
    std::shared_ptr<const Replay> replay;
    std::shared_ptr<const TimeSeries> series;
    std::shared_ptr<const RequestTrace> followed;
    std::optional<Waterfall> waterfall;

    const World& world() const { return replay->world(); }
    const Run& run() const { return replay->run(); }
};

/// The figures of a request, which the command line prints and the window shows.
struct Tables {
    explicit Tables(RunRequest asked);

    RunRequest request;
    Scenario scenario; ///< As run: a trial, or without its incidents on a healthy day.
    Graph graph;
    Focus focus;
    Comparison table;
    Summary summary; ///< Empty unless both worlds were run.
};

/// Keeps no trace, so it is the quickest way to the figures. With `only`, the other world's column is empty.
Tables computeTables(RunRequest request, std::optional<Side> only, const Workers& workers);

/// Two finished runs, and what the views make of them.
struct Results : Tables {
    using Tables::Tables;

    std::array<SideResults, 2> sides;
    Time horizon = 0;
    Surroundings surroundings;
    std::shared_ptr<const RequestTrace> followed; ///< In After, unless only Before has it.

    const SideResults& of(Side side) const { return sides.at(static_cast<std::size_t>(side)); }
    Snapshot snapshot(Side side, Time time) const { return of(side).replay->at(time); }
    const std::string& pool() const { return graph.services[focus.service]; }
    const std::string& traffic() const { return graph.traffics[focus.traffic]; }
};

/// Whatever `previous` has that is still right is shared, not computed again.
std::shared_ptr<const Results> computeResults(RunRequest request, const Results* previous, Supervisor* supervisor);

} // namespace lab
