#pragma once

#include "core/scenario/system.h"

#include <functional>

namespace lab {

/// Caps how many of the caller's threads one dependency can hold.
class Bulkhead {
public:
    bool hasRoom(const CallPolicy& policy) {
        std::int64_t inFlight = entered_;
        for (std::size_t index = adopted_.size(); index-- > 0 && inFlight < policy.bulkhead;) {
            if (adopted_[index]())
                ++inFlight;
            else
                adopted_.erase(adopted_.begin() + static_cast<std::ptrdiff_t>(index));
        }
        return inFlight < policy.bulkhead;
    }

    void enter() { ++entered_; }
    void leave() { --entered_; }
    /// When it is switched on in mid-run, the attempts that are already stuck count too, until each says it is over.
    void adopt(std::vector<std::function<bool()>> stillInFlight) { adopted_ = std::move(stillInFlight); }

private:
    std::int64_t entered_ = 0;
    std::vector<std::function<bool()>> adopted_;
};

} // namespace lab
