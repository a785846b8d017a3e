#pragma once

#include "core/advice/evidence.h"
#include "core/lessons/lesson.h"

namespace lab {

/// Evaluates a lesson's terms on one staged scenario, running only what they ask for.
class Judge {
public:
    /// A condition on a run has to hold on this many seeds, so that luck cannot meet it.
    static constexpr std::size_t seeds = 5;

    Judge(const Lesson& judged, ScenarioFile staged, HealthyDays& days, Supervisor* supervisor = nullptr);

    bool holds(const std::vector<Condition>& conditions);
    /// A goal about the simulation also needs the timeouts to spare healthy calls.
    bool isMet(const Goal& goal);
    /// Says which call loses more than 1 % of its healthy attempts, if any does.
    std::optional<std::string> healthyCallsCut();
    /// With the figures of the seed on screen.
    std::string fill(const std::string& text);

    // What the terms read.
    enum class Day : std::uint8_t { Before, After, Healthy };
    const Run& run(Day day, std::size_t seed);
    advice::Evidence& evidence();
    const Lesson& lesson;
    const ScenarioFile work;
    const Graph graph;
    const System after;

    std::shared_ptr<const HealthyDay> healthyDay() { return days_.unlimited(after, supervisor_); }
    std::shared_ptr<const HealthyDay> limitedDay() { return days_.limited(after, supervisor_); }

    double valueOf(const Term& term, std::size_t seed);

private:
    HealthyDays& days_;
    Supervisor* supervisor_;
    std::map<std::pair<Day, std::size_t>, Run> runs_;
    std::unique_ptr<advice::Evidence> evidence_;
};

/// Throws unless the term is known and its arguments name things in the lesson's world.
void requireValidTerm(const Term& term, const Scenario& scenario, const Graph& graph,
                      const std::vector<std::string>& questionIds);

} // namespace lab
