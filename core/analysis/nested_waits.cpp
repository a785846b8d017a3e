#include "core/analysis/nested_waits.h"

#include <set>

namespace lab {
namespace {

class Nester {
public:
    Nester(const System& system, const ChainBudget& chain, const HealthyDay* healthy)
        : system_(system), chain_(chain), healthy_(healthy), cancelled_(cancelledAfter(system, chain.traffic)) {}

    void open(const std::string& service, std::size_t depth, Time arrives, Time callerLeaves) {
        if (!opened_.insert(service).second)
            return;
        if (const Time limit = system_.workTimeoutAt(service); limit != never) {
            waits.push_back({{service, service},
                             depth,
                             arrives,
                             limit,
                             1,
                             callerLeaves,
                             NestedWait::Kind::WorkTimeout,
                             cancelled_.at(service) != never});
            callerLeaves = std::min(callerLeaves, plus(arrives, limit));
        }
        const bool hasOwnSegment = depth == 0 && !chain_.segments.empty() && !chain_.segments[0].link;
        Time start =
            plus(arrives, hasOwnSegment ? chain_.segments[0].wanted : system_.services.at(service).latency.p99());
        for (const auto& step : system_.route(chain_.traffic, service)) {
            Time end = start;
            for (const std::string& callee : step)
                if (system_.policy({service, callee}).isAwaited())
                    end = std::max(end, addCall({service, callee}, depth, start, callerLeaves, NestedWait::Kind::Call));
            start = end;
        }
    }

    std::vector<NestedWait> waits;

private:
    /// Returns when it is over, fallback services and all.
    Time addCall(const Link& link, std::size_t depth, Time start, Time callerLeaves, NestedWait::Kind kind) {
        const CallPolicy& policy = system_.policy(link);
        const Time wait = policy.fallbackTo.empty() ? longestWait(system_, link, Threat::Silence)
                                                    : longestAttempts(system_, link, Threat::Silence);
        const Time acquire = longestAcquire(system_, link);
        waits.push_back({link, depth, start, wait, policy.retries + 1, callerLeaves, kind,
                         cancelled_.at(link.caller) != never, acquire});
        const Time arrives = acquire < policy.totalTimeout ? plus(start, acquire) : start;
        open(link.callee, depth + 1, arrives,
             std::min({callerLeaves, plus(start, policy.totalTimeout), plus(arrives, policy.readTimeout)}));
        const Time end = plus(start, wait != never ? wait : healthy_ ? healthy_->replyP99(link) : 0);
        return policy.fallbackTo.empty()
                   ? end
                   : addCall({link.caller, policy.fallbackTo}, depth, end, callerLeaves, NestedWait::Kind::Fallback);
    }

    const System& system_;
    const ChainBudget& chain_;
    const HealthyDay* healthy_;
    std::map<std::string, Time> cancelled_;
    std::set<std::string> opened_;
};

} // namespace

std::vector<NestedWait> nestedWaitsOf(const System& system, const ChainBudget& chain, const HealthyDay* healthy) {
    Nester nester(system, chain, healthy);
    nester.open(chain.service, 0, 0, chain.deadline);
    return std::move(nester.waits);
}

} // namespace lab
