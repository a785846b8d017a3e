#include "core/lessons/marking.h"

#include "core/lessons/staging.h"

#include <algorithm>

namespace lab {

bool Progress::isDone() const {
    return std::ranges::all_of(goals, &Verdict::met);
}

Progress progressOf(const Lesson& lesson, const ScenarioFile& work, HealthyDays& days, Supervisor* supervisor) {
    Judge judge(lesson, work, days, supervisor);
    Progress progress;
    progress.step = stepOf(lesson, work);
    const Step& step = lesson.steps[progress.step];
    progress.text = judge.fill(step.text);
    progress.explanation = judge.fill(step.explanation);
    for (const Question& question : step.questions) {
        progress.prompts.push_back(judge.fill(question.prompt));
        progress.workedAnswers.push_back(judge.fill(question.worked));
        const auto given = work.coursework.answers.find(question.id);
        if (question.isPrediction && !question.worked.empty() && given != work.coursework.answers.end())
            progress.explanation.insert(0, given->second == question.worked
                                               ? "Your prediction was right.\n\n"
                                               : "You predicted “" + given->second + "”. The answer is “" +
                                                     question.worked + "”.\n\n");
    }
    for (const std::string& hint : step.hints)
        progress.hints.push_back(judge.fill(hint));
    for (const Goal& goal : step.goals)
        progress.goals.push_back({judge.fill(goal.text), judge.isMet(goal)});
    if (const std::optional<std::string> changed = findTampering(lesson, work))
        progress.warnings.push_back("This file differs from the lesson in " + *changed +
                                    ", so its figures are not the lesson's. Going to another step puts that right.");
    for (const Goal& mistake : lesson.mistakes)
        if (judge.holds(mistake.conditions))
            progress.warnings.push_back(judge.fill(mistake.text));
    if (const auto cut = step.controls.empty() ? std::nullopt : judge.healthyCallsCut())
        progress.warnings.push_back(*cut);
    if (progress.step + 1 == lesson.steps.size())
        progress.rubric = markRubric(lesson, work, days, supervisor);
    return progress;
}

std::vector<Verdict> markRubric(const Lesson& lesson, const ScenarioFile& work, HealthyDays& days,
                                Supervisor* supervisor) {
    std::map<std::size_t, Judge> judges;
    std::vector<Verdict> verdicts;
    for (const Goal& point : lesson.rubric) {
        if (!judges.contains(point.step))
            judges.try_emplace(point.step, lesson, restage(lesson, point.step, work), days, supervisor);
        Judge& judge = judges.at(point.step);
        verdicts.push_back({judge.fill(point.text), judge.isMet(point)});
    }
    return verdicts;
}

} // namespace lab
