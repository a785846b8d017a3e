#include "core/analysis/advice/advice.h"

#include "core/analysis/advice/rules.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <set>

namespace lab {
namespace {

using namespace advice;

// clang-format off
constexpr std::array ruleTable = std::to_array<Rule>({
    {"missing_timeout", missingTimeout, "a service's call has no read or total timeout and no enforced deadline; a note if it is deferred",
     "If no answer comes, the call never ends. A request that waits for it keeps its thread, and others starve."},
    {"no_connect_timeout", noConnectTimeout, "nothing bounds the handshake of a call that a service waits for",
     "A read timeout starts only once connected. The system waits 127 s for a host that does not answer."},
    {"unbounded_wait", unboundedWait, "nothing bounds the wait for a thread, or for a kept connection",
     "The queue grows without end, and the threads go to requests whose callers left long ago."},
    {"inverted", inverted, "a call's limit is longer than the limit above it",
     "The outer caller leaves first, so the inner timeout guards work that nobody is waiting for."},
    {"uniform", uniform, "nested limits are equal, or dependencies whose p99s differ twofold share one value",
     "One value cannot suit two jobs: it is too tight for one, or too slack for the other."},
    {"thin_margin", thinMargin, "a nested limit leaves its caller less than its own healthy work needs; under 500 ms is a note",
     "When the inner call times out, its caller needs time to answer before it is abandoned too."},
    {"excessive", excessive, "a limit is 30 s or more, and over ten times the call's healthy p99",
     "The pool is full long before such a timeout fires, so it protects nothing."},
    {"below_p99", belowP99, "a timeout, or what the budget leaves of it, cuts more than 1 % of healthy calls",
     "It fails good requests every day, and turns a small slowdown into an outage."},
    {"budget_overrun", budgetOverrun, "the worst case does not fit the deadline; a note if only a handshake or a trickle does it",
     "Timeouts along a chain add up. The client leaves, or the last call gets less than it needs."},
    {"pool_pressure", poolPressure, "if one dependency hangs, arrival rate × hold time reaches a pool's threads; a note if only a handshake or a trickle does it",
     "A full pool turns one dependency's trouble into everybody's."},
    {"retry_without_key", retryWithoutKey, "a call is retried or hedged, and leads to a write with no idempotency key",
     "An attempt that timed out may have gone through, so the next one does it twice."},
    {"retry_amplification", retryAmplification, "retries at several layers multiply; a note for one layer with no budget or breaker",
     "Retries add load just when the dependency can least carry it, and can keep it down after the cause has gone."},
    {"retry_without_jitter", retryWithoutJitter, "a call is retried with no backoff or no jitter",
     "Callers that failed together come back together, and fail together again."},
    {"no_room_to_retry", noRoomToRetry, "the limit above leaves no time for a retry; a note if a healthy one fits and a full one does not",
     "A retry that cannot finish in time is load with no chance of helping."},
    {"breaker_without_timeout", breakerWithoutTimeout, "a call has a breaker and nothing that ends a hung attempt",
     "A breaker counts failures, and a call that hangs never fails."},
});
// clang-format on

} // namespace

std::string Finding::fixText() const {
    std::vector<std::string> parts;
    parts.reserve(fix.size());
    for (const auto& [address, value] : fix)
        parts.push_back(labelOf(address) + " to " + describeValue(*address.setting, value));
    return "Set " + listed(parts);
}

Evidence::Evidence(System after, HealthyDays& days, Supervisor* supervisor)
    : system(std::move(after)), healthy(days.unlimited(system, supervisor)), limited(days.limited(system, supervisor)) {
    std::set<Link> crossed;
    for (const auto& [name, traffic] : system.traffics) {
        chains.push_back(budgetOf(system, name, healthy.get()));
        std::map<std::string, bool> hasDeadline;
        for (const std::string& entry : calleesOf(system, name, name)) {
            crossed.insert({name, entry});
            hasDeadline[entry] = deadlineSent(system, name) != never;
        }
        for (const auto& [service, stay] : cancelledAfter(system, name))
            alwaysCancelled_.emplace(system.hostOf(service), true).first->second &= stay != never;
        for (const std::string& caller : servicesReached(system, name)) {
            const bool passes = hasDeadline.at(caller) && system.host(caller).budget != Budget::Ignore;
            alwaysHasDeadline_.emplace(system.hostOf(caller), true).first->second &= hasDeadline.at(caller);
            for (const std::string& callee : calleesOf(system, name, caller)) {
                const CallPolicy& policy = system.policy({caller, callee});
                hasDeadline.emplace(callee, true).first->second &=
                    policy.totalTimeout != never || (passes && !policy.deferred);
                if (policy.share > 0 || isOnlyAFallback(system, {caller, callee}))
                    crossed.insert({caller, callee});
            }
        }
    }
    links.assign(crossed.begin(), crossed.end());
}

bool Evidence::isUnderDeadline(const std::string& service) const {
    if (const auto cancelled = alwaysCancelled_.find(system.hostOf(service));
        cancelled != alwaysCancelled_.end() && cancelled->second)
        return true;
    const auto found = alwaysHasDeadline_.find(system.hostOf(service));
    return system.host(service).budget == Budget::Enforce && found != alwaysHasDeadline_.end() && found->second;
}

bool Evidence::isEndedByDeadline(const Link& link) const {
    if (system.policy(link).deferred)
        return false;
    return isService(link.caller) ? isUnderDeadline(link.caller) || system.workTimeoutAt(link.caller) != never
                                  : system.traffics.at(link.caller).deadline != never;
}

std::span<const Rule> rules() {
    return ruleTable;
}

std::vector<Finding> advise(const Evidence& evidence) {
    std::vector<Finding> all;
    for (const Rule& rule : ruleTable) {
        std::vector<Finding> found;
        rule.check(evidence, found);
        // Several traffics can cross one place, which is still one finding: its worst.
        std::ranges::stable_partition(found, &Finding::isProblem);
        std::set<std::string> places;
        for (Finding& finding : found)
            if (places.insert(finding.where).second) {
                finding.rule = rule.key;
                finding.why = rule.why;
                all.push_back(std::move(finding));
            }
    }
    std::ranges::stable_partition(all, &Finding::isProblem);
    return all;
}

} // namespace lab
