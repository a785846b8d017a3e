#pragma once

#include "core/analysis/worst_case.h"

#include <span>

namespace lab {

struct Finding {
    enum class Level : std::uint8_t { Problem, Note };

    Level level = Level::Problem;
    std::string where;
    std::string message;
    std::vector<Override> fix;
    std::string_view rule{};
    std::string_view why{};

    bool isProblem() const { return level == Level::Problem; }
    std::string_view levelName() const { return isProblem() ? "problem" : "note"; }
    /// "Set shipping read timeout to 300 ms".
    std::string fixText() const;
};

/// What the rules read: After as it ends up, and its two healthy days.
struct Evidence {
    Evidence(System after, HealthyDays& days, Supervisor* supervisor);

    System system;
    std::vector<Link> links; ///< Those that some traffic crosses.
    std::shared_ptr<const HealthyDay> healthy;
    std::shared_ptr<const HealthyDay> limited;
    std::vector<ChainBudget> chains;

    bool isService(const std::string& name) const { return system.services.contains(name); }
    /// Whether the service enforces a deadline, and every request that reaches it carries one.
    bool isUnderDeadline(const std::string& service) const;
    bool isEndedByDeadline(const Link& link) const;
    /// Twice the call's healthy p99.
    Time derivedTimeout(const Link& link) const { return twiceP99(healthy->replyP99(link)); }

private:
    std::map<std::string, bool> alwaysHasDeadline_;
    std::map<std::string, bool> alwaysCancelled_;
};

struct Rule {
    std::string_view key;
    void (*check)(const Evidence&, std::vector<Finding>&);
    std::string_view firesWhen;
    std::string_view why;
};

std::span<const Rule> rules();
/// Problems first.
std::vector<Finding> advise(const Evidence& evidence);

} // namespace lab
