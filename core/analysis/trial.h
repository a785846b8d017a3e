#pragma once

#include "core/scenario/graph.h"

#include <array>

namespace lab {

/// The scenario under one set of conditions. Whatever the lab says will happen, it has seen in one of these.
struct Trial {
    enum class Kind : std::uint8_t {
        Healthy,    ///< No incident, After as it ends up, and long enough to see a loss of 0.1 %.
        NoIncident, ///< The scenario as it is written, less its incidents.
        Incident,   ///< The scenario as it is written.
        NoFault,    ///< As long as a trial with a fault, and with the same luck.
        Hang,
        Slow,
        NearTimeout,
        Errors,
        Unreachable,
        Stall ///< A hang that ends, after which the work that piled up is done.
    };

    Kind kind = Kind::Healthy;
    std::string service{};

    bool breaksService() const { return kind >= Kind::Hang; }
    /// As `run --trial` takes it: "shipping:hang".
    std::string name() const;
    auto operator<=>(const Trial&) const = default;
};

/// The columns of Break it.
inline constexpr std::array everyFault{Trial::Kind::Hang, Trial::Kind::Slow, Trial::Kind::NearTimeout,
                                       Trial::Kind::Errors, Trial::Kind::Unreachable};

/// How the refusal of a trial just under no timeout begins.
inline constexpr std::string_view noLimit = "After has no timeout or deadline";

/// "near_timeout".
std::string_view keyOf(Trial::Kind kind);
/// For a column: "10 × slower".
std::string_view headingOf(Trial::Kind kind);
Trial parseTrial(const System& system, std::string_view text);

/// A trial as a scenario of its own.
struct Staging {
    Scenario scenario;
    TimeRange range;  ///< The requests that count.
    std::string when; ///< To start a sentence with: "when shipping hangs".
};

/// How much a trial may cost. The defaults are those of every trial that is quoted.
struct TrialSize {
    double healthyRequests = 10'000; ///< Of the rarest traffic.
    double healthyAttempts = 1.5e6;
    double faultRequests = 200;
    double faultAttempts = 2e5;
    Time usualFault = 30 * second;
    Time shortestFault = 10 * second;
};

/// How long a scenario's trials last, and which services they break. It depends on no setting that a fix can change, so
/// one plan serves the scenario with any fix, and the two meet the same requests.
class TrialPlan {
public:
    explicit TrialPlan(const Scenario& scenario, const TrialSize& size = {});

    /// Throws an InputError for a trial that has no meaning, such as "just under its timeout" with no timeout.
    Staging stage(const Scenario& scenario, const Trial& trial) const;
    /// Whether an incident on this service can hit the traffic's requests.
    bool needs(std::size_t traffic, const std::string& service) const { return reach_[traffic].contains(service); }
    bool isBroken(const std::string& service) const { return std::ranges::count(services, service) > 0; }
    /// Calls per second when nothing fails, at the top of any ramp.
    double rateOf(const Link& link) const { return rates_.contains(link) ? rates_.at(link) : 0; }
    /// The attempts that it is expected to make.
    double costOf(Trial::Kind kind) const;

    Graph graph;
    std::vector<Link> links;           ///< Those that some traffic crosses, each after those that lead to its caller.
    std::vector<std::string> services; ///< Those to break, the most exposed first.
    std::vector<std::string> leftOut;  ///< The rest, past the limit on work.

private:
    void chooseLengths(const Scenario& scenario, const System& after, const TrialSize& size);
    void chooseServices(const System& after);
    void breakService(Staging& staging, const Trial& trial) const;

    std::vector<std::set<std::string>> reach_;
    std::map<Link, double> rates_;
    double attemptRate_ = 0;
    Time ownLength_ = 0;
    Time healthyLength_ = 0;
    Time faultStart_ = 0;
    Time faultEnd_ = 0;
};

} // namespace lab
