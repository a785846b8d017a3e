#pragma once

#include "core/engine/outcome.h"
#include "core/scenario/system.h"

#include <unordered_map>

namespace lab {

/// Remembers a call's answers, and for a shorter time its failures.
class Cache {
public:
    /// What the cache answers without a call, if anything.
    std::optional<Outcome> lookUp(std::size_t key, const CallPolicy& policy, Time now) const {
        const auto found = entries_.find(key);
        if (found == entries_.end())
            return std::nullopt;
        const Entry& entry = found->second;
        if (entry.storedAt != never && now < plus(entry.storedAt, policy.cacheTtl))
            return Outcome::Served;
        if (now < entry.failsUntil)
            return entry.failure;
        return std::nullopt;
    }

    bool canStandIn(std::size_t key, const CallPolicy& policy) const {
        const auto found = entries_.find(key);
        return policy.cacheServeStale && found != entries_.end() && found->second.storedAt != never;
    }

    /// A degraded answer is not worth keeping.
    void store(std::size_t key, Outcome outcome, const CallPolicy& policy, Time now) {
        if (outcome == Outcome::Served) {
            entries_[key] = {.storedAt = now};
        } else if (!succeeded(outcome) && policy.cacheErrorsFor != never) {
            entries_[key].failsUntil = now + policy.cacheErrorsFor;
            entries_[key].failure = outcome;
        }
    }

    std::size_t size() const { return entries_.size(); }
    void flush() { entries_.clear(); }

private:
    struct Entry {
        Time storedAt = never;
        Time failsUntil = 0;
        Outcome failure = Outcome::Failed;
    };
    std::unordered_map<std::size_t, Entry> entries_;
};

} // namespace lab
