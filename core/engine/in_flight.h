#pragma once

#include "core/engine/kernel/event.h"
#include "core/engine/plans.h"
#include "core/engine/record/trace.h"

#include <boost/intrusive/list.hpp>

// What moves through a run. A user's request makes a call. A call sends attempts. An attempt that arrives is a request
// at the callee, and makes calls of its own.

namespace lab::engine {

class Commits;
class Defence;
struct ConnectionPool;
struct ThreadPool;
struct TrafficState;

struct Actor : Event {
    enum class Kind : std::uint8_t { Attempt, Call, Source, UserRequest };

    explicit Actor(Kind kindOfActor) : kind(kindOfActor) {}

    Kind kind;
};

/// Where requests come from: an open stream, or one user of a closed loop.
struct Source : Actor {
    Source() : Actor(Kind::Source) {}

    TrafficState* traffic = nullptr;
    Key key = 0;
    Key lastRequest = 0;
    std::uint64_t sent = 0;
    Time lastArrival = never;
    Time pause = 0; ///< The whole of a user's present think, or 0 for one who has yet to start.
    Time readyAt = 0;
    std::int64_t user = -1;
    std::int64_t unanswered = 0;
    bool joining = false; ///< The present pause began before the user did.

    bool isUser() const { return user >= 0; }
};

/// It lives until everything that it set off has ended.
struct UserRequest : Actor {
    UserRequest(Source& from, std::uint16_t ofTraffic, Key luck, Time now)
        : Actor(Kind::UserRequest), traffic(ofTraffic), source(&from), key(luck), arrived(now) {}

    Outcome outcome = Outcome::Stuck;
    std::uint16_t traffic;
    Source* source;
    Key key;
    Time arrived;
    Time answered = never;
    Commits* commits = nullptr; ///< Made at its first write.
    std::uint32_t holds = 0;    ///< One for each call and attempt of its own that still exists.
    std::int32_t record = untraced;
    bool counted = false; ///< It arrived in the range that is measured.
};

/// Who makes a call, and under what limit.
struct Caller {
    Actor* waiter; ///< Who gets the answer. Null once nobody waits for it.
    UserRequest* user;
    Time limit;
    std::uint32_t depth; ///< 0 for the client.
    std::uint16_t replica;
    Budget budget;

    /// A copy of the whole goes through memory, and stalls on the fields that were just written there.
    Caller fieldByField() const { return {waiter, user, limit, depth, replica, budget}; }
};

/// Lets an object stand in one list of this name, which does not own it.
template <class Name>
using Hook = boost::intrusive::list_base_hook<boost::intrusive::tag<Name>,
                                              boost::intrusive::link_mode<boost::intrusive::normal_link>>;
template <class Item, class Name, bool Counted = false>
using List = boost::intrusive::list<Item, boost::intrusive::base_hook<Hook<Name>>,
                                    boost::intrusive::constant_time_size<Counted>>;

struct Siblings;
struct Waiters;

/// What a caller waits for: a call, or the lone attempt of a call that has no defence but timeouts.
struct Awaited : Actor, Hook<Siblings> {
    Awaited(Kind kindOfActor, const Caller& from, LinkState& over, const CallPlan& settings, std::uint32_t count)
        : Actor(kindOfActor), caller(from.fieldByField()), link(&over), plan(&settings), sequence(count) {}

    Caller caller;
    LinkState* link;
    const CallPlan* plan;
    Awaited* nextAnswer = nullptr;
    std::uint32_t sequence; ///< Rises with each one made.
    Outcome outcome = Outcome::Timeout;
    bool touched = false; ///< An incident hit it, or a call below it.

    const CallPolicy& policy() const { return plan->policy; }
};

using InFlight = List<Awaited, Siblings>;

/// A call on its way through its defences.
struct Call : Awaited {
    Call(const Caller& from, const RouteStep& step, const CallPlan& settings, Key ofCaller, std::uint32_t count)
        : Awaited(Kind::Call, from, *step.link, settings, count), callerKey(ofCaller), salt(step.salt) {}

    InFlight inFlight; ///< An attempt and its hedge, or the call to a fallback service.
    Key callerKey;
    Key salt;
    Defence* pausedIn = nullptr; ///< The one to wake.
    Time pauseEnds = never;      ///< Never, if the alarm is a timer and not a pause.
    Time lastPause = 0;
    std::int32_t callerSpan = untraced;
    std::uint16_t holds = 1; ///< One for itself, and one for each thing that still refers to it.
    std::uint16_t retry = 0;
    Outcome lastResult = Outcome::Timeout; ///< Of its latest attempt or refusal, whatever stands in for it later.
    bool isOver = false;
    bool deferred = false;
    bool standsIn = false; ///< For another call, which failed.
    bool sentAny = false;
    bool lastTimedOut = false; ///< The latest attempt did, even if a retry was refused after it.
    bool calleeSucceeded = false;

    bool isClient() const { return caller.depth == 0 && !deferred; }
    /// Somebody is still there to take a lesser answer.
    bool canDegrade(Time now) const { return !deferred && (!isClient() || now < caller.limit); }
    /// The first attempt has the key that it would have with no defence, so adding one changes nobody's luck.
    Key keyOfAttempt(bool hedge) const { return keyOf(callerKey, salt + std::uint64_t{2} * retry + (hedge ? 1 : 0)); }
};

/// One attempt, from both ends. The ends part when the caller gives up and the callee works on.
struct Attempt : Awaited, Hook<Waiters> {
    enum class Stage : std::uint8_t {
        AwaitingConnection,
        Connecting,
        HandshakeDropped,
        RequestDropped, ///< On a kept connection.
        Arriving,       ///< At a full pool, in which this same instant may yet make room.
        Queued,
        Working, ///< From here to Leaked, it holds a thread.
        Calling,
        Trickling,
        Leaked,
        Over
    };
    enum class Wait : std::uint8_t { Waiting, Answered, Gone };

    Attempt(const Caller& from, LinkState& over, const CallPlan& settings, Key luck, Time now, std::uint32_t count)
        : Awaited(Kind::Attempt, from, over, settings, count), key(luck), sent(now) {}

    // Its three alarms. The event queue holds the earliest.
    Time stepAt = never;   ///< When its present stage ends by itself.
    Time timerAt = never;  ///< When the caller gives up.
    Time expiryAt = never; ///< When the callee gives up.

    // The caller's end.
    Key key;
    Time sent;
    Time deadline = never;
    Time acquired = never; ///< When it took a kept connection, or began to open one.
    Time left = 0;         ///< When the caller gave up.
    Call* call = nullptr;
    ConnectionPool* connectionPool = nullptr; ///< The pool that it waits in, or whose connection it holds.
    Span* span = nullptr;                     ///< Only if it is traced.
    Wait wait = Wait::Waiting;
    std::uint32_t sequenceOnConnection = 0; ///< When it got its kept connection.
    std::uint32_t sequenceOnThread = 0;     ///< When it got its thread, if that set a timer.

    Ending timer = Ending::StillWaiting; ///< Which of the caller's timers rings at timerAt.
    bool counted = false;
    bool followsTimeout = false; ///< One set it off, so it arrives after the instant's other timeouts.

    // The callee's end.
    bool degraded = false;
    Stage stage = Stage::Connecting;
    std::uint16_t incidents = 0;
    ThreadPool* pool = nullptr;
    const ServicePlan* callee = nullptr; ///< As it was on arrival.
    const RouteStep* nextCall = nullptr;
    InFlight calls;
    const IncidentPlan* trickle = nullptr;
    Time arrived = 0;
    Time started = 0;
    Time finished = 0;

    bool callerWaits() const { return wait == Wait::Waiting; }
    bool wasHitBy(IncidentKind incident) const { return (incidents & Span::bitOf(incident)) != 0; }
    bool holdsThread() const { return stage >= Stage::Working && stage <= Stage::Leaked; }
    /// Admitted, and not yet ended.
    bool isAtCallee() const { return stage >= Stage::Queued && stage < Stage::Leaked; }
    Outcome success() const { return degraded ? Outcome::Degraded : Outcome::Served; }
};

} // namespace lab::engine
