#pragma once

#include "core/scenario/latency.h"

#include <map>

namespace lab {

/// "none", for a setting that is a real number.
inline constexpr double noNumber = std::numeric_limits<double>::infinity();

/// Linux sends a lost handshake again after 1, 3, 7, 15, 31 and 63 s, and gives up after this long.
inline constexpr Time systemTimeout = 127 * second;
/// On a connection that is already open, it goes on sending for this long.
inline constexpr Time keptSystemTimeout = 925 * second;

/// Steps in order; the callees of one step are called in parallel.
using Route = std::vector<std::vector<std::string>>;

enum class QueueOrder : std::uint8_t { Fifo, Lifo };
enum class Budget : std::uint8_t { Ignore, ClipRead, Enforce };
enum class Balance : std::uint8_t { RoundRobin, Random, LeastBusy };
enum class Jitter : std::uint8_t { None, Full, Equal, Decorrelated };
enum class IncidentKind : std::uint8_t {
    Slow,
    Hang,
    Unreachable,
    Refused,
    Errors,
    Trickle,
    LostReply,
    Leak,
    Surge,
    Flush
};

// The table in settings_table.cpp says what each field means.

struct Traffic {
    std::string to;
    Time every = never;
    double rate = noNumber;
    std::int64_t users = unlimited;
    Latency think = Latency::none();
    Time start = 0;
    Time until = never;
    std::int64_t batch = 1;
    double rampTo = noNumber;
    Time deadline = never;
    std::map<std::string, Route> routes;
    double targetSuccess = noNumber;
    Time targetP99 = never;

    /// Requests per second at the start. For a closed loop, the most that its users can send.
    double requestRate() const;
    /// The same, at whichever end of a ramp is higher.
    double peakRequestRate() const;
    bool operator==(const Traffic&) const = default;
};

struct Service {
    std::string partOf;
    Latency latency;
    Latency connect;
    double contention = 0;
    double errorRate = 0;
    std::int64_t threads = unlimited;
    std::int64_t queue = unlimited;
    Time queueTimeout = never;
    Time leakTimeout = never;
    Time workTimeout = never;
    Time keepalive = never;
    Route calls;
    Time reserve = 0;
    double rateLimit = noNumber;
    std::int64_t replicas = 1;
    bool writes = false;
    QueueOrder queueOrder = QueueOrder::Fifo;
    bool cancels = false;
    Budget budget = Budget::Ignore;
    Balance balance = Balance::RoundRobin;

    bool operator==(const Service&) const = default;
};

struct CallPolicy {
    Time connectTimeout = never;
    Time readTimeout = never;
    Time totalTimeout = never;
    double share = 1;
    std::int64_t connections = unlimited;
    Time acquireTimeout = never;
    Time connectionIdle = never;
    std::int64_t retries = 0;
    Time backoff = 0;
    Time backoffCap = never;
    std::int64_t retryTokens = unlimited;
    double retryRefill = 0.1;
    std::int64_t breakerWindow = unlimited;
    double breakerThreshold = 0.5;
    Time breakerOpenFor = 5 * second;
    std::int64_t breakerProbes = 1;
    std::int64_t bulkhead = unlimited;
    Time hedgeAfter = never;
    Latency fallback = Latency::none();
    std::string fallbackTo{};
    Time reconcileAfter = never;
    std::int64_t cacheKeys = unlimited;
    Time cacheTtl = minute;
    Time cacheErrorsFor = never;
    bool deferred = false;
    bool isOptional = false;
    Jitter jitter = Jitter::None;
    bool breakerPerReplica = false;
    bool idempotencyKey = false;
    bool cacheServeStale = false;
    bool cacheCoalesce = false;

    /// What ends an attempt when the callee goes silent.
    Time limit() const { return readTimeout < totalTimeout ? readTimeout : totalTimeout; }
    /// Some request makes this call and waits for it.
    bool isAwaited() const { return !deferred && share > 0; }
    bool hasBreaker() const { return breakerWindow != unlimited; }
    bool hasCache() const { return cacheKeys != unlimited; }
    bool operator==(const CallPolicy&) const = default;
};

struct Incident {
    std::string service;
    std::string traffic;
    IncidentKind kind = IncidentKind::Slow;
    Time from = 0;
    Time until = never;
    double share = 1;
    std::int64_t replica = unlimited;
    Latency latency = Latency::none();
    double factor = noNumber;
    Time gap = never;

    TimeRange window() const { return {from, until}; }
    bool operator==(const Incident&) const = default;
};

/// One edge of the call graph. The caller is a service or a traffic.
struct Link {
    std::string caller;
    std::string callee;

    std::string name() const { return caller + ">" + callee; }
    auto operator<=>(const Link&) const = default;
};

/// Every setting of one world at one moment.
struct System {
    Time duration = 0;
    std::int64_t seed = 1;
    std::map<std::string, Traffic> traffics{};
    std::map<std::string, Service> services{};
    std::map<Link, CallPolicy> calls{};
    std::map<std::string, Incident> incidents{};

    const CallPolicy& policy(const Link& link) const;
    const Route& route(const std::string& traffic, const std::string& service) const;

    /// The service whose threads this one uses: its host if it is a part, otherwise itself. A traffic is its own.
    const std::string& hostOf(const std::string& name) const;
    Link hostsOf(const Link& link) const { return {hostOf(link.caller), hostOf(link.callee)}; }
    const Service& host(const std::string& name) const { return services.at(hostOf(name)); }
    /// Whether an incident on `victim` hits requests to this service.
    bool isHitWith(const std::string& service, const std::string& victim) const {
        return service == victim || hostOf(service) == victim;
    }
    /// The services that are tried in turn when this call fails. If they loop, the last is a repeat.
    std::vector<std::string> fallbacksOf(const Link& link) const;
    /// Its own, or else its host's.
    Time workTimeoutAt(const std::string& name) const;
    /// The settings that are in force, with those that belong to the hosts filled in.
    Service withHost(const std::string& name) const;
    CallPolicy withHosts(const Link& link) const;

    bool operator==(const System&) const = default;
};

} // namespace lab
