#pragma once

#include "core/engine/limits/pace_forecast.h"
#include "core/engine/limits/supervisor.h"

namespace lab::engine {

/// Refuses a run that has passed a stated limit, or is plainly on its way there, so that a runaway costs seconds and
/// not minutes. It counts work and never reads a clock, so the same file is always refused in the same place.
class Watchdog {
public:
    Watchdog(Simulation& sim, SupervisedRun& supervised) : sim_(sim), supervised_(supervised), forecast_(sim) {}

    /// The memory that they take, counted in attempts.
    static std::size_t weightOfUsers(std::int64_t users) { return static_cast<std::size_t>(users) / 3; }

    /// No setting changes, and no incident begins or ends, within a stretch.
    void beginStretch(TimeRange stretch, Time nextChange);
    void countAttempt(const UserRequest& user) { count(0, user); }
    void countCall(const UserRequest& user) { count(1, user); }
    /// Throws, or else tidies the event queues and reports progress.
    void look();

private:
    static constexpr std::uint64_t stepsPerLook = 4096;

    void count(std::size_t kind, const UserRequest& user) {
        if (++steps_[kind] % stepsPerLook == 0) [[unlikely]] {
            forecast_.sawSteps(kind, user, stepsPerLook);
            look();
        }
    }

    std::uint64_t steps() const { return std::max(steps_[0], steps_[1]); }
    void review();
    void checkRepeats();
    void checkUsers() const;
    bool hasBacklog() const;

    Simulation& sim_;
    SupervisedRun& supervised_;
    PaceForecast forecast_;
    std::array<std::uint64_t, 2> steps_{}; ///< Attempts, and defended calls, which may make none.
    Time nextChange_ = never;
    std::vector<double> healthyPerRequest_; ///< Attempts, by traffic. Empty until a run is long enough to need it.
    std::vector<double> mostPerRequest_;
    std::uint64_t stepsAtLastReview_ = 0;
    double healthyAtLastReview_ = 0;
};

} // namespace lab::engine
