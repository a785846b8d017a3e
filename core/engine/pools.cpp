#include "core/engine/simulation.h"

namespace lab::engine {

void Simulation::enterPool(Attempt& attempt) {
    const Service& settings = attempt.servicePlan->settings;
    Pool& pool = *attempt.pool;
    // A change has just added threads, and the queue has first claim on them.
    if (pool.queued > 0 && pool.busy < settings.threads) [[unlikely]]
        drain(*attempt.service, pool);
    if (pool.busy < settings.threads)
        startWork(attempt);
    else if (pool.queued < settings.queue)
        enqueue(attempt);
    else
        turnAway(attempt);
}

/// Work that ends at this same instant, or is ended by a deadline, may yet make room.
LAB_RARE void Simulation::turnAway(Attempt& attempt) {
    if (attempt.stage == Attempt::Stage::Knocking || queue_.next().alarm != now_) {
        finishEarly(attempt, Outcome::Rejected, Finish::QueueFull);
        return;
    }
    attempt.stage = Attempt::Stage::Knocking;
    attempt.knocksLast = lastTimeout_ == now_;
    attempt.stepAt = now_;
    rest(attempt);
}

LAB_STAGE void Simulation::enqueue(Attempt& attempt) {
    Pool& pool = *attempt.pool;
    recorder_.queueChanging(*attempt.service, pool, now_);
    ++pool.queued;
    attempt.next = nullptr;
    attempt.previous = std::exchange(pool.newest, &attempt);
    (attempt.previous ? attempt.previous->next : pool.oldest) = &attempt;
    attempt.stage = Attempt::Stage::Queued;
    attempt.expiryAt = std::min(plus(now_, attempt.servicePlan->settings.queueTimeout), attempt.expiryAt);
    rest(attempt);
}

void Simulation::dequeue(Attempt& attempt) {
    Pool& pool = *attempt.pool;
    recorder_.queueChanging(*attempt.service, pool, now_);
    --pool.queued;
    pool.loadFell();
    (attempt.previous ? attempt.previous->next : pool.oldest) = attempt.next;
    (attempt.next ? attempt.next->previous : pool.newest) = attempt.previous;
}

/// The attempt may be gone when this returns.
void Simulation::freeSlot(Attempt& attempt) {
    ServiceState& service = *attempt.service;
    Pool& pool = *attempt.pool;
    recorder_.slotReleased(attempt, now_);
    attempt.stage = Attempt::Stage::Over;
    rest(attempt);
    --pool.busy;
    pool.loadFell();
    if (pool.fullSince != never || pool.queued > 0)
        drain(service, pool);
}

LAB_RARE void Simulation::leak(Attempt& attempt) {
    attempt.stage = Attempt::Stage::Leaked;
    attempt.leakedAt = now_;
    ++attempt.pool->leaked;
    attempt.stepAt = plus(now_, attempt.service->plan->settings.idleTimeout);
    rest(attempt);
}

LAB_RARE void Simulation::reclaim(Attempt& leaked) {
    Recorder::mark(leaked, &Span::released, now_);
    leaked.stepAt = never;
    --leaked.pool->leaked;
    freeSlot(leaked);
}

/// Hands free threads to the queue. Work that ends at once frees its thread inside this loop, not in a nested one.
LAB_STAGE void Simulation::drain(ServiceState& service, Pool& pool) {
    const Service& settings = service.plan->settings;
    if (pool.draining)
        return;
    pool.draining = true;
    while (pool.queued > 0 && pool.busy < settings.threads) {
        Attempt& attempt = settings.queueOrder == QueueOrder::Fifo ? *pool.oldest : *pool.newest;
        dequeue(attempt);
        if (attempt.next)
            prepareToStart(*attempt.next);
        attempt.expiryAt = attempt.servicePlan->settings.budget == Budget::Enforce ? attempt.deadline : never;
        startWork(attempt);
    }
    pool.draining = false;
    noteFullness(service, pool);
}

void Simulation::noteFullness(ServiceState& service, Pool& pool) {
    const Service& settings = service.plan->settings;
    if (pool.busy >= settings.threads && pool.replica < settings.replicas)
        pool.fullSince = std::min(pool.fullSince, now_);
    else
        recorder_.poolWasFull(service, std::exchange(pool.fullSince, never), now_);
}

} // namespace lab::engine
