#pragma once

#include "core/engine/places.h"

namespace lab::engine {

inline constexpr std::uint64_t stepsPerReview = 1'000'000;

/// Tells from a run's pace so far whether it will pass the limit on attempts. In doubt it says no.
class PaceForecast {
public:
    explicit PaceForecast(const Simulation& sim) : sim_(sim) {}

    void beginStretch(TimeRange stretch, Time nextChange);
    void sawSteps(std::size_t kind, const UserRequest& user, std::uint64_t steps) {
        stepsOfStretch_[kind] += user.arrived >= stretch_.from ? steps : 0;
    }
    /// Ask once for each review. `healthyPerRequest` is the attempts that a request of each traffic needs.
    bool willPassLimit(std::uint64_t stepsSoFar, const std::vector<double>& healthyPerRequest);

private:
    /// Of this stretch, as at the last review.
    struct Trend {
        double steps = 0;
        double healthy = 0;
        int reviewsAhead = 0;
    };

    double paceOf(double steps, double healthy);
    bool aStockIsRunningOut(std::uint64_t stepsSoFar);
    std::vector<TimeRange> timeAtThisPace(Time now) const;
    double requestsIn(TimeRange range, const TrafficState& traffic, Time now) const;

    const Simulation& sim_;
    TimeRange stretch_;
    Trend trend_;
    Time nextChange_ = never;
    std::vector<std::optional<double>> lowestStocks_;
    std::vector<std::int64_t> sentBeforeStretch_;
    std::array<std::uint64_t, 2> stepsOfStretch_{}; ///< Of the requests that arrived in it.
};

} // namespace lab::engine
