#pragma once

#include "core/engine/state.h"
#include "core/engine/supervisor.h"
#include "core/scenario/graph.h"

#include <span>

namespace lab::engine {

/// Refuses a run that has passed a stated limit, or is plainly on its way there, so that a runaway costs seconds and
/// not minutes. It counts work and never reads a clock, so the same file is always refused in the same place.
class Watchdog {
public:
    /// A step is an attempt or a guarded call. The watchdog is shown one in this many of each.
    static constexpr std::uint64_t stepsPerLook = 4096;

    struct Sight {
        Time now;
        std::uint64_t steps;
        std::size_t inFlight;
        std::size_t requestsUnderWay;
    };

    Watchdog(const System& system, const Graph& graph, std::span<const TrafficState> traffics,
             std::span<const ServiceState> services, std::span<const LinkState> links, SupervisedRun& supervised)
        : system_(system), graph_(graph), traffics_(traffics), services_(services), links_(links),
          supervised_(supervised) {}

    /// The memory that they take, counted in attempts.
    static std::size_t weightOfUsers(std::int64_t users) { return static_cast<std::size_t>(users) / 3; }

    /// No setting changes, and no incident begins or ends, within a stretch.
    void beginStretch(TimeRange stretch, Time nextChange);
    void sawStep(Sleeper::Kind kind, const UserRequest& request);
    void check(const Sight& sight);

private:
    struct PerRequest {
        double healthy;
        double most;
    };

    /// Of this stretch, as at the last review.
    struct Trend {
        double steps = 0;
        double healthy = 0;
        int reviewsAhead = 0;
    };

    void checkRepeats(const Sight& sight);
    void checkUsers(const Sight& sight) const;
    void checkPace(const Sight& sight);
    double paceOf(double steps, double healthy);
    bool aStockIsRunningOut(const Sight& sight);
    std::vector<TimeRange> timeAtThisPace(Time now) const;
    double requestsIn(TimeRange range, const TrafficState& traffic, Time now) const;

    const System& system_;
    const Graph& graph_;
    std::span<const TrafficState> traffics_;
    std::span<const ServiceState> services_;
    std::span<const LinkState> links_;
    SupervisedRun& supervised_;

    TimeRange stretch_;
    Trend trend_;
    Time nextChange_ = never;
    std::vector<std::optional<double>> lowestStocks_;
    std::vector<std::int64_t> sentBeforeStretch_;
    std::array<std::uint64_t, 2> stepsOfStretch_{}; ///< Attempts and guarded calls, of the requests that arrived in it.
    std::vector<PerRequest> perRequest_;            ///< By traffic. Empty until a run is long enough to need it.
    std::uint64_t stepsAtLastReview_ = 0;
    double healthyAtLastReview_ = 0;
};

} // namespace lab::engine
