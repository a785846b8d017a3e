#include "core/analysis/metrics.h"

#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

using Figure = Metric::Figure;

Figure real(std::int64_t count) {
    return static_cast<double>(count);
}

Figure ratio(double part, std::int64_t whole) {
    return whole == 0 ? std::nullopt : Figure(part / static_cast<double>(whole));
}

Figure milliseconds(std::optional<Time> time) {
    return time ? Figure(inMilliseconds(*time)) : std::nullopt;
}

template <Outcome Kind>
Figure outcomes(const Run& run, std::size_t index) {
    return real(run.traffics[index].count(Kind));
}

template <const Share& Rank>
Figure userLatency(const Run& run, std::size_t index) {
    return milliseconds(run.traffics[index].latencies.percentile(Rank));
}

template <const Share& Rank>
Figure replyLatency(const Run& run, std::size_t index) {
    return milliseconds(run.services[index].replies.percentile(Rank));
}

template <std::int64_t ServiceTally::* Count>
Figure ofService(const Run& run, std::size_t index) {
    return real(run.services[index].*Count);
}

template <std::int64_t LinkTally::* Count>
Figure ofCall(const Run& run, std::size_t index) {
    return real(run.links[index].*Count);
}

template <auto... Kinds>
Figure counted(const Run& run, std::size_t index) {
    return real((run.links[index].count(Kinds) + ...));
}

Figure offered(const Run& run, std::size_t index) {
    return real(run.traffics[index].offered());
}

Figure successRate(const Run& run, std::size_t index) {
    return ratio(100 * static_cast<double>(run.traffics[index].successes()), run.traffics[index].offered());
}

Figure busyAverage(const Run& run, std::size_t index) {
    return ratio(run.services[index].busyTime, run.measuredTime);
}

Figure fullTime(const Run& run, std::size_t index) {
    return ratio(100 * run.services[index].fullTime, run.measuredTime);
}

Figure wasted(const Run& run, std::size_t index) {
    return run.services[index].wastedTime / 1e9;
}

Figure timeouts(const Run& run, std::size_t index) {
    return real(run.links[index].timeouts());
}

Figure amplification(const Run& run, std::size_t index) {
    return ratio(static_cast<double>(run.links[index].attempts), run.links[index].calls);
}

using enum Metric::Shown;
using enum Metric::Better;

// clang-format off
constexpr std::array metricTable = std::to_array<Metric>({
    {Subject::Traffic, "success_rate", "%", Always, Higher, successRate, "Served and degraded, as a share of offered."},
    {Subject::Traffic, "offered", "", Always, Neither, offered, "Requests that arrived. The six outcomes sum to it."},
    {Subject::Traffic, "served", "", Always, Higher, outcomes<Outcome::Served>, "Answered in full."},
    {Subject::Traffic, "degraded", "", Always, Neither, outcomes<Outcome::Degraded>, "Answered with a fallback, a stale entry or a pending write."},
    {Subject::Traffic, "rejected", "", Always, Lower, outcomes<Outcome::Rejected>, "Turned away by a full pool, a rate limit, a breaker or a bulkhead."},
    {Subject::Traffic, "timeout", "", Always, Lower, outcomes<Outcome::Timeout>, "Ended by a timer, here or further down."},
    {Subject::Traffic, "failed", "", Always, Lower, outcomes<Outcome::Failed>, "Ended by an error, a refused connection or a restart."},
    {Subject::Traffic, "stuck", "", Always, Lower, outcomes<Outcome::Stuck>, "Nothing will ever answer it."},
    {Subject::Traffic, "p50", "ms", Always, Lower, userLatency<p50>, "Median latency of successes, from arrival."},
    {Subject::Traffic, "p95", "ms", OnRequest, Lower, userLatency<p95>, "95th percentile of successes."},
    {Subject::Traffic, "p99", "ms", Always, Lower, userLatency<p99>, "99th percentile of successes."},
    {Subject::Traffic, "p999", "ms", OnRequest, Lower, userLatency<p999>, "99.9th percentile of successes."},
    {Subject::Traffic, "max", "ms", OnRequest, Lower, userLatency<p100>, "The slowest success."},

    {Subject::Service, "full_time", "%", ForPools, Lower, fullTime, "Share of the time with every thread busy, averaged over replicas."},
    {Subject::Service, "busy_avg", "threads", ForPools, Lower, busyAverage, "Busy threads, averaged over time."},
    {Subject::Service, "requests", "", OnRequest, Neither, ofService<&ServiceTally::requests>, "All that reached it, rejected ones too, but not refused connections."},
    {Subject::Service, "shed", "", OnRequest, Lower, ofService<&ServiceTally::rejected>, "Requests that its own pool or rate limit turned away."},
    {Subject::Service, "queue_timeouts", "", OnRequest, Lower, ofService<&ServiceTally::queueTimeouts>, "Requests that gave up waiting for a thread."},
    {Subject::Service, "queue_max", "", OnRequest, Lower, ofService<&ServiceTally::queueMax>, "The longest queue at any one replica."},
    {Subject::Service, "reply_p99", "ms", OnRequest, Lower, replyLatency<p99>, "99th percentile from arrival there, of all admitted requests, whatever the outcome."},
    {Subject::Service, "reply_max", "ms", OnRequest, Lower, replyLatency<p100>, "The slowest of those."},
    {Subject::Service, "wasted", "thread-s", OnRequest, Lower, wasted, "Thread time spent after the caller stopped waiting. Endless work counts up to the duration."},
    {Subject::Service, "cancelled", "", OnRequest, Neither, ofService<&ServiceTally::cancelled>, "Requests that it ended because their caller had stopped waiting."},
    {Subject::Service, "work_timeouts", "", OnRequest, Neither, ofService<&ServiceTally::workTimeouts>, "Requests that its work timeout ended."},
    {Subject::Service, "writes", "", OnRequest, Neither, ofService<&ServiceTally::writes>, "Side effects committed."},
    {Subject::Service, "duplicate_writes", "", WhenNotZero, Lower, ofService<&ServiceTally::duplicateWrites>, "Commits beyond the first for one user request: double charges."},
    {Subject::Service, "orphan_writes", "", WhenNotZero, Lower, ofService<&ServiceTally::orphanWrites>, "User requests that committed there and did not succeed."},

    {Subject::Call, "attempts", "", OnRequest, Neither, ofCall<&LinkTally::attempts>, "Attempts sent, or waiting for a connection. A refusal, or a call with no time left, is not one."},
    {Subject::Call, "refused", "", OnRequest, Neither, counted<CallEvent::BreakerRefusal, CallEvent::BulkheadRefusal>, "Refused by the breaker or the bulkhead."},
    {Subject::Call, "timeouts", "", OnRequest, Lower, timeouts, "Attempts ended by the call's timers or the caller's limit."},
    {Subject::Call, "never_started", "", OnRequest, Neither, counted<TrueState::NeverStarted>, "Timeouts while it was waiting for a connection, connecting or queued."},
    {Subject::Call, "still_running", "", OnRequest, Neither, counted<TrueState::StillRunning>, "Timeouts while the callee was working on it."},
    {Subject::Call, "completed", "", OnRequest, Neither, counted<TrueState::Completed>, "Timeouts after the callee had done it."},
    {Subject::Call, "false_timeouts", "", OnRequest, Lower, ofCall<&LinkTally::falseTimeouts>, "Timeouts of attempts that no incident had hit, there or further down."},
    {Subject::Call, "clipped", "", OnRequest, Neither, counted<Ending::ClippedRead, Ending::EnforcedLimit>, "Timeouts that the caller's budget caused, ahead of the call's own."},
    {Subject::Call, "no_time_left", "", OnRequest, Lower, counted<CallEvent::NoTimeLeft>, "Attempts not sent because the budget was spent."},
    {Subject::Call, "never_ended", "", OnRequest, Lower, ofCall<&LinkTally::neverEnded>, "Attempts that nothing will ever end, whenever in the run they were sent."},
    {Subject::Call, "connection_queue_max", "", OnRequest, Lower, ofCall<&LinkTally::mostAwaitingConnection>, "The longest line for a kept connection that it joined, over the whole run."},
    {Subject::Call, "deferred_failed", "", WhenNotZero, Lower, counted<CallEvent::DeferredFailed>, "Deferred calls that never succeeded."},
    {Subject::Call, "handshakes", "", OnRequest, Neither, ofCall<&LinkTally::handshakes>, "Connections that it began to open, even those that take no time."},
    {Subject::Call, "acquire_timeouts", "", OnRequest, Lower, counted<Ending::AcquireTimeout>, "Timeouts of the wait for a kept connection."},
    {Subject::Call, "closed_connections", "", WhenNotZero, Lower, ofCall<&LinkTally::foundClosed>, "Attempts that failed on a kept connection which the callee had just closed."},
    {Subject::Call, "retries", "", OnRequest, Neither, ofCall<&LinkTally::retries>, "Attempts that were retries."},
    {Subject::Call, "hedges", "", OnRequest, Neither, ofCall<&LinkTally::hedges>, "Attempts that were second copies."},
    {Subject::Call, "amplification", "", OnRequest, Lower, amplification, "Attempts for each call made."},
    {Subject::Call, "breaker_opens", "", OnRequest, Neither, ofCall<&LinkTally::breakerOpenings>, "Times that the breaker opened."},
    {Subject::Call, "fallbacks", "", OnRequest, Neither, counted<CallEvent::Fallback, CallEvent::FallbackService, CallEvent::StaleHit>, "Failures that a fallback, a fallback service or a stale entry stood in for."},
    {Subject::Call, "cache_hits", "", OnRequest, Neither, counted<CallEvent::CacheHit>, "Calls that a fresh entry answered."},
    {Subject::Call, "coalesced", "", OnRequest, Neither, counted<CallEvent::SharedFetch>, "Misses that waited for another request's fetch."},
    {Subject::Call, "pending", "", OnRequest, Neither, counted<CallEvent::Pending>, "Timeouts recorded as pending."},
    {Subject::Call, "found_done", "", OnRequest, Neither, counted<CallEvent::FoundDone>, "Pending calls that the look-up found had succeeded."},
});
// clang-format on

std::vector<std::string> subjectsOf(const Graph& graph, Subject subject) {
    if (subject != Subject::Call)
        return subject == Subject::Traffic ? graph.traffics : graph.services;
    std::vector<std::string> names;
    names.reserve(graph.links.size());
    for (const Link& link : graph.links)
        names.push_back(link.name());
    return names;
}

bool isEverSet(const Scenario& scenario, const Address& address) {
    const Value unset = defaultOf(*address.setting);
    const auto sets = [&](const Override& set) { return set.address == address && set.value != unset; };
    return valueAt(scenario.system, address) != unset || std::ranges::any_of(scenario.after, sets) ||
           std::ranges::any_of(scenario.changes,
                               [&](const Change& change) { return std::ranges::any_of(change.sets, sets); });
}

} // namespace

Figure Metric::rounded(Figure figure, int decimals) const {
    if (!figure)
        return figure;
    const double scale = std::pow(10.0, decimals);
    return isPercentage() ? roundedPercent(*figure, decimals) : std::round(*figure * scale) / scale;
}

std::span<const Metric> metrics() {
    return metricTable;
}

bool Metric::isSuccessRate() const {
    return read == successRate;
}

bool Metric::isSideEffect() const {
    return read == ofService<&ServiceTally::orphanWrites> || read == ofService<&ServiceTally::duplicateWrites> ||
           read == counted<CallEvent::DeferredFailed>;
}

bool Metric::isAboutThreads() const {
    return shown == ForPools || read == ofService<&ServiceTally::queueMax>;
}

Probe probeOf(const Graph& graph, const std::string& subject, std::string_view metric) {
    for (const Subject kind : {Subject::Traffic, Subject::Service, Subject::Call}) {
        const std::vector<std::string> names = subjectsOf(graph, kind);
        const auto name = std::ranges::find(names, subject);
        for (const Metric& row : metricTable)
            if (name != names.end() && row.subject == kind && row.key == metric) {
                if (row.isAboutThreads() && graph.hostOf(subject) != subject)
                    throw InputError(fmt::format("{} is a part of {}, and {} is its host's", subject,
                                                 graph.hostOf(subject), metric));
                return {&row, static_cast<std::size_t>(name - names.begin()), subject};
            }
    }
    throw InputError(fmt::format("there is no metric {} of \"{}\"", metric, subject));
}

std::vector<Probe> probesOf(const Scenario& scenario, const Graph& graph, bool all) {
    std::vector<Probe> probes;
    for (const Subject kind : {Subject::Traffic, Subject::Service, Subject::Call}) {
        const std::vector<std::string> names = subjectsOf(graph, kind);
        for (std::size_t index = 0; index < names.size(); ++index) {
            const bool pool = kind == Subject::Service && hasPool(scenario, names[index]);
            const bool writes =
                kind == Subject::Service && isEverSet(scenario, addressOf(&Service::writes, names[index]));
            for (const Metric& metric : metricTable)
                if (metric.subject == kind && (writes || !metric.isAboutWrites()) &&
                    !(metric.isAboutThreads() && graph.hostsOfParts.contains(names[index])) &&
                    (all || (metric.shown != OnRequest && (pool || metric.shown != ForPools))))
                    probes.push_back({&metric, index, names[index]});
        }
    }
    return probes;
}

RunOptions optionsFor(std::span<const Probe> probes, TimeRange range, Supervisor* supervisor) {
    const auto readsReplies = [](const Probe& probe) { return probe.metric->key.starts_with("reply_"); };
    return {.range = range, .replyTimes = std::ranges::any_of(probes, readsReplies), .supervisor = supervisor};
}

bool hasPool(const Scenario& scenario, const std::string& name) {
    return isEverSet(scenario, addressOf(&Service::threads, name));
}

} // namespace lab
