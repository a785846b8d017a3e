#include "core/engine/simulation.h"

// A hedge is a second copy of a slow attempt. The first success wins, and the round fails only when both have.

namespace lab::engine {

void Simulation::armHedge(Guard& guard) {
    queue_.set(guard, now_ + guard.policy().hedgeAfter);
}

/// A hedge that is refused is simply not sent: the first copy is still on its way.
void Simulation::sendHedge(Guard& guard) {
    if (admit(guard))
        sendCopy(guard, true);
}

} // namespace lab::engine
