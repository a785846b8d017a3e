#include "core/scenario/scenario.h"

#include <algorithm>

namespace lab {

System World::at(Time time) const {
    System result = system;
    for (const Change& change : changes)
        if (change.at <= time)
            for (const Override& set : change.sets)
                assign(result, set.address, set.value);
    return result;
}

World Scenario::world(Side side) const {
    World result{system, changes};
    std::ranges::stable_sort(result.changes, {}, &Change::at);
    if (side == Side::After) {
        for (const Override& set : after)
            assign(result.system, set.address, set.value);
    } else {
        for (Change& change : result.changes)
            std::erase_if(change.sets, [](const Override& set) { return !set.address.setting->isWorld(); });
        std::erase_if(result.changes, [](const Change& change) { return change.sets.empty(); });
    }
    return result;
}

Scenario Scenario::healthy() const {
    Scenario result = *this;
    result.system.incidents.clear();
    for (Change& change : result.changes)
        std::erase_if(change.sets,
                      [](const Override& set) { return set.address.setting->section() == Section::Incident; });
    result.dropEmptyChanges();
    return result;
}

Scenario Scenario::withoutChangesTo(const Address& address) const {
    Scenario result = *this;
    for (Change& change : result.changes)
        std::erase_if(change.sets, [&](const Override& set) { return set.address == address; });
    result.dropEmptyChanges();
    return result;
}

Scenario Scenario::with(const std::vector<Override>& settings) const {
    Scenario result = *this;
    for (const auto& [address, value] : settings) {
        for (Change& change : result.changes)
            std::erase_if(change.sets, [&, &changed = address](const Override& old) { return old.address == changed; });
        result.set(address, value);
    }
    result.dropEmptyChanges();
    return result;
}

void Scenario::dropEmptyChanges() {
    std::erase_if(changes, [](const Change& change) { return change.sets.empty() && change.restart.empty(); });
}

void Scenario::set(const Address& address, const Value& value) {
    if (address.setting->isWorld()) {
        assign(system, address, value);
        return;
    }
    std::erase_if(after, [&](const Override& old) { return old.address == address; });
    after.push_back({address, value});
}

} // namespace lab
