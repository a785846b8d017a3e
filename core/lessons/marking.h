#pragma once

#include "core/lessons/judge.h"

namespace lab {

struct Verdict {
    std::string text;
    bool met = false;
    bool operator==(const Verdict&) const = default;
};

/// Everything that the lesson panel shows for the present step, with the student's own figures filled in.
struct Progress {
    std::size_t step = 0;
    std::string text;
    std::string explanation;
    std::vector<std::string> prompts;
    std::vector<std::string> workedAnswers;
    std::vector<std::string> hints;
    std::vector<Verdict> goals;
    std::vector<std::string> warnings; ///< The mistakes that the student is making now.
    std::vector<Verdict> rubric;       ///< Only on the last step.

    bool isDone() const;
};

Progress progressOf(const Lesson& lesson, const ScenarioFile& work, HealthyDays& days,
                    Supervisor* supervisor = nullptr);
/// Each point is judged on the lesson's own world, whatever the file says that the world is.
std::vector<Verdict> markRubric(const Lesson& lesson, const ScenarioFile& work, HealthyDays& days,
                                Supervisor* supervisor = nullptr);

} // namespace lab
