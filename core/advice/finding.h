#pragma once

#include "core/analysis/metrics.h"
#include "core/analysis/trial.h"

namespace lab {

/// Settings of After that belong together.
using Remedy = std::vector<Override>;

/// A figure that a finding quotes. `run --trial` gives the same one.
struct QuotedFigure {
    Probe probe;
    std::string label; ///< "browse served".
    double figure = 0;
};

/// A remedy that has been tried.
struct Fix {
    Remedy settings;
    std::string text; ///< "Set shipping read timeout to 300 ms".
    std::string gain;
    std::string cost;
};

struct Finding {
    enum class Level : std::uint8_t { Problem, Note, Waived };

    Level level = Level::Problem;
    std::string_view rule{};
    std::string_view title{};
    std::string_view why{};
    std::vector<std::string> places{}; ///< The worst first. A call is "caller>callee".
    std::string message{};
    std::optional<Trial> trial{}; ///< None, if it speaks only of the settings.
    std::vector<QuotedFigure> figures{};
    std::optional<Fix> fix{};
    std::string whyNoFix{}; ///< Or why it is waived. With no fix either, none has been looked for yet.

    bool isProblem() const { return level == Level::Problem; }
    std::string_view levelName() const { return isProblem() ? "problem" : level == Level::Note ? "note" : "waived"; }
};

} // namespace lab
