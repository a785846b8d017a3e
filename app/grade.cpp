#include "app/verbs.h"
#include "core/export/grades.h"

namespace lab::app {

Exit grade(const Arguments& arguments) {
    Library library;
    for (const std::string& path : arguments.lessons)
        library.addLesson(toQt(path));
    const GradeSources sources{[](const std::string& path) { return readTextFile(toQt(path)); },
                               [&](const std::string& name) -> const Lesson& { return library.lesson(name); }};
    const Grades grades = lab::grade(arguments.files, sources, {arguments.jobs});
    deliver(arguments, formatted(grades.sheet, arguments, "table"));
    return grades.allPassed ? Exit::Done : Exit::ProblemFound;
}

} // namespace lab::app
