#pragma once

#include "core/analysis/results.h"

namespace lab {

/// Both worlds at the playhead, worked out once for every figure that shows them.
class Moment {
public:
    /// What a lesson keeps from the student.
    struct Secrets {
        bool incidents = false;
        bool future = false;

        bool operator==(const Secrets&) const = default;
    };

    struct Stand {
        std::shared_ptr<const System> system;
        Snapshot snapshot;
    };

    /// What has not changed since `previous` is shared with it.
    Moment(std::shared_ptr<const Results> shown, Time position, Secrets hidden, const Moment* previous = nullptr);

    const Stand& of(Side side) const { return stands_.at(static_cast<std::size_t>(side)); }
    const PoolSnapshot& pool(Side side) const { return of(side).snapshot.pools[results->focus.service]; }
    Recent recent(Side side) const { return {*results->of(side).series, time}; }
    /// Arrivals have stopped, so there is no "now" worth a rate.
    bool isOver() const { return playhead >= std::min(results->horizon, results->scenario.system.duration); }
    /// At the very end the pools are empty and tell nothing, so they are shown at the run's worst instead.
    bool isRecap() const { return time != playhead; }

    std::shared_ptr<const Results> results;
    Time playhead;
    Time time; ///< The playhead, except in a recap.
    Secrets secrets;

private:
    std::array<Stand, 2> stands_;
    std::ptrdiff_t changesReached_;
};

} // namespace lab
