#pragma once

#include "core/engine/record/outcome.h"
#include "core/scenario/system.h"

#include <algorithm>

namespace lab {

inline constexpr std::int32_t untraced = -1;

struct RequestRecord {
    Time arrived = 0;
    Time answered = never;
    std::uint64_t key = 0;      ///< The same in both worlds.
    std::int32_t id = untraced; ///< Counts the traced requests, in order of arrival.
    std::uint16_t traffic = 0;
    Outcome outcome = Outcome::Stuck;
};

/// One attempt, from both ends. A step that never came is at `never`.
struct Span {
    Time sent = 0;
    Time acquired = never; ///< When it took a kept connection, or began to open one.
    Time arrived = never;
    Time started = never;
    Time workEnded = never;
    Time finished = never;
    Time released = never; ///< Later than `finished` when the slot leaked.
    Time left = never;     ///< When the caller stopped waiting.
    Time committed = never;
    Time deadline = never;
    Time requestArrived = 0;
    std::uint64_t request = 0;  ///< Its key.
    std::int32_t id = untraced; ///< Counts the traced attempts, in the order that they were sent.
    std::int32_t parent = untraced;
    std::uint16_t traffic = 0;
    std::uint16_t link = 0;
    std::uint16_t service = 0;
    std::uint16_t host = 0; ///< Whose threads it uses.
    std::uint16_t replica = 0;
    std::uint16_t retry = 0;
    std::uint16_t incidents = 0;
    Ending ending = Ending::StillWaiting;
    Finish finish = Finish::Unfinished;
    Outcome outcome = Outcome::Stuck; ///< The callee's own.
    TrueState trueState = TrueState::NeverStarted;
    bool hedge = false;
    bool deferred = false;
    bool standsIn = false; ///< It goes to a fallback service.
    bool reused = false;   ///< It went on a kept connection.

    /// Its stay at the callee. Either is empty if it never got that far.
    TimeRange inQueue() const { return {arrived, std::min(started, finished)}; }
    TimeRange onThread() const { return {started, released}; }
    TimeRange awaited() const { return {sent, left}; }
    TimeRange awaitingConnection() const { return {sent, std::min(acquired, left)}; }
    /// When its read timer began.
    Time connected() const { return reused ? acquired : arrived; }
    bool wasHitBy(IncidentKind kind) const { return (incidents & bitOf(kind)) != 0; }
    static constexpr std::uint16_t bitOf(IncidentKind kind) {
        return static_cast<std::uint16_t>(1U << static_cast<unsigned>(kind));
    }
};

struct CallNote {
    Time from = 0;
    Time until = 0;
    std::uint64_t request = 0;
    std::int32_t parent = untraced;
    std::uint16_t link = 0;
    CallEvent event = CallEvent::Backoff;

    TimeRange when() const { return {from, until}; }
    /// The call is held up meanwhile, with no attempt out.
    bool isPause() const { return from < until && event != CallEvent::Pending; }
};

/// A breaker refuses from `opened`, probes from `probing`, and closes or opens anew at `ended`.
struct BreakerSpell {
    std::size_t link = 0;
    std::optional<std::size_t> replica{}; ///< If each has a breaker of its own.
    Time opened = 0;
    Time probing = 0;
    Time ended = never;
};

/// Hears of each thing in a run once it is over. The engine keeps none of them, so a run of any length can be traced.
class TraceListener {
public:
    virtual ~TraceListener() = default;

    /// Asked as each request arrives. Nothing need be told of one that is not followed.
    virtual bool follows(const RequestRecord& /*arriving*/) { return true; }
    virtual void attemptEnded(const Span& /*span*/) {}
    virtual void noted(const CallNote& /*note*/) {}
    /// After everything that it set off.
    virtual void requestEnded(const RequestRecord& /*request*/) {}
    virtual void breakerSpellEnded(const BreakerSpell& /*spell*/) {}
};

} // namespace lab
