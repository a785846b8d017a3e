#pragma once

#include "core/engine/rules.h"

#include <unordered_map>

namespace lab::engine {

/// Remembers a call's answers, and for a shorter time its failures. It may also coalesce: of the calls that miss one
/// key, only the first fetches it, and the others share the outcome.
class Cache : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.hasCache(); }

    void called(Call& call, NextAttempt& next) override {
        if (isOn(call.policy()) && (answerFromMemory(call) || waitForFetch(call)))
            return;
        passIn(call, next);
    }

    void answered(Call& call, Answer answer) override {
        if (!isOn(call.policy())) {
            passOut(call, answer);
            return;
        }
        // A call that was never sent says nothing about the callee.
        if (call.sentAny)
            remember(call);
        passOutOrServeStale(call, answer.outcome);
        if (call.sentAny)
            shareOutcome(call);
        else
            passFetchOn(call);
    }

    /// Its enforced limit has come while it waited.
    void wake(Call& call) override {
        stopWaitingForFetch(call, sim.now);
        passOutOrServeStale(call, Outcome::Timeout);
    }

    void callAbandoned(Call& call) override {
        stopWaitingForFetch(call, sim.now);
        passFetchOn(call);
    }

    void callTouched(const Call& call) override {
        if (const Fetch* fetch = fetchFor(call); fetch && fetch->fetcher == &call)
            for (const auto& [sequence, waiter] : fetch->waiters)
                markTouched(*waiter.call);
    }

    void callStuck(const Call& call) override { stopWaitingForFetch(call, never); }

    std::size_t size() const { return entries_.size(); }
    void flush() { entries_.clear(); }

private:
    struct Entry {
        Time storedAt = never;
        Time failsUntil = 0;
        Outcome failure = Outcome::Failed;
    };

    struct Fetch {
        struct Waiter {
            Call* call;
            Time since;
        };

        const Call* fetcher = nullptr;
        std::map<std::uint32_t, Waiter> waiters{}; ///< By sequence.
    };

    /// One user request asks for the same key however often it is retried.
    static std::size_t keyAskedBy(const Call& call) {
        Luck luck(keyOf(call.caller.user->key, call.salt), Purpose::CacheKey);
        return luck.below(static_cast<std::size_t>(call.policy().cacheKeys));
    }

    Entry entryFor(const Call& call) const {
        const auto found = entries_.find(keyAskedBy(call));
        return found == entries_.end() ? Entry() : found->second;
    }

    bool answerFromMemory(Call& call) {
        const Entry entry = entryFor(call);
        const bool fresh = entry.storedAt != never && sim.now < plus(entry.storedAt, call.policy().cacheTtl);
        if (!fresh && sim.now >= entry.failsUntil)
            return false;
        note(call, fresh ? CallEvent::CacheHit : CallEvent::CachedError);
        passOutOrServeStale(call, fresh ? Outcome::Served : entry.failure);
        return true;
    }

    /// A degraded answer is not worth keeping.
    void remember(const Call& call) {
        if (call.lastResult == Outcome::Served) {
            entries_[keyAskedBy(call)] = {.storedAt = sim.now};
        } else if (!succeeded(call.lastResult) && call.policy().cacheErrorsFor != never) {
            Entry& entry = entries_[keyAskedBy(call)];
            entry.failsUntil = sim.now + call.policy().cacheErrorsFor;
            entry.failure = call.lastResult;
        }
    }

    void passOutOrServeStale(Call& call, Outcome outcome) {
        const bool stale = !succeeded(outcome) && call.policy().cacheServeStale && call.canDegrade(sim.now) &&
                           entryFor(call).storedAt != never;
        if (stale)
            note(call, CallEvent::StaleHit);
        passOut(call, {stale ? Outcome::Degraded : outcome});
    }

    Fetch* fetchFor(const Call& call) {
        const auto found =
            isOn(call.policy()) && call.policy().cacheCoalesce ? fetches_.find(keyAskedBy(call)) : fetches_.end();
        return found == fetches_.end() ? nullptr : &found->second;
    }

    /// False if the call is to do the fetching itself.
    bool waitForFetch(Call& call) {
        if (!call.policy().cacheCoalesce)
            return false;
        const auto [fetch, isFirst] = fetches_.try_emplace(keyAskedBy(call), Fetch{&call});
        if (isFirst)
            return false;
        fetch->second.waiters[call.sequence] = {&call, sim.now};
        if (const Call* fetcher = fetch->second.fetcher; fetcher && fetcher->touched)
            markTouched(call);
        if (call.caller.budget == Budget::Enforce && call.caller.limit != never)
            setTimer(call, std::max(sim.now, call.caller.limit));
        return true;
    }

    void stopWaitingForFetch(const Call& call, Time at) {
        if (Fetch* fetch = fetchFor(call))
            if (const auto waiter = fetch->waiters.extract(call.sequence)) {
                sim.alarms.cancel(*waiter.mapped().call);
                sim.recorder.note(call, CallEvent::SharedFetch, {waiter.mapped().since, at});
            }
    }

    void shareOutcome(const Call& fetcher) {
        const Fetch* fetch = fetchFor(fetcher);
        if (!fetch || fetch->fetcher != &fetcher)
            return;
        // Taken out first, since what a waiter does next may ask for the key again.
        const auto ended = fetches_.extract(keyAskedBy(fetcher));
        for (const auto& [sequence, waiter] : ended.mapped().waiters) {
            sim.alarms.cancel(*waiter.call);
            sim.recorder.note(*waiter.call, CallEvent::SharedFetch, {waiter.since, sim.now});
            passOutOrServeStale(*waiter.call, fetcher.lastResult);
        }
    }

    /// The fetch was abandoned or never sent, so the first waiter starts another: once those that go with it have gone.
    void passFetchOn(const Call& fetcher) {
        Fetch* fetch = fetchFor(fetcher);
        if (!fetch || fetch->fetcher != &fetcher)
            return;
        fetch->fetcher = nullptr;
        if (fetch->waiters.empty()) {
            fetches_.erase(keyAskedBy(fetcher));
            return;
        }
        sim.followUps.emplace_back([this, key = keyAskedBy(fetcher)] {
            Fetch& orphaned = fetches_.at(key);
            if (orphaned.waiters.empty()) {
                fetches_.erase(key);
                return;
            }
            Call& first = *orphaned.waiters.begin()->second.call;
            stopWaitingForFetch(first, sim.now);
            orphaned.fetcher = &first;
            passIn(first);
        });
    }

    std::unordered_map<std::size_t, Entry> entries_;
    std::unordered_map<std::size_t, Fetch> fetches_;
};

} // namespace lab::engine
