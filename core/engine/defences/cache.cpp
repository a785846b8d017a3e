#include "core/engine/simulation.h"

namespace lab::engine {

/// One user request asks for the same key however often it is retried.
std::size_t Simulation::cacheKeyOf(const Guard& guard) {
    Luck luck(keyOf(guard.caller.request->key, guard.salt), Purpose::CacheKey);
    return luck.below(static_cast<std::size_t>(guard.policy().cacheKeys));
}

bool Simulation::answerFromCache(Guard& guard) {
    const std::optional<Outcome> remembered = guard.link->cache.lookUp(cacheKeyOf(guard), guard.policy(), now_);
    if (!remembered)
        return false;
    guard.outcome = *remembered;
    recorder_.note(guard, succeeded(guard.outcome) ? CallEvent::CacheHit : CallEvent::CachedError, now_, now_);
    if (succeeded(guard.outcome))
        answer(guard, guard.outcome);
    else
        fail(guard);
    return true;
}

} // namespace lab::engine
