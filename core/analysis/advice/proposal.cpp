#include "core/analysis/advice/proposal.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace lab {
namespace {

class Proposer {
public:
    Proposer(System system, const HealthyDay& healthy, Time margin)
        : system_(std::move(system)), healthy_(healthy), margin_(margin) {
        system_.incidents.clear();
        for (const auto& [traffic, settings] : system_.traffics)
            for (const std::string& service : servicesReached(system_, traffic))
                reachedBy_[service].push_back(traffic);
    }

    Proposal propose() {
        for (const auto& [traffic, settings] : system_.traffics)
            for (const std::string& entry : calleesOf(system_, traffic, traffic))
                worstCaseOf(entry);
        for (const auto& [traffic, settings] : system_.traffics) {
            const ChainBudget chain = budgetOf(system_, traffic, &healthy_);
            if (chain.course > chain.deadline)
                proposal_.misfits.push_back(fmt::format("No sound timeouts fit the {} deadline of {}: they add up to "
                                                        "{}, and tighter ones would cut healthy "
                                                        "calls. Run calls in parallel, defer one, raise the deadline, "
                                                        "or make the slowest dependency faster.",
                                                        traffic, describeDuration(chain.deadline),
                                                        describeDuration(chain.course)));
        }
        return std::move(proposal_);
    }

private:
    /// Sets the timeouts of everything below the service, and returns how long its calls can then take.
    Time worstCaseOf(const std::string& service) {
        if (const auto known = worstCases_.find(service); known != worstCases_.end())
            return known->second;
        Time worst = 0;
        for (const std::string& traffic : reachedBy_[service]) {
            for (const std::string& callee : calleesOf(system_, traffic, service))
                proposeFor({service, callee});
            worst = std::max(worst, timeOfRoute(system_, traffic, service, [&](const Link& link) {
                                 return longestWait(system_, link, Threat::Silence);
                             }));
        }
        return worstCases_[service] = worst;
    }

    void proposeFor(const Link& link) {
        if (!proposed_.insert(link).second)
            return;
        const Time below = worstCaseOf(link.callee);
        const Time healthyP99 = healthy_.replyP99(link);
        const Time ownWork = system_.services.at(link.callee).latency.p99();
        const Time enclosing = below == 0 ? 0 : tidyTimeout(plus(below, ownWork + margin_));
        const Time timeout = std::max(twiceP99(healthyP99), enclosing);
        const bool hasTotal = system_.policy(link).totalTimeout != never;
        const std::string reason =
            timeout == enclosing
                ? fmt::format("{} can wait {} for its own calls, works for {}, and gets {} of margin to report it.",
                              link.callee, describeDuration(below), describeDuration(ownWork),
                              describeDuration(margin_))
                : fmt::format("Twice its healthy p99 of {}, rounded up.", describeDuration(healthyP99));
        const Time connect = connectTimeoutFor(healthy_, link, timeout);
        add({addressOf(link, &CallPolicy::readTimeout), timeout}, reason);
        add({addressOf(link, &CallPolicy::connectTimeout), connect},
            "So that an unreachable host holds a thread no longer than a hung one.");
        if (longestAcquire(system_, link) == never)
            add({addressOf(system_.hostsOf(link), &CallPolicy::acquireTimeout), timeout},
                "A read timeout does not cover the wait for a connection, so that wait gets as long again.");
        if (hasTotal)
            add({addressOf(link, &CallPolicy::totalTimeout), tidyTimeout(timeout + connect)},
                "The handshake and the read together.");
    }

    void add(const Override& setting, const std::string& reason) {
        assign(system_, setting.address, setting.value);
        proposal_.settings.push_back(setting);
        proposal_.reasons.push_back(reason);
    }

    System system_;
    const HealthyDay& healthy_;
    Time margin_;
    Proposal proposal_;
    std::map<std::string, std::vector<std::string>> reachedBy_;
    std::map<std::string, Time> worstCases_;
    std::set<Link> proposed_;
};

} // namespace

Proposal proposeTimeouts(const System& system, const HealthyDay& healthy) {
    // The margin between layers is the only thing that gives way to a deadline.
    Proposal proposal;
    for (const Time margin : {500 * millisecond, 200 * millisecond, 50 * millisecond}) {
        proposal = Proposer(system, healthy, margin).propose();
        if (proposal.misfits.empty())
            break;
    }
    return proposal;
}

Time connectTimeoutFor(const HealthyDay& healthy, const Link& link, Time readTimeout) {
    const LinkTally* tally = healthy.find(link);
    const Time handshake = tally ? tally->samples.handshakes.percentile(p99).value_or(0) : 0;
    return std::max(twiceP99(handshake), std::min(second, readTimeout));
}

} // namespace lab
