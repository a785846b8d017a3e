#include "core/engine/rules.h"

namespace lab::engine {
namespace {

/// Past this, a callee that enforces deadlines gives up.
Time enforcedDeadlineOf(const Attempt& request) {
    return request.callee->settings.budget == Budget::Enforce ? request.deadline : never;
}

void takeThread(Simulation& sim, Attempt& request) {
    ThreadPool& pool = *request.pool;
    request.expiryAt = enforcedDeadlineOf(request);
    if (++pool.busy >= request.link->callee->plan->settings.threads)
        noteFullness(sim, pool);
    startWork(sim, request);
}

void enqueue(Simulation& sim, Attempt& request) {
    sim.recorder.queueChanging(*request.pool, sim.now);
    request.pool->queue.push_back(request);
    request.stage = Attempt::Stage::Queued;
    request.expiryAt = std::min(plus(sim.now, request.callee->settings.queueTimeout), enforcedDeadlineOf(request));
    setAlarm(sim, request);
}

void dequeue(Simulation& sim, Attempt& request) {
    ThreadPool& pool = *request.pool;
    sim.recorder.queueChanging(pool, sim.now);
    pool.queue.erase(pool.queue.iterator_to(request));
    pool.host->balancer.loadFell(pool.replica, pool.load());
}

void freeThread(Simulation& sim, Attempt& request) {
    ThreadPool& pool = *request.pool;
    sim.recorder.threadFreed(request, sim.now);
    request.stage = Attempt::Stage::Over;
    setAlarm(sim, request);
    --pool.busy;
    pool.host->balancer.loadFell(pool.replica, pool.load());
}

} // namespace

void admit(Simulation& sim, Attempt& request) {
    const ServiceState& service = *request.link->callee;
    request.callee = service.plan;
    request.arrived = sim.now;
    const double rateLimit = request.callee->settings.rateLimit;
    if (enforcedDeadlineOf(request) < sim.now)
        cutShort(sim, request, Outcome::Timeout, Finish::Deadline);
    else if (rateLimit != noNumber && !service.host->rateLimit.admit(rateLimit, sim.now))
        cutShort(sim, request, Outcome::Rejected, Finish::RateLimited);
    else
        enterPool(sim, request);
}

void enterPool(Simulation& sim, Attempt& request) {
    const Service& settings = request.callee->settings;
    ThreadPool& pool = *request.pool;
    // Threads may have come free at this very instant, and the queue has first claim on them.
    if (pool.queued() > 0 && pool.busy < settings.threads)
        serveQueue(sim, pool);
    if (pool.busy < settings.threads && pool.queued() == 0)
        takeThread(sim, request);
    else if (pool.queued() < settings.queue || pool.busy < settings.threads)
        enqueue(sim, request);
    else
        turnAway(sim, request);
}

/// Work that ends at this same instant, or is ended by a deadline, may yet make room.
void turnAway(Simulation& sim, Attempt& request) {
    if (request.stage == Attempt::Stage::Arriving || sim.alarms.next().alarm != sim.now) {
        cutShort(sim, request, Outcome::Rejected, Finish::QueueFull);
        return;
    }
    request.stage = Attempt::Stage::Arriving;
    request.followsTimeout = sim.lastTimeoutAt == sim.now;
    request.stepAt = sim.now;
    setAlarm(sim, request);
}

/// The request may be gone when this returns.
void leavePool(Simulation& sim, Attempt& request, Finish why) {
    ThreadPool& pool = *request.pool;
    if (!request.holdsThread()) {
        if (request.stage == Attempt::Stage::Queued)
            dequeue(sim, request);
        request.stage = Attempt::Stage::Over;
        setAlarm(sim, request);
    } else if (request.wasHitBy(IncidentKind::Leak) && why != Finish::Restart) {
        leak(sim, request);
    } else {
        freeThread(sim, request);
        if (pool.fullSince != never || pool.queued() > 0)
            serveQueue(sim, pool);
    }
}

void leak(Simulation& sim, Attempt& request) {
    request.stage = Attempt::Stage::Leaked;
    ++request.pool->leaked;
    request.stepAt = plus(sim.now, request.pool->host->plan->settings.leakTimeout);
    setAlarm(sim, request);
}

void reclaimLeak(Simulation& sim, Attempt& leaked) {
    ThreadPool& pool = *leaked.pool;
    Recorder::mark(leaked, &Span::released, sim.now);
    leaked.stepAt = never;
    --pool.leaked;
    freeThread(sim, leaked);
    serveQueue(sim, pool);
}

/// Hands free threads to the queue. Work that ends at once frees its thread inside this loop, not in a nested one.
void serveQueue(Simulation& sim, ThreadPool& pool) {
    const Service& settings = pool.host->plan->settings;
    if (std::exchange(pool.draining, true))
        return;
    while (pool.queued() > 0 && pool.busy < settings.threads) {
        Attempt& request = settings.queueOrder == QueueOrder::Fifo ? pool.queue.front() : pool.queue.back();
        dequeue(sim, request);
        takeThread(sim, request);
    }
    pool.draining = false;
    noteFullness(sim, pool);
}

void noteFullness(Simulation& sim, ThreadPool& pool) {
    const Service& settings = pool.host->plan->settings;
    if (pool.busy >= settings.threads && pool.replica < settings.replicas)
        pool.fullSince = std::min(pool.fullSince, sim.now);
    else
        sim.recorder.fullSpellEnded(pool, sim.now);
}

} // namespace lab::engine
