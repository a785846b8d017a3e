#pragma once

#include "core/advice/finding.h"
#include "core/analysis/trials.h"

namespace lab::advice {

inline constexpr Finding::Level problem = Finding::Level::Problem;
inline constexpr Finding::Level note = Finding::Level::Note;

using Remedies = std::vector<Remedy>;

/// Puts a trial's figures into words, and remembers each one that it has given.
class Quote {
public:
    Quote(const Graph& graph, const TrialRun& run) : graph_(&graph), run_(&run) {}

    const TrialRun& run() const { return *run_; }
    const std::vector<QuotedFigure>& figures() const { return figures_; }

    /// "When shipping hangs".
    std::string when() const;
    /// "37 % of browse is served".
    std::string served(std::size_t traffic);
    /// "orders has every thread busy 98 % of the time".
    std::string full(std::size_t service);
    /// The bare figure, by its key in the table of metrics.
    std::string ofTraffic(std::size_t traffic, std::string_view metric, const std::string& label);
    std::string ofService(const std::string& service, std::string_view metric, const std::string& label);
    std::string ofCall(const Link& link, std::string_view metric, const std::string& label);

private:
    std::string read(Subject subject, std::size_t index, const std::string& name, std::string_view metric,
                     const std::string& label);

    const Graph* graph_;
    const TrialRun* run_;
    std::vector<QuotedFigure> figures_;
};

/// With its unit, if it has one that a sentence needs.
std::string describeFigure(const Metric& metric, double figure);

/// What one rule sees at one place. A finding is one or more of these.
struct Symptom {
    Finding::Level level = problem;
    std::string where;
    std::string message;
    std::optional<Quote> quote{};
    std::function<Remedies()> remedies{};  ///< To try in turn, the gentlest first.
    std::string otherwise{};               ///< What the owner can do if none of them helps.
    std::function<bool()> hasOtherCause{}; ///< Then another finding tells it.

    bool isEcho() const { return hasOtherCause && hasOtherCause(); }
};

using Symptoms = std::vector<Symptom>;

} // namespace lab::advice
