#pragma once

#include "core/analysis/metrics.h"
#include "core/analysis/trials.h"

namespace lab {

/// Break it: every service under every fault, in both worlds.
struct Breakage {
    /// One metric of one trial, in Before and in After.
    struct Reading {
        enum class Role : std::uint8_t { NeedsIt, Bystander, LesserAnswer, SideEffect };

        Probe probe;
        Role role;
        std::array<double, 2> figures;
        std::array<double, 2> whenHealthy;
    };

    struct Cell {
        Trial trial;
        std::string when{};
        std::string whyNotRun{};
        std::vector<Reading> readings{}; ///< Each traffic's success rate, and any other figure that is not zero.

        std::set<std::pair<Reading::Role, Side>> lesserAnswers{}; ///< Where some traffic gets them for over a tenth.

        /// The success rate of the traffic in that role that fares worst in that world.
        std::optional<double> lowest(Reading::Role role, Side side) const;
        /// The most points that a bystander loses against the same trial with nothing broken, if that is over one.
        double contagion(Side side) const;
        bool hasSideEffect(Side side) const;
        /// "!" for a side effect, or else "~" for lesser answers.
        std::string_view markOf(Reading::Role role, Side side) const;
        /// There is no timeout for it to be just under.
        bool hasNoMeaning() const { return trial.kind == Trial::Kind::NearTimeout && whyNotRun.starts_with(noLimit); }
    };

    struct Row {
        std::string service;
        std::vector<Cell> cells; ///< One for each of everyFault.
    };

    std::vector<Row> rows; ///< Worst first, by what After's bystanders lose.
    std::vector<std::string> leftOut;
};

Breakage breakEverything(const Scenario& scenario, const Workers& workers);
/// Only 100 reads as 100: "99.9", "37".
std::string briefPercent(double percent);
/// A sentence, or nothing if every service was tried.
std::string describeLeftOut(const std::vector<std::string>& services);

} // namespace lab
