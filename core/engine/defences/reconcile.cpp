#include "core/engine/simulation.h"

// A timeout leaves the outcome unknown. Rather than guess, the caller records it as pending and asks later.

namespace lab::engine {

void Simulation::awaitReconciliation(Guard& guard) {
    guard.pending = false;
    guard.state = Guard::State::Reconciling;
    queue_.set(guard, now_ + guard.policy().reconcileAfter);
}

void Simulation::reconcile(Guard& guard) {
    recorder_.note(guard, guard.calleeSucceeded ? CallEvent::FoundDone : CallEvent::FoundNotDone, now_, now_);
    guard.state = Guard::State::Over;
    release(guard);
}

} // namespace lab::engine
