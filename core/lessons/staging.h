#pragma once

#include "core/lessons/lesson.h"

/// A step's scenario is always built anew from the lesson's own world, plus the little that the student may set.
namespace lab {

/// The student's work on the world of this step. Going further than before also sets what the step gives.
ScenarioFile stage(const Lesson& lesson, std::size_t step, const ScenarioFile& work);
/// The same with nothing given, as marking needs.
ScenarioFile restage(const Lesson& lesson, std::size_t step, const ScenarioFile& work);
/// With the settings of the present step's worked answer. In a drill they come a few seconds into the incident.
ScenarioFile withWorkedAnswer(const Lesson& lesson, const ScenarioFile& work);
/// The same drill with another incident and none of the student's changes.
ScenarioFile withNewDrill(const Lesson& lesson, const ScenarioFile& work, std::int64_t seed);

std::size_t stepOf(const Lesson& lesson, const ScenarioFile& work);
/// The first thing in the file that the lesson had locked and that is not as it left it.
std::optional<std::string> findTampering(const Lesson& lesson, const ScenarioFile& work);

struct RequestPointer {
    std::string traffic;
    std::optional<Time> from; ///< The slowest request, when not given.
};
RequestPointer parseRequestPointer(const std::string& text);

} // namespace lab
