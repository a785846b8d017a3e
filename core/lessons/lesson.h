#pragma once

#include "core/lessons/expression.h"
#include "core/scenario/scenario.h"

#include <functional>

namespace lab {

/// Met when all of its conditions hold.
struct Goal {
    std::string text;
    std::vector<Condition> conditions;
    std::size_t step = 0; ///< Whose world a rubric point is judged in.
};

struct Question {
    std::string id;
    std::string prompt;
    std::vector<std::string> choices; ///< Empty for a typed answer.
    bool isPrediction = false;        ///< The step's controls wait for it, and it is never marked wrong.
    bool isNumber = false;
    std::string worked; ///< A choice's text, a number as a `{term}`, or a model answer.
};

struct Step {
    std::string title;
    std::string text;
    std::string explanation;
    std::string look; ///< The chart or view to point at.
    std::string watch;
    std::string request; ///< "checkout" for its slowest, or "checkout@10s".
    std::vector<Address> controls;
    std::optional<std::vector<std::string>> incidents; ///< The ones that are on. All, when not given.
    std::vector<std::string> world;                    ///< Assignments for this step only.
    std::vector<Override> given;                       ///< Defences set on entering the step for the first time.
    std::vector<Address> shared;                       ///< Defences that Before borrows from the student.
    std::vector<std::vector<std::string>> drill;       ///< The incidents that a drill draws from.
    bool blind = false; ///< Shows only the caller's side until the questions are answered.
    std::vector<Question> questions;
    std::vector<Goal> goals;
    std::vector<std::string> hints;
    std::vector<Override> worked;

    bool isDrill() const { return !drill.empty(); }
};

struct Lesson {
    std::string name;
    std::string edition; ///< Tells apart files that share a name. Empty for a built-in lesson.
    std::string title;
    std::string about;
    ScenarioFile world; ///< With no After: that is the student's.
    std::vector<Step> steps;
    std::vector<Goal> mistakes; ///< The text is said whenever the conditions hold.
    std::vector<Goal> rubric;

    const Question* findQuestion(const std::string& id) const;
    /// Every defence that some step lets the student set, or sets for them.
    std::vector<Address> defences() const;
};

/// Gives the text of a built-in scenario, or throws.
using ScenarioLookup = std::function<std::string(const std::string& name)>;

Lesson readLesson(std::string_view text, const ScenarioLookup& builtIn);
/// The same for the same text, whatever its line endings.
std::string editionOf(std::string_view text);

/// Tells a lesson from a scenario, since both are TOML.
bool looksLikeLesson(std::string_view text);

} // namespace lab
