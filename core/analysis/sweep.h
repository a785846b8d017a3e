#pragma once

#include "core/analysis/comparison.h"
#include "core/analysis/parallel.h"

namespace lab {

struct Axis {
    Address address;
    std::vector<Value> values;
    bool operator==(const Axis&) const = default;
};

/// `steps` values with both ends included. The ends are scalars, as value_text.h defines them.
Axis axisOf(const Scenario& scenario, const Address& address, double from, double to, int steps, bool logarithmic);

/// After, run at every combination of the axes' values. The last axis varies fastest.
struct Sweep {
    Scenario scenario;
    std::vector<Axis> axes{};
    std::vector<Probe> probes{};
    int seeds = 1; ///< Counting up from the scenario's own.
    TimeRange range{};
    bool skipsFaults = false; ///< A point that cannot run is left empty instead of ending the sweep.

    std::size_t pointCount() const;
    std::vector<std::size_t> coordinatesOf(std::size_t point) const;
    bool operator==(const Sweep&) const = default;
};

/// One for each probe.
using SweepPoint = std::vector<Estimate>;
/// Called from any of the workers, one at a time, coarse points first.
using PointReady = std::function<void(std::size_t point, const SweepPoint&)>;

std::vector<SweepPoint> runSweep(const Sweep& sweep, const Workers& workers, const PointReady& ready = {});

/// Fills in each row's change over many seeds, pairing the two worlds seed by seed.
void addLuck(Comparison& table, const Scenario& scenario, TimeRange range, int seeds, const Workers& workers,
             const std::function<void(int done)>& progress = {});

Estimate estimateOf(const std::vector<Metric::Figure>& figures);

} // namespace lab
