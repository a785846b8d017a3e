#pragma once

#include "core/analysis/replay/snapshot.h"

#include <functional>

namespace lab {

/// Gives each request that holds a thread a lane of the picture, and keeps it there from frame to frame.
class ThreadLanes {
public:
    struct Shape {
        std::size_t groups = 1; ///< One for each replica, if they are drawn apart.
        std::size_t lanesPerGroup = 0;
        std::int64_t threadsPerGroup = 0;        ///< More than the lanes, when there are too many to draw one by one.
        bool sorted = false;                     ///< Thin lanes are read as a shape, so the longest bar goes on top.
        std::optional<std::size_t> walledLink{}; ///< A bulkhead keeps this call's requests in the first lanes.
        std::size_t walledLanes = 0;

        std::size_t lanes() const { return groups * lanesPerGroup; }
        bool operator==(const Shape&) const = default;
    };

    /// One entry for each lane, null where it is free.
    std::vector<const Occupant*> assign(const PoolSnapshot& pool, const Shape& shape,
                                        const std::function<Time(const Occupant&)>& lengthOf);

private:
    using Identity = std::pair<std::uint64_t, Time>;

    Shape shape_;
    std::map<Identity, std::size_t> lanes_;
};

} // namespace lab
