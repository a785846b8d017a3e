#include "core/engine/simulation.h"

namespace lab::engine {

/// The call has finally failed. The best stand-in that it has answers instead, and the request goes on degraded.
void Simulation::fail(Guard& guard) {
    const CallPolicy& policy = guard.policy();
    const bool clientHasLeft = guard.isClient() && now_ >= guard.caller.limit;
    if (clientHasLeft || guard.deferred) {
        answer(guard, guard.outcome);
        return;
    }
    if (policy.reconcileAfter != never && guard.lastTimedOut) {
        guard.pending = true;
        recorder_.note(guard, CallEvent::Pending, now_, now_ + policy.reconcileAfter);
        answer(guard, Outcome::Degraded);
    } else if (policy.hasCache() && guard.link->cache.canStandIn(cacheKeyOf(guard), policy)) {
        recorder_.note(guard, CallEvent::StaleHit, now_, now_);
        answer(guard, Outcome::Degraded);
    } else if (!guard.plan->fallback.isNone()) {
        const Time spent = guard.plan->fallback.draw(keyOf(guard.parentKey, guard.salt), Purpose::Fallback);
        sleep(guard, Guard::State::FallingBack, now_ + spent);
    } else {
        answer(guard, guard.outcome);
    }
}

} // namespace lab::engine
