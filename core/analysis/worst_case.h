#pragma once

#include "core/analysis/healthy_day.h"
#include "core/analysis/longest_waits.h"

namespace lab {

/// For each service that the traffic reaches, how long a silent request stays there before it is cancelled, or never.
std::map<std::string, Time> cancelledAfter(const System& system, const std::string& traffic);
/// The deadline that a traffic's entry service receives, from the moment it is called.
Time deadlineSent(const System& system, const std::string& traffic);
/// When the client stops waiting for a silent service, and the setting that says so.
Address clientLimit(const System& system, const std::string& traffic);
/// The read or the total timeout, whichever is shorter.
Address limitOf(const System& system, const Link& link);

/// A service's own, or the one that it takes from its host.
Address workTimeoutOf(const System& system, const std::string& service);

/// A stretch of the entry service's worst case: its own work, or one call.
struct BudgetSegment {
    std::string name;
    std::optional<Link> link{};
    std::size_t lane = 0; ///< Above 0 for the further calls of a parallel step.
    Time start = 0;       ///< With no budget.
    Time wanted = 0;
    Time clippedStart = 0;
    Time allowed = 0;
    Time healthyP99 = 0;

    bool isClipped() const { return allowed < wanted; }
    bool isStarved() const { return isClipped() && allowed < healthyP99; }
};

/// A call's limit beside the nearest limit above it.
struct Nesting {
    Link link;
    std::size_t depth = 0;
    Address address;
    Time limit = never;
    Address outerAddress;
    Time outer = never;
    Time callerWork = 0; ///< The p99 of the caller's own healthy work.

    Time margin() const { return outer - limit; }
};

/// How long a traffic's entry service can take to answer it.
struct ChainBudget {
    std::string traffic;
    std::string service;
    Budget budget = Budget::Ignore;
    Time deadline = never;
    std::vector<BudgetSegment> segments{};
    Time course = 0;         ///< Own work plus read timeouts: the course's figure.
    Time clipped = 0;        ///< The same once the budget has cut it.
    Time withHandshakes = 0; ///< The same when every handshake also takes its longest.
    Time bound = 0;          ///< What no run exceeds: it adds queues, trickles and the client's own call.
    std::string whyUnbounded{};
    std::vector<Nesting> nestings{};
    Time workTimeout = never; ///< The entry service's. Every figure above stops at it.
    bool onlyCancels = false; ///< It has no budget, and cancelling does the work of one.
};

/// `healthy` supplies the p99s. Without it they are zero.
ChainBudget budgetOf(const System& system, const std::string& traffic, const HealthyDay* healthy);

} // namespace lab
