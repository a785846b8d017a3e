#include "app/verbs.h"
#include "core/export/grades.h"

namespace lab::app {

Exit grade(const Arguments& arguments) {
    Library library;
    for (const std::string& path : arguments.lessons)
        library.prefer(toQt(path));
    const GradeSources sources{
        [](const std::string& path) { return readTextFile(toQt(path)); },
        [&](const Coursework& work) -> const Lesson& { return library.lesson(work.lesson, work.edition); }};
    const Grades grades = withProgress(
        [&](Supervisor* supervisor) { return lab::grade(arguments.files, sources, {arguments.jobs, supervisor}); });
    deliver(arguments, formatted(grades.sheet, arguments, "table"));
    return grades.allPassed ? Exit::Done : Exit::ProblemFound;
}

} // namespace lab::app
