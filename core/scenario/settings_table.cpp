#include "core/scenario/settings.h"

#include <type_traits>

namespace lab {
namespace {

template <class Owner>
constexpr Section sectionOf = std::is_same_v<Owner, Traffic>      ? Section::Traffic
                              : std::is_same_v<Owner, Service>    ? Section::Service
                              : std::is_same_v<Owner, CallPolicy> ? Section::Call
                              : std::is_same_v<Owner, Incident>   ? Section::Incident
                                                                  : Section::Run;

template <class Owner, class SystemRef>
auto& ownerIn(SystemRef& system, const Address& address) {
    if constexpr (sectionOf<Owner> == Section::Traffic)
        return system.traffics.at(address.name);
    else if constexpr (sectionOf<Owner> == Section::Service)
        return system.services.at(address.name);
    else if constexpr (sectionOf<Owner> == Section::Incident)
        return system.incidents.at(address.name);
    else if constexpr (sectionOf<Owner> == Section::Run)
        return system;
    else if constexpr (std::is_const_v<SystemRef>)
        return system.policy({address.name, address.other});
    else
        return system.calls[{address.name, address.other}];
}

template <auto Member>
struct Access;

template <class Owner, class Type, Type Owner::* Member>
struct Access<Member> {
    using Stored = std::conditional_t<std::is_enum_v<Type>, std::int64_t, Type>;
    static constexpr Section section = sectionOf<Owner>;

    static Value get(const System& system, const Address& address) {
        return static_cast<Stored>(ownerIn<Owner>(system, address).*Member);
    }
    static void set(System& system, const Address& address, const Value& value) {
        ownerIn<Owner>(system, address).*Member = static_cast<Type>(std::get<Stored>(value));
    }
};

template <auto Member>
Setting::Field field() {
    return {Member, Access<Member>::section, Access<Member>::get, Access<Member>::set};
}

Setting::Field routeField() {
    return {&Traffic::routes, Section::Traffic,
            [](const System& system, const Address& at) -> Value { return system.route(at.name, at.other); },
            [](System& system, const Address& at, const Value& value) {
                system.traffics.at(at.name).routes[at.other] = std::get<Route>(value);
            }};
}

using Range = Setting::Range;

Range timeRange(Time min, Time sliderMin, Time sliderMax) {
    const auto real = [](Time time) { return static_cast<double>(time); };
    return {ValueType::Duration, real(min), real(longestDuration), real(sliderMin), real(sliderMax), false, "ms"};
}

Range orNone(Range range) {
    range.allowsNone = true;
    return range;
}

Range countRange(double min, double max, double sliderMax) {
    return {ValueType::Count, min, max, min, sliderMax};
}

Range numberRange(double min, double max, double sliderMin, double sliderMax, std::string_view unit = {}) {
    return {ValueType::Number, min, max, sliderMin, sliderMax, false, unit};
}

Range oneOf(std::vector<std::string> choices) {
    return {.type = ValueType::Choice, .choices = std::move(choices)};
}

std::vector<Setting> buildTable() {
    using enum Trait;
    constexpr SettingKind world = SettingKind::World;
    constexpr SettingKind defence = SettingKind::Defence;
    const Range timeout = orNone(timeRange(1, 10 * millisecond, minute));
    const Range longTime = timeRange(1, 100 * millisecond, 10 * minute);
    const Range instant = timeRange(0, 100 * millisecond, 10 * minute);
    const Range pause = timeRange(0, millisecond, 10 * second);
    const Range rate = orNone(numberRange(0, 1e9, 0.1, 2000, "/s"));
    const Range onOff{ValueType::Switch};
    const Range name{ValueType::Name};
    const Range route{ValueType::Calls};
    Range latency = timeRange(0, millisecond, 30 * second);
    latency.type = ValueType::Distribution;

    // clang-format off
    return {
        {"duration", field<&System::duration>(), timeRange(1, second, 10 * minute), world, "duration",
         "Arrivals stop here. Requests in flight are followed to their end.", {Required, FixedForRun, RedrawsRun}},
        {"seed", field<&System::seed>(), countRange(0, 9e15, 100), world, "seed",
         "Picks the luck. Both worlds meet the same requests with the same luck.", {FixedForRun, RedrawsRun}},

        {"to", field<&Traffic::to>(), name, world, "entry service", "The service where these requests enter.", {Required}},
        {"every", field<&Traffic::every>(), orNone(timeRange(1, millisecond, 10 * second)), world, "arrives every",
         "Evenly spaced arrivals, this far apart.", {Pace}},
        {"rate", field<&Traffic::rate>(), rate, world, "arrival rate", "Random (Poisson) arrivals per second.", {Pace}},
        {"users", field<&Traffic::users>(), orNone(countRange(0, 1e6, 1000)), world, "users",
         "A closed loop: each user waits for the answer, thinks, and asks again.", {Pace}},
        {"think", field<&Traffic::think>(), orNone(latency), world, "think time",
         "How long a user pauses between an answer and the next request."},
        {"start", field<&Traffic::start>(), instant, world, "start", "When arrivals begin.", {OnTheClock}},
        {"until", field<&Traffic::until>(), orNone(instant), world, "end", "When arrivals stop, if before the run does.", {OnTheClock}},
        {"batch", field<&Traffic::batch>(), countRange(1, 1e6, 500), world, "batch size", "Requests in each arrival.", {RedrawsRun}},
        {"ramp_to", field<&Traffic::rampTo>(), rate, world, "ramp to", "The rate that arrivals climb to by their end."},
        {"deadline", field<&Traffic::deadline>(), timeout, defence, "deadline",
         "The client stops waiting this long after arrival, retries included.", {CutsWork, TimesReply, OwnersChoice},
         "{0} waits at most"},
        {"route", routeField(), route, defence, "route", "Replaces one service's calls for this traffic.", {Required, Capacity, OwnersChoice}},
        {"target.success", field<&Traffic::targetSuccess>(), orNone(numberRange(0, 100, 90, 100, "%")), world, "target success",
         "The percentage that must succeed on a healthy day. Advice and Protect hold it to that.", {FixedForRun, ChangesNoRun}},
        {"target.p99", field<&Traffic::targetP99>(), timeout, world, "target p99",
         "The longest p99 that it may have on a healthy day.", {FixedForRun, ChangesNoRun}},

        {"latency", field<&Service::latency>(), latency, world, "healthy latency",
         "The service's own work, done before its calls.", {OfPart}},
        {"connect", field<&Service::connect>(), latency, world, "handshake", "How long it takes to connect to it."},
        {"writes", field<&Service::writes>(), onOff, world, "writes", "Success commits a side effect, such as a charge.", {OfPart}},
        {"contention", field<&Service::contention>(), numberRange(0, 1000, 0.001, 1), world, "contention",
         "Own work grows by this share for each other request running or queued there."},
        {"error_rate", field<&Service::errorRate>(), numberRange(0, 1, 0.001, 1), world, "error rate",
         "The share of requests that fail after their own work, on a healthy day too.", {OfPart}},
        {"part_of", field<&Service::partOf>(), orNone(name), world, "part of",
         "Makes it one operation of another service, whose threads, queue and connections it uses.", {OfPart, FixedForRun}},
        {"threads", field<&Service::threads>(), orNone(countRange(1, 1e6, 256)), defence, "threads",
         "The pool's size. A request holds a thread through its own work and all its calls.", {Capacity, OwnersChoice}},
        {"queue", field<&Service::queue>(), orNone(countRange(0, 1e9, 1000)), defence, "queue",
         "Places to wait for a thread. With these full too, a request is rejected at once.", {Capacity}},
        {"queue_order", field<&Service::queueOrder>(), oneOf({"fifo", "lifo"}), defence, "queue order",
         "Whether the oldest (fifo) or the newest (lifo) waiting request gets the next thread."},
        {"queue_timeout", field<&Service::queueTimeout>(), timeout, defence, "queue timeout",
         "The longest wait for a thread."},
        {"work_timeout", field<&Service::workTimeout>(), timeout, defence, "work timeout",
         "The service ends a request this long after it got its thread: a statement timeout.", {OfPart, CutsWork, TimesReply},
         "{0} stops its own work after"},
        {"cancels", field<&Service::cancels>(), onOff, defence, "cancels",
         "When a caller stops waiting, its request ends at once and commits nothing more.", {OwnersChoice}},
        {"keepalive", field<&Service::keepalive>(), orNone(longTime), defence, "keepalive",
         "The service closes a kept connection that has been idle this long.", {OwnersChoice}, "{0} closes idle connections after"},
        {"idle_timeout", field<&Service::leakTimeout>(), orNone(longTime), defence, "leak timeout",
         "A leaked slot is taken back after this long, as by DBCP's removeAbandonedTimeout. Most pools never do."},
        {"calls", field<&Service::calls>(), route, defence, "calls",
         "Made in order after its own work. An inner list runs in parallel.", {Capacity, OfPart, OwnersChoice}},
        {"budget", field<&Service::budget>(), oneOf({"ignore", "clip_read", "enforce"}), defence, "time budget",
         "What it does with a deadline: nothing, cut each read timeout to the time left, or stop all work at it.", {CutsWork}},
        {"reserve", field<&Service::reserve>(), pause, defence, "reserve",
         "The part of a deadline that it keeps back from its calls.", {CutsWork}},
        {"rate_limit", field<&Service::rateLimit>(), orNone(numberRange(0.001, 1e9, 1, 2000, "/s")), defence, "rate limit",
         "Requests admitted per second, with a burst of one second's worth. The rest are rejected.", {OwnersChoice}},
        {"replicas", field<&Service::replicas>(), countRange(1, 1000, 16), defence, "replicas",
         "Copies of the service, each with its own pool.", {Capacity, OwnersChoice}},
        {"balance", field<&Service::balance>(), oneOf({"round_robin", "random", "least_busy"}), defence, "balancing",
         "How an attempt picks a replica."},

        {"read_timeout", field<&CallPolicy::readTimeout>(), timeout, defence, "read timeout",
         "The longest silence once connected. Every byte restarts it.", {CutsWork, TimesReply},
         "Give up on {1} after"},
        {"connect_timeout", field<&CallPolicy::connectTimeout>(), timeout, defence, "connect timeout",
         "The longest handshake.", {CutsWork},
         "Try to reach {1} for"},
        {"total_timeout", field<&CallPolicy::totalTimeout>(), timeout, defence, "total timeout",
         "The longest attempt, handshake included.", {CutsWork, TimesReply},
         "End a call to {1} after"},
        {"connections", field<&CallPolicy::connections>(), orNone(countRange(1, 1e6, 256)), defence, "connections",
         "A pool of kept connections, which need no handshake. With none, each attempt opens its own.", {BetweenHosts, Capacity, OwnersChoice},
         "Connections kept to {1}"},
        {"acquire_timeout", field<&CallPolicy::acquireTimeout>(), timeout, defence, "acquire timeout",
         "The longest wait for a connection from the pool. The read timeout does not cover that wait.", {BetweenHosts, CutsWork},
         "Wait for a connection to {1} for"},
        {"connection_idle", field<&CallPolicy::connectionIdle>(), orNone(longTime), defence, "idle timeout",
         "The caller closes a connection that has lain unused in its pool this long.", {BetweenHosts},
         "{0} closes idle connections after"},
        {"share", field<&CallPolicy::share>(), numberRange(0, 1, 0.001, 1), world, "share that calls",
         "The share of the caller's requests that make this call. The rest skip it."},
        {"optional", field<&CallPolicy::isOptional>(), onOff, world, "optional",
         "The request is still useful without this answer, so Advice and Protect may give it a fallback.", {FixedForRun, ChangesNoRun}},
        {"deferred", field<&CallPolicy::deferred>(), onOff, defence, "deferred",
         "Sent off the request's path: it holds no thread, has no deadline and cannot fail the request.", {OwnersChoice}},
        {"retries", field<&CallPolicy::retries>(), countRange(0, 1000, 10), defence, "retries",
         "Extra attempts after a timeout, rejection or failure.", {AfterTrouble}},
        {"backoff", field<&CallPolicy::backoff>(), pause, defence, "backoff",
         "The wait before the first retry. It doubles for each one after.", {AfterTrouble}},
        {"backoff_cap", field<&CallPolicy::backoffCap>(), timeout, defence, "backoff cap", "The longest wait before a retry.", {AfterTrouble}},
        {"jitter", field<&CallPolicy::jitter>(), oneOf({"none", "full", "equal", "decorrelated"}), defence, "jitter",
         "Spreads the waits at random, so that callers do not retry in step.", {AfterTrouble}},
        {"retry_budget.tokens", field<&CallPolicy::retryTokens>(), orNone(countRange(0, 1e9, 500)), defence, "retry budget",
         "A retry needs and costs one token. The bucket starts full.", {AfterTrouble}},
        {"retry_budget.refill", field<&CallPolicy::retryRefill>(), numberRange(0, 1000, 0.01, 1), defence, "retry budget refill",
         "Tokens that each success puts back.", {AfterTrouble}},
        {"breaker.window", field<&CallPolicy::breakerWindow>(), orNone(countRange(1, 1e5, 100)), defence, "breaker window",
         "The breaker judges this many of the latest results.", {AfterTrouble}},
        {"breaker.threshold", field<&CallPolicy::breakerThreshold>(), numberRange(0.001, 1, 0.05, 1), defence,
         "breaker threshold", "The failed share of the window that opens the breaker.", {AfterTrouble}},
        {"breaker.open_for", field<&CallPolicy::breakerOpenFor>(), longTime, defence, "breaker open time",
         "How long an open breaker refuses every call.", {AfterTrouble}},
        {"breaker.probes", field<&CallPolicy::breakerProbes>(), countRange(1, 1e5, 20), defence, "breaker probes",
         "Attempts let through after that, to see whether the callee is back.", {AfterTrouble}},
        {"breaker.per_replica", field<&CallPolicy::breakerPerReplica>(), onOff, defence, "breaker per replica",
         "Each replica of the callee has its own breaker, which takes only that one out of rotation.", {AfterTrouble}},
        {"bulkhead", field<&CallPolicy::bulkhead>(), orNone(countRange(1, 1e6, 64)), defence, "bulkhead",
         "The most attempts in flight on this call. The rest are refused."},
        {"hedge_after", field<&CallPolicy::hedgeAfter>(), timeout, defence, "hedge after",
         "Sends a second copy if there is no answer by then. The first success wins.", {TimesReply, AfterTrouble, OwnersChoice}},
        {"fallback_to", field<&CallPolicy::fallbackTo>(), orNone(name), defence, "fallback service",
         "When the call has finally failed, the caller calls this service instead. Its answer is degraded.", {OwnersChoice}},
        {"fallback", field<&CallPolicy::fallback>(), orNone(latency), defence, "fallback",
         "When the call has finally failed, the request spends this long and goes on, degraded.", {AfterTrouble}},
        {"idempotency_key", field<&CallPolicy::idempotencyKey>(), onOff, defence, "idempotency key",
         "The callee commits at most once for each user request.", {AfterTrouble}},
        {"reconcile_after", field<&CallPolicy::reconcileAfter>(), orNone(longTime), defence, "reconcile after",
         "A call that finally timed out is left pending, and its true outcome is looked up after this long.", {AfterTrouble}},
        {"cache.keys", field<&CallPolicy::cacheKeys>(), orNone(countRange(1, 1e6, 10000)), defence, "cache keys",
         "Caches answers. Each request asks for one of this many keys.", {OwnersChoice}},
        {"cache.ttl", field<&CallPolicy::cacheTtl>(), orNone(longTime), defence, "cache lifetime",
         "How long an entry stays fresh and answers at once."},
        {"cache.serve_stale", field<&CallPolicy::cacheServeStale>(), onOff, defence, "serve stale",
         "An expired entry stands in for a failure, degraded.", {AfterTrouble}},
        {"cache.errors_for", field<&CallPolicy::cacheErrorsFor>(), orNone(longTime), defence, "cache errors for",
         "How long a failure is remembered and repeated without calling.", {AfterTrouble}},
        {"cache.coalesce", field<&CallPolicy::cacheCoalesce>(), onOff, defence, "coalesce misses",
         "A miss on a key that is already being fetched waits for that fetch, and shares its outcome."},

        {"kind", field<&Incident::kind>(),
         oneOf({"slow", "hang", "unreachable", "refused", "errors", "trickle", "lost_reply", "leak", "surge", "flush"}),
         world, "kind", "What goes wrong.", {Required}},
        {"service", field<&Incident::service>(), name, world, "service", "The service that it strikes.", {Required}},
        {"traffic", field<&Incident::traffic>(), name, world, "traffic", "The traffic that a surge multiplies.", {Required}},
        {"latency", field<&Incident::latency>(), orNone(latency), world, "latency in the incident",
         "How long slow work takes, or a trickled reply takes to send.", {Severity}},
        {"factor", field<&Incident::factor>(), orNone(numberRange(0.001, 1e6, 1, 100)), world, "factor",
         "Multiplies slow work, or a surging traffic's rate.", {Severity}},
        {"gap", field<&Incident::gap>(), timeout, world, "gap between bytes", "The silence between a trickle's bytes."},
        {"from", field<&Incident::from>(), instant, world, "start", "When it begins.", {FixedForRun, OnTheClock}},
        {"until", field<&Incident::until>(), orNone(instant), world, "end", "When it ends.", {FixedForRun, OnTheClock}},
        {"share", field<&Incident::share>(), numberRange(0, 1, 0.001, 1), world, "share hit",
         "The share of requests that it hits."},
        {"replica", field<&Incident::replica>(), orNone(countRange(1, 1000, 16)), world, "replica",
         "The one replica that it strikes, counted from 1. With none, all of them."},
    };
    // clang-format on
}

} // namespace

std::span<const Setting> settings() {
    static const std::vector<Setting> table = buildTable();
    return table;
}

} // namespace lab
