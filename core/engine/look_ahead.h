#pragma once

#include "core/engine/memory_hints.h"
#include "core/engine/state.h"

// What the engine will read next, so that it is on its way from memory. Nothing here changes a result.

namespace lab::engine {

inline void prepareToCall(const RouteStep& step) {
    if (!step.link)
        return;
    prefetchStart(step.link, 1);
    prefetchStart(step.callee, 2);
}

/// `queued` has become first in its queue. It was fetched itself when it became second.
inline void prepareToStart(const Attempt& queued) {
    prefetch(queued.caller.request);
    if (queued.next)
        prefetch(queued.next);
}

/// A walk up a deep chain learns each address only from the level below, so each attempt also knows one far above.
inline void rememberWayUp(Attempt& attempt) {
    if (attempt.caller.depth < UserRequest::lookUpBy) [[likely]]
        return;
    auto& latest = attempt.caller.request->latestByDepth;
    if (!latest)
        latest = std::make_unique<std::array<const Attempt*, UserRequest::lookUpBy>>();
    attempt.farAbove = std::exchange((*latest)[attempt.caller.depth % latest->size()], &attempt);
}

inline void prepareWayUp(const Attempt& attempt) {
    if (attempt.caller.depth >= 2 * UserRequest::lookUpBy) [[unlikely]]
        prefetch(attempt.farAbove);
}

} // namespace lab::engine
