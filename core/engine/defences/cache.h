#pragma once

#include "core/engine/rules.h"

#include <unordered_map>

namespace lab::engine {

/// Remembers a call's answers, and for a shorter time its failures.
class Cache : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.hasCache(); }

    void called(Call& call, Try& next) override {
        if (!isOn(call.policy()) || !answerFromMemory(call))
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
    }

    std::size_t size() const { return entries_.size(); }
    void flush() { entries_.clear(); }

private:
    struct Entry {
        Time storedAt = never;
        Time failsUntil = 0;
        Outcome failure = Outcome::Failed;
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

    std::unordered_map<std::size_t, Entry> entries_;
};

} // namespace lab::engine
