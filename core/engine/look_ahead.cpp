#include "core/engine/look_ahead.h"

namespace lab::engine {

void prepareToRead(const Sleeper* sleeper) {
    // Its kind is not known until it has come, so this is enough for the largest.
    prefetchStart(sleeper, cacheLinesOf<Attempt>);
}

void prepareToWake(std::span<Sleeper* const> sleepers) {
    const auto forEachCaller = [&](auto fetch) {
        for (const Sleeper* sleeper : sleepers)
            if (sleeper->kind != Sleeper::Kind::Source)
                fetch(static_cast<const Call*>(sleeper)->caller);
    };
    forEachCaller([](const Caller& caller) {
        prefetch(caller.request);
        prefetch(caller.parent);
    });
    forEachCaller([](const Caller& caller) { prefetch(caller.request->source); });
}

} // namespace lab::engine
