#pragma once

#include "core/export/sheet.h"
#include "core/lessons/lesson.h"

namespace lab {

struct Grades {
    Sheet sheet;
    bool allPassed = true;
};

/// Both may throw an InputError, and are called from several threads.
struct GradeSources {
    std::function<std::string(const std::string& file)> text;
    std::function<const Lesson&(const Coursework& work)> lesson;
};

/// One row for each file. A broken or tampered one says so in its row, and never stops the rest.
Grades grade(const std::vector<std::string>& files, const GradeSources& sources, const Workers& workers);

} // namespace lab
