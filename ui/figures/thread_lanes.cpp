#include "ui/figures/thread_lanes.h"

#include <cmath>

namespace lab {
namespace {

/// Where lanes are fewer than threads, or only some occupants are known, each lane stands for several.
void spread(std::vector<const Occupant*> occupants, double busy, std::span<const Occupant*> lanes, std::int64_t threads,
            const std::function<Time(const Occupant&)>& lengthOf) {
    std::ranges::stable_sort(occupants, std::greater(), [&](const Occupant* occupant) { return lengthOf(*occupant); });
    const auto filled = std::min(
        lanes.size(),
        static_cast<std::size_t>(std::ceil(busy * static_cast<double>(lanes.size()) / static_cast<double>(threads))));
    for (std::size_t lane = 0; lane < filled && !occupants.empty(); ++lane)
        lanes[lane] = occupants[lane * occupants.size() / filled];
}

} // namespace

std::vector<const Occupant*> ThreadLanes::assign(const PoolSnapshot& pool, const Shape& shape,
                                                 const std::function<Time(const Occupant&)>& lengthOf) {
    std::vector<const Occupant*> lanes(shape.lanes());
    const auto groupOf = [&](const Occupant& occupant) {
        return std::min<std::size_t>(occupant.replica, shape.groups - 1);
    };
    const std::map<Identity, std::size_t> earlier =
        shape == std::exchange(shape_, shape) ? std::exchange(lanes_, {}) : decltype(lanes_)();
    lanes_.clear();
    if (shape.sorted) {
        std::vector<std::vector<const Occupant*>> groups(shape.groups);
        for (const Occupant& occupant : pool.running)
            groups[groupOf(occupant)].push_back(&occupant);
        const double eachStandsFor =
            static_cast<double>(pool.busy) / static_cast<double>(std::max<std::size_t>(1, pool.running.size()));
        for (std::size_t group = 0; group < shape.groups; ++group)
            spread(groups[group], eachStandsFor * static_cast<double>(groups[group].size()),
                   std::span(lanes).subspan(group * shape.lanesPerGroup, shape.lanesPerGroup), shape.threadsPerGroup,
                   lengthOf);
        return lanes;
    }

    const auto isWalled = [&](const Occupant& occupant) {
        return shape.walledLink && occupant.waitsOn(*shape.walledLink);
    };
    const auto put = [&](const Occupant& occupant, std::size_t lane) {
        lanes[lane] = &occupant;
        lanes_[{occupant.key, occupant.started}] = lane;
    };
    // Those behind the bulkhead choose first, since the others only borrow its lanes.
    for (const bool walled : {true, false}) {
        std::vector<const Occupant*> newcomers;
        for (const Occupant& occupant : pool.running) {
            if (isWalled(occupant) != walled)
                continue;
            const auto kept = earlier.find({occupant.key, occupant.started});
            if (kept != earlier.end() && !lanes[kept->second] && (!walled || kept->second < shape.walledLanes))
                put(occupant, kept->second);
            else
                newcomers.push_back(&occupant);
        }
        for (const Occupant* occupant : newcomers)
            for (std::size_t step = 0; step < shape.lanesPerGroup; ++step)
                if (const std::size_t lane = groupOf(*occupant) * shape.lanesPerGroup +
                                             (step + (walled ? 0 : shape.walledLanes)) % shape.lanesPerGroup;
                    !lanes[lane]) {
                    put(*occupant, lane);
                    break;
                }
    }
    return lanes;
}

} // namespace lab
