#include "app/verbs.h"

#include "core/scenario/edits.h"

#include <QFileInfo>
#include <cstdio>

namespace lab::app {

ScenarioFile loadScenario(const Arguments& arguments, Library& library) {
    ScenarioFile file = library.open(toQt(arguments.scenario)).file;
    for (const std::string& assignment : arguments.assignments)
        file = inOption("--set " + assignment, [&] { return withAssignment(file, assignment); });
    if (!arguments.seed.empty())
        file = inOption("--seed", [&] { return withAssignment(file, "seed=" + arguments.seed); });
    return file;
}

ScenarioFile loadScenario(const Arguments& arguments) {
    Library library;
    return loadScenario(arguments, library);
}

TableOptions tableOptions(const Arguments& arguments, const Scenario& scenario) {
    TableOptions options{{}, arguments.healthy, arguments.all};
    if (!arguments.trial.empty())
        options = inOption("--trial",
                           [&] { return withTrial(options, scenario, parseTrial(scenario.system, arguments.trial)); });
    const Time duration = scenarioFor(scenario, options).system.duration;
    if (!arguments.from.empty())
        options.range.from = inOption("--from", [&] { return parseDuration(arguments.from); });
    if (!arguments.until.empty())
        options.range.until = inOption("--until", [&] { return parseDuration(arguments.until); });
    if (options.range.from >= duration)
        throw InputError({.key = "--from"},
                         "arrivals stop at " + describeDuration(duration) + ", so the range is empty");
    if (options.range.until <= options.range.from)
        throw InputError({.key = "--until"}, "it must be later than --from");
    return options;
}

std::string formatOf(const Arguments& arguments, const std::string& usual) {
    if (!arguments.format.empty())
        return arguments.format;
    const QString ending = QFileInfo(toQt(arguments.output)).suffix().toLower();
    return ending == "csv" || ending == "json" ? ending.toStdString() : usual;
}

std::string formatted(const Sheet& sheet, const Arguments& arguments, const std::string& usualFormat) {
    const std::string format = formatOf(arguments, usualFormat);
    const DecimalMark mark = arguments.decimal == "comma" ? DecimalMark::Comma : DecimalMark::Point;
    return format == "csv" ? toCsv(sheet, mark) : format == "json" ? toJson(sheet) : toAlignedText(sheet, mark);
}

void deliver(const Arguments& arguments, std::string_view text) {
    if (arguments.output.empty() || arguments.output == "-") {
        if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
            throw InputError("cannot write to standard output");
        return;
    }
    writeFile(toQt(arguments.output), text);
}

void requireSafeOutput(const Arguments& arguments) {
    if (arguments.output.empty() || arguments.output == "-")
        return;
    const QFileInfo output(toQt(arguments.output));
    std::vector<std::string> inputs = arguments.files;
    inputs.insert(inputs.end(), arguments.lessons.begin(), arguments.lessons.end());
    inputs.push_back(arguments.scenario);
    for (const std::string& input : inputs)
        if (output.isFile() && output == QFileInfo(toQt(input)))
            throw InputError({.file = arguments.output}, "this is an input file, and the output would replace it");
    requireNoScenarioAt(output.filePath());
}

} // namespace lab::app
