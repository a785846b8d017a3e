#include "core/analysis/nested_waits.h"

#include <functional>
#include <set>

namespace lab {

std::vector<NestedWait> nestedWaitsOf(const System& system, const ChainBudget& chain, const HealthyDay* healthy) {
    std::vector<NestedWait> waits;
    std::set<std::string> opened;
    const std::function<void(const std::string&, std::size_t, Time, Time)> open =
        [&](const std::string& service, std::size_t depth, Time arrives, Time callerLeaves) {
            if (!opened.insert(service).second)
                return;
            const bool hasOwnSegment = depth == 0 && !chain.segments.empty() && !chain.segments[0].link;
            Time start =
                plus(arrives, hasOwnSegment ? chain.segments[0].wanted : system.services.at(service).latency.p99());
            for (const auto& step : system.route(chain.traffic, service)) {
                Time slowest = 0;
                for (const std::string& callee : step) {
                    const Link link{service, callee};
                    const CallPolicy& policy = system.policy(link);
                    if (policy.deferred)
                        continue;
                    const Time wait = longestWait(system, link, Threat::Silence);
                    waits.push_back({link, depth, start, wait, policy.retries + 1, callerLeaves});
                    open(callee, depth + 1, start, std::min(callerLeaves, plus(start, policy.limit())));
                    slowest = std::max(slowest, wait != never ? wait : healthy ? healthy->replyP99(link) : 0);
                }
                start = plus(start, slowest);
            }
        };
    open(chain.service, 0, 0, chain.deadline);
    return waits;
}

} // namespace lab
