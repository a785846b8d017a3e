#pragma once

#include "core/engine/in_flight.h"

#include <functional>
#include <memory>

namespace lab::engine {

struct Simulation;

/// A call on its way in, to become an attempt.
struct NextAttempt {
    bool isHedge = false;
    std::function<ThreadPool&(Key)> pickReplica{}; ///< In place of the balancer.
};

/// A result on its way out.
struct Answer {
    Outcome outcome;
    const Attempt* attempt = nullptr; ///< Null if no attempt gave it.
};

/// One defence of one link. A call passes its defences from the outside in, and the answer passes them on the way out.
/// Each may pass the thing on, change it, pause it or answer in its place.
///
/// A defence also has `static bool isOn(const CallPolicy&)`, and a place in the list in chain.cpp. Once it has been on
/// it hears every defended call over its link, since calls in flight keep the settings that they started with.
class Defence {
public:
    Defence(Simulation& simulation, LinkState& defended) : sim(simulation), link(defended) {}
    Defence(const Defence&) = delete;
    Defence& operator=(const Defence&) = delete;
    virtual ~Defence() = default;

    virtual void called(Call& call, NextAttempt& next) { passIn(call, next); }
    virtual void answered(Call& call, Answer answer) { passOut(call, answer); }
    /// What it paused the call for has come.
    virtual void wake(Call& /*call*/) {}
    virtual void attemptAbandoned(const Attempt& /*attempt*/) {}
    virtual void callAbandoned(Call& /*call*/) {}
    /// An incident has hit what it waits for.
    virtual void callTouched(const Call& /*call*/) {}
    /// The run is over, and this call is not.
    virtual void callStuck(const Call& /*call*/) {}
    virtual void settingsChanged() {}

protected:
    void passIn(Call& call, NextAttempt& next) const;
    void passIn(Call& call, NextAttempt&& next = {}) const { passIn(call, next); }
    void passOut(Call& call, Answer answer) const;
    /// No attempt is sent, and this is the call's result.
    void refuse(Call& call, CallEvent why, Outcome outcome) const;

    /// Wakes the call after this long, or at `limit` if that comes first.
    void pause(Call& call, CallEvent why, Time length, Time limit);
    bool pauseWasCutShort(const Call& call) const;
    /// Wakes the call then, among the timeouts of that instant.
    void setTimer(Call& call, Time at);
    void note(const Call& call, CallEvent event) const;

    Simulation& sim;
    LinkState& link;

private:
    friend class DefenceChain;
    Defence* inner_ = nullptr;
    Defence* outer_ = nullptr;
};

/// Whether a call needs more than its timeouts.
bool isDefended(const CallPolicy& policy);

/// The defences that have been on, so far, over one link.
class DefenceChain {
public:
    /// Call whenever the link has a new plan.
    void follow(Simulation& sim, LinkState& link);

    void start(Call& call) const;
    void hear(Call& call, const Attempt& attempt) const { innermost_->answered(call, {attempt.outcome, &attempt}); }

    template <class Tell>
    void tell(Tell tellOne) const {
        for (Defence* defence = outermost_; defence; defence = defence->inner_)
            tellOne(*defence);
    }

    template <class Wanted>
    Wanted* find() const {
        Wanted* found = nullptr;
        tell([&](Defence& defence) { found = found ? found : dynamic_cast<Wanted*>(&defence); });
        return found;
    }

private:
    std::vector<std::unique_ptr<Defence>> defences_; ///< In the order of the list, with gaps.
    Defence* outermost_ = nullptr;
    Defence* innermost_ = nullptr;
};

} // namespace lab::engine
