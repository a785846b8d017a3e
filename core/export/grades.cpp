#include "core/export/grades.h"

#include "core/lessons/marking.h"
#include "core/lessons/staging.h"
#include "core/scenario/input_error.h"
#include "core/scenario/reader.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

struct Marked {
    std::string status = "ok";
    const Lesson* lesson = nullptr;
    std::string note;
    std::vector<Verdict> points;
    std::map<std::string, std::string> answers;
};

Marked mark(const std::string& file, const GradeSources& sources, HealthyDays& days, Supervisor* supervisor) {
    Marked marked;
    try {
        const ScenarioFile work = readScenario(sources.text(file));
        if (work.coursework.lesson.empty())
            throw InputError("it was not saved from a lesson");
        marked.answers = work.coursework.answers;
        marked.lesson = &sources.lesson(work.coursework);
        if (work.coursework.edition != marked.lesson->edition)
            marked.note = "it does not name this version of the lesson, and was marked by it";
        marked.points = markRubric(*marked.lesson, work, days, supervisor);
        if (const std::optional<std::string> changed = findTampering(*marked.lesson, work))
            marked.status =
                fmt::format("tampered: {} differs from the lesson; marked on the lesson's own world", *changed);
    } catch (const InputError& error) {
        marked.status = std::string("broken: ") + error.inFile("").what();
    }
    return marked;
}

std::vector<std::string> questionsIn(const std::vector<Marked>& all) {
    std::vector<std::string> questions;
    for (const Marked& marked : all)
        for (const Step& step : marked.lesson ? std::span(marked.lesson->steps) : std::span<const Step>())
            for (const Question& question : step.questions)
                if (std::ranges::count(questions, question.id) == 0)
                    questions.push_back(question.id);
    return questions;
}

} // namespace

Grades grade(const std::vector<std::string>& files, const GradeSources& sources, const Workers& workers) {
    HealthyDays days;
    std::vector<Marked> all(files.size());
    forEachInParallel(files.size(), workers,
                      [&](std::size_t index) { all[index] = mark(files[index], sources, days, workers.supervisor); });

    std::size_t mostPoints = 0;
    for (const Marked& marked : all)
        mostPoints = std::max(mostPoints, marked.points.size());
    const std::vector<std::string> questions = questionsIn(all);
    Grades grades{{{"file", "lesson", "status", "score", "out_of"}}};
    for (std::size_t point = 1; point <= mostPoints; ++point)
        grades.sheet.header.push_back(fmt::format("point_{}", point));
    for (std::string id : questions) {
        while (std::ranges::count(grades.sheet.header, id) > 0)
            id.insert(0, "answer_");
        grades.sheet.header.push_back(id);
    }
    const bool anyNote = std::ranges::any_of(all, [](const Marked& marked) { return !marked.note.empty(); });
    if (anyNote)
        grades.sheet.header.emplace_back("marking note");
    for (std::size_t index = 0; index < all.size(); ++index) {
        Marked& marked = all[index];
        const auto score = std::ranges::count_if(marked.points, &Verdict::met);
        const auto figure = [&](auto count) {
            return Cell::number(marked.points.empty() ? Metric::Figure() : static_cast<double>(count));
        };
        std::vector<Cell> row{files[index], marked.lesson ? marked.lesson->name : "", marked.status, figure(score),
                              figure(marked.points.size())};
        for (std::size_t point = 0; point < mostPoints; ++point)
            row.push_back(point < marked.points.size() ? figure(marked.points[point].met ? 1 : 0) : Cell());
        for (const std::string& id : questions)
            row.emplace_back(marked.answers[id]);
        if (anyNote)
            row.emplace_back(marked.note);
        grades.sheet.rows.push_back(std::move(row));
        grades.allPassed = grades.allPassed && marked.status == "ok" && score == std::ssize(marked.points);
    }
    return grades;
}

} // namespace lab
