#pragma once

#include "core/engine/rules.h"

#include <boost/container/deque.hpp>

namespace lab::engine {

/// Stops calling a dependency that keeps failing, and later sends probes to see whether it is back. With a circuit
/// for each replica, it takes only the failing ones out of rotation. Each attempt meets it as it is set at that time.
class Breaker : public Defence {
public:
    using Defence::Defence;
    static bool isOn(const CallPolicy& policy) { return policy.hasBreaker(); }

    void called(Call& call, NextAttempt& next) override {
        if (tripped_ == 0) {
            passIn(call, next);
            return;
        }
        findAdmitting();
        if (admitting_.empty()) {
            refuse(call, CallEvent::BreakerRefusal, Outcome::Rejected);
            return;
        }
        next.pickReplica = [this, from = call.caller.replica](Key key) -> ThreadPool& {
            ThreadPool& picked =
                perReplica_ ? pickReplicaAmong(link, from, key, admitting_) : pickReplica(link, from, key);
            countProbe(circuitOf(picked.replica), 1);
            return picked;
        };
        passIn(call, next);
    }

    void answered(Call& call, Answer answer) override {
        if (answer.attempt && counts(*answer.attempt))
            judge(answer.attempt->pool->replica, !succeeded(answer.outcome));
        passOut(call, answer);
    }

    /// It will give no result, so it returns its probe.
    void attemptAbandoned(const Attempt& attempt) override {
        if (counts(attempt))
            countProbe(circuitOf(attempt.pool->replica), -1);
    }

    /// One that is only retuned keeps its state.
    void settingsChanged() override {
        admittingUntil_ = 0;
        if (wasOn_ == isOn(policy()) && perReplica_ == policy().breakerPerReplica)
            return;
        for (std::size_t replica = 0; replica < circuits_.size(); ++replica)
            enter(replica, State::Closed);
        circuits_.clear();
        onSince_ = sim.sequence;
        wasOn_ = isOn(policy());
        perReplica_ = policy().breakerPerReplica;
    }

private:
    /// An open circuit admits probes once its time is up.
    enum class State : std::uint8_t { Closed, Open };

    struct Circuit {
        State state = State::Closed;
        std::uint32_t since = 0; ///< The last sequence number before this state.
        Time probesFrom = 0;
        std::int64_t admitted = 0; ///< Counts probes, while it is open.
        boost::container::deque<bool> results{};
        int failures = 0;
    };

    const CallPolicy& policy() const { return link.plan->policy; }

    Circuit& circuitOf(std::size_t replica) {
        const std::size_t index = perReplica_ ? replica : 0;
        if (index >= circuits_.size())
            circuits_.resize(index + 1, {.since = onSince_});
        return circuits_[index];
    }

    /// If fewer probes are wanted than have already ended, it takes one more to bring a verdict.
    bool wouldAdmit(const Circuit& circuit) const {
        return circuit.state == State::Closed ||
               (sim.now >= circuit.probesFrom &&
                (circuit.admitted < policy().breakerProbes || circuit.admitted == std::ssize(circuit.results)));
    }

    void findAdmitting() {
        const auto replicas = static_cast<std::size_t>(perReplica_ ? link.callee->plan->settings.replicas : 1);
        if (std::exchange(replicasSeen_, replicas) == replicas && sim.now < admittingUntil_)
            return;
        admitting_.clear();
        admittingUntil_ = never;
        for (std::size_t replica = 0; replica < replicas; ++replica)
            if (const Circuit& circuit = circuitOf(replica); wouldAdmit(circuit))
                admitting_.push_back(replica);
            else if (sim.now < circuit.probesFrom)
                admittingUntil_ = std::min(admittingUntil_, circuit.probesFrom);
    }

    void countProbe(Circuit& circuit, int change) {
        if (circuit.state == State::Closed)
            return;
        circuit.admitted += change;
        admittingUntil_ = 0;
    }

    /// A result counts only in the state that admitted it.
    bool counts(const Attempt& attempt) { return wasOn_ && attempt.sequence > circuitOf(attempt.pool->replica).since; }

    void judge(std::size_t replica, bool failed) {
        Circuit& circuit = circuitOf(replica);
        const auto needed =
            static_cast<std::size_t>(circuit.state == State::Open ? policy().breakerProbes : policy().breakerWindow);
        admittingUntil_ = circuit.state == State::Open ? 0 : admittingUntil_;
        circuit.results.push_back(failed);
        circuit.failures += failed ? 1 : 0;
        while (circuit.results.size() > needed) {
            circuit.failures -= circuit.results.front() ? 1 : 0;
            circuit.results.pop_front();
        }
        if (circuit.results.size() < needed)
            return;
        if (circuit.failures / static_cast<double>(needed) >= policy().breakerThreshold)
            enter(replica, State::Open);
        else if (circuit.state == State::Open)
            enter(replica, State::Closed);
    }

    void enter(std::size_t replica, State state) {
        Circuit& circuit = circuitOf(replica);
        admittingUntil_ = 0;
        tripped_ += (state == State::Open ? 1 : 0) - (circuit.state == State::Open ? 1 : 0);
        circuit = {state, sim.sequence, sim.now + policy().breakerOpenFor};
        sim.recorder.breakerTurned(link, perReplica_ ? std::optional(replica) : std::nullopt, state == State::Open,
                                   sim.now);
    }

    std::vector<Circuit> circuits_;
    int tripped_ = 0;                    ///< How many of them are open.
    std::vector<std::size_t> admitting_; ///< The replicas that would admit an attempt, before the time below.
    Time admittingUntil_ = 0;
    std::size_t replicasSeen_ = 0;
    std::uint32_t onSince_ = 0;
    bool wasOn_ = false;
    bool perReplica_ = false;
};

} // namespace lab::engine
