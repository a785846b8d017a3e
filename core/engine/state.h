#pragma once

#include "core/engine/defences/balancer.h"
#include "core/engine/defences/breaker.h"
#include "core/engine/defences/bulkhead.h"
#include "core/engine/defences/cache.h"
#include "core/engine/defences/idempotency.h"
#include "core/engine/defences/rate_limit.h"
#include "core/engine/defences/retry_budget.h"
#include "core/engine/event_queue.h"
#include "core/engine/run.h"
#include "core/engine/trace.h"

#include <boost/container/small_vector.hpp>
#include <memory>

/// The moving parts of a simulation. A user request sends an Attempt, which is at the same time a request at its
/// callee, and sends Attempts of its own from there. A call with more defences than timeouts gets a Guard, which
/// stands between the caller and the attempts.
namespace lab::engine {

struct Attempt;
struct Guard;
struct LinkState;
struct ServiceState;
struct TrafficState;

// A plan is one version of some settings. A timed change adds a new one, and work in flight keeps the old.

struct CallPlan {
    bool needsGuard;
    CallPolicy policy;
    Sampler fallback;
};

struct ServicePlan {
    Service settings;
    Sampler work;
    Sampler handshake;
    bool hasGates;      ///< Something can happen to an attempt between being sent and reaching the pool.
    bool hasUnevenWork; ///< Incidents or contention can change its work.
};

struct IncidentPlan {
    Incident settings;
    Sampler latency;
    Key key;

    bool isJudgedAtHandshake() const {
        return settings.kind == IncidentKind::Unreachable || settings.kind == IncidentKind::Refused;
    }
};

/// One call of a route. A route is an array of them that ends with one that has no link.
struct RouteStep {
    LinkState* link = nullptr;
    const ServiceState* callee = nullptr; ///< The link's, so that both can be fetched at once.
    Key salt = 0;                         ///< The callee's name, and which call to that callee this is.
    bool nextIsParallel = false;
};

struct LinkState {
    const CallPlan* plan = nullptr;
    ServiceState* callee = nullptr;
    std::uint16_t index = 0;
    LinkTally tally;
    Bulkhead bulkhead;
    RetryBudget retryBudget;
    Breaker breaker;
    Cache cache;
};

/// The threads and queue of one replica.
struct Pool {
    std::int64_t busy = 0;
    std::int64_t queued = 0;
    std::int64_t leaked = 0; ///< Of those that are busy.
    Attempt* oldest = nullptr;
    Attempt* newest = nullptr;
    Time fullSince = never;
    Time queueSince = 0;
    std::uint16_t replica = 0;
    bool draining = false;
    Balancer* balancer = nullptr; ///< Set once its service has chosen by load.

    std::int64_t load() const { return busy + queued; }

    void loadFell() const {
        if (balancer) [[unlikely]]
            balancer->loadFell(replica, load());
    }
};

struct ServiceState {
    const ServicePlan* plan = nullptr;
    Pool* firstPool = nullptr;
    boost::container::small_vector<const RouteStep*, 2> routes; ///< By traffic.
    ServiceTally tally;
    std::vector<IncidentPlan> incidents;
    std::vector<const IncidentPlan*> openIncidents; ///< Those whose window holds the present.
    std::deque<Pool> pools;
    std::uint16_t index = 0;
    RateLimit rateLimit;
    Balancer balancer;
};

/// Where arrivals come from: an open stream, or one user of a closed loop.
struct Source : Sleeper {
    Source() : Sleeper{.kind = Kind::Source} {}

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

struct TrafficState {
    const Traffic* settings = nullptr;
    TrafficTally tally;
    RouteStep entry;
    std::uint16_t index = 0;
    std::int64_t sent = 0;
    std::int64_t usersTurnedAway = 0;
    Time end = 0;
    Time rampFrom = 0;
    double surge = 1;
    double meanGap = 0;
    std::optional<Traffic> paced; ///< The settings that the waiting arrivals were timed with.
    Sampler think{Latency::none()};
    Source stream;
    std::deque<Source> users;
};

/// One user's request. It lives until everything that it set off has ended.
struct UserRequest : Sleeper {
    static constexpr std::size_t lookUpBy = 8;

    UserRequest() : Sleeper{.kind = Kind::Request} {}

    Outcome outcome = Outcome::Stuck;
    bool counted = false;
    UserRequest* next = nullptr;
    Source* source = nullptr;
    Time arrived = 0;
    Time answered = never; ///< Kept only if it is traced.
    Key key = 0;
    std::size_t traffic = 0;
    std::int32_t record = untraced;
    std::uint32_t holds = 0; ///< One for each guard and attempt of its own that still exists.
    Commits commits;
    /// A ring, made once a request goes deep. Only a hint, since the attempts may be long gone.
    std::unique_ptr<std::array<const Attempt*, lookUpBy>> latestByDepth;
};

/// Who makes a call, and under what limit.
struct Caller {
    Sleeper* parent = nullptr; ///< A user request, an attempt or a guard. Null when nobody waits for the answer.
    UserRequest* request = nullptr;
    Time limit = never;
    std::uint32_t depth = 0; ///< 0 for the client.
    Budget budget = Budget::Ignore;
};

/// What a caller waits for: a guard, or an attempt on its own.
struct Call : Sleeper {
    explicit Call(Kind kindOfCall) : Sleeper{.kind = kindOfCall} {}

    Outcome outcome = Outcome::Timeout;
    Caller caller;
    Call* nextAnswer = nullptr;
    Call* sibling = nullptr; ///< Among the parent's calls in flight.
    Call** place = nullptr;  ///< What points to it there, so that it can leave a wide fan-out without a search.
    LinkState* link = nullptr;
    const CallPlan* plan = nullptr;
    std::uint64_t sequence = 0;

    const CallPolicy& policy() const { return plan->policy; }

    void join(Call*& calls) {
        sibling = std::exchange(calls, this);
        place = &calls;
        if (sibling)
            sibling->place = &sibling;
    }

    void leaveSiblings() const {
        *place = sibling;
        if (sibling)
            sibling->place = place;
    }
};

struct Guard : Call {
    enum class State : std::uint8_t { Waiting, BackingOff, FallingBack, Answered, Reconciling, Over };

    Guard() : Call(Kind::Guard) {}

    Guard* next = nullptr;
    std::array<Attempt*, 2> copies{}; ///< The attempt that it waits for, and its hedge.
    std::array<std::uint32_t, 2> breakerTickets{};
    Key parentKey = 0;
    Key salt = 0;
    Time wakeAt = never;
    Time lastWait = 0;
    std::int32_t parentSpan = untraced;
    std::uint16_t holds = 0; ///< One for itself, and one for each attempt that still exists.
    std::uint16_t retry = 0;
    State state = State::Over;
    bool deferred = false;
    bool sentAny = false;
    bool lastTimedOut = false; ///< The latest attempt did, even if a retry was refused after it.
    bool calleeSucceeded = false;
    bool pending = false; ///< It timed out, and its true outcome will be looked up.

    bool isClient() const { return caller.depth == 0 && !deferred; }
    /// The first attempt has the key that it would have with no guard, so adding a defence changes nobody's luck.
    Key key(bool hedge) const { return keyOf(parentKey, salt + std::uint64_t{2} * retry + (hedge ? 1 : 0)); }
};

struct OpenSpan : Span {
    OpenSpan* next = nullptr;
};

struct Attempt : Call {
    /// The callee's side. Knocking is a second try at a full pool, later in the same instant. From Working to Leaked it
    /// holds a slot.
    enum class Stage : std::uint8_t {
        Connecting,
        Unreachable,
        Knocking,
        Queued,
        Working,
        Calling,
        Trickling,
        Leaked,
        Over
    };
    /// The caller's side.
    enum class Wait : std::uint8_t { Waiting, Answered, Gone };

    Attempt() : Call(Kind::Attempt) {}

    // Stage and wait stay apart: side by side the compiler reads both at once, which stalls after writing one.
    Stage stage = Stage::Over;
    bool touched = false; ///< An incident hit it, or a call below it.
    std::uint16_t incidents = 0;
    bool degraded = false;
    Ending timer = Ending::StillWaiting; ///< Which of the caller's timers rings at timerAt.
    bool counted = false;
    Wait wait = Wait::Gone;
    bool knocksLast = false; ///< A timeout set it off, so it knocks after the instant's other timeouts.
    bool adopted = false;    ///< It has no guard, and a bulkhead that came later counts it.
    bool watched = false;    ///< It is traced or sampled.
    Attempt* next = nullptr; ///< In the pool's queue, towards the newest.
    Attempt* previous = nullptr;
    Guard* guard = nullptr;
    ServiceState* service = nullptr;
    const ServicePlan* servicePlan = nullptr;
    Pool* pool = nullptr;
    const RouteStep* step = nullptr;
    Call* calls = nullptr;
    const Attempt* farAbove = nullptr; ///< Only a hint: in a chain, the attempt `lookUpBy` levels up.
    Key key = 0;
    Time stepAt = never;   ///< When its present stage ends by itself.
    Time timerAt = never;  ///< When the caller gives up.
    Time expiryAt = never; ///< When the callee gives up.
    Time deadline = never;
    Time sent = 0;
    Time arrived = 0;
    Time started = 0;
    Time left = 0;
    Time leakedAt = 0;
    Time trickleTime = 0;
    Time trickleGap = 0;
    OpenSpan* span = nullptr; ///< Only if it is traced.

    bool callerWaits() const { return wait == Wait::Waiting; }
    bool wasHitBy(IncidentKind incident) const { return (incidents & Span::bitOf(incident)) != 0; }
    bool holdsSlot() const { return stage >= Stage::Working && stage <= Stage::Leaked; }
    Outcome success() const { return degraded ? Outcome::Degraded : Outcome::Served; }
};

} // namespace lab::engine
