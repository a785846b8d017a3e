#include "ui/document/moment.h"

namespace lab {

Moment::Moment(std::shared_ptr<const Results> shown, Time position, Secrets hidden, const Moment* previous)
    : results(std::move(shown)), playhead(position),
      time(playhead >= results->horizon ? worstTimeOf(*results->of(Side::Before).series, results->scenario.system)
                                        : playhead),
      secrets(hidden), changesReached_(std::ranges::count_if(results->scenario.changes,
                                                             [&](const Change& change) { return change.at <= time; })) {
    for (const Side side : bothSides) {
        const bool sameRun = previous && previous->results->of(side).replay == results->of(side).replay;
        Stand& stand = stands_.at(static_cast<std::size_t>(side));
        stand.system = sameRun && previous->results == results && previous->changesReached_ == changesReached_
                           ? previous->of(side).system
                           : std::make_shared<System>(results->of(side).world().at(time));
        stand.snapshot = sameRun && previous->time == time
                             ? previous->of(side).snapshot
                             : results->snapshot(side, std::min(time, results->horizon - 1));
    }
}

} // namespace lab
