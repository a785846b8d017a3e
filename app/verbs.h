#pragma once

#include "app/progress_meter.h"
#include "core/analysis/comparison.h"
#include "core/export/sheet.h"
#include "ui/document/files.h"
#include "ui/document/library.h"
#include "ui/document/qt_text.h"

namespace lab::app {

/// The command line as typed. Each verb reads its own part.
struct Arguments {
    std::string scenario;
    std::vector<std::string> assignments;
    std::string seed;
    bool healthy = false;
    std::string trial;
    std::string from;
    std::string until;
    std::string only;
    bool all = false;
    bool summary = false;
    std::string pool;
    std::string format;
    std::string output;

    std::vector<std::string> ranges;
    int steps = 11;
    bool logarithmic = false;
    int seeds = 0;
    int jobs = 0;

    std::vector<std::string> files;
    std::vector<std::string> lessons;
    std::string unit;
    std::string column;
    std::string label;
    std::string decimal;
    std::string traffic;
};

enum class Exit : std::uint8_t { Done, ProblemFound, BadInput };

Exit openWindow(const Arguments& arguments);
Exit list(const Arguments& arguments);
Exit run(const Arguments& arguments);
Exit check(const Arguments& arguments);
Exit breakIt(const Arguments& arguments);
Exit protect(const Arguments& arguments);
Exit sweep(const Arguments& arguments);
Exit latency(const Arguments& arguments);
Exit report(const Arguments& arguments);
Exit code(const Arguments& arguments);
Exit grade(const Arguments& arguments);
Exit reference(const Arguments& arguments);

// What the verbs share.

/// The scenario with --set and --seed applied.
ScenarioFile loadScenario(const Arguments& arguments, Library& library);
ScenarioFile loadScenario(const Arguments& arguments);
TableOptions tableOptions(const Arguments& arguments, const Scenario& scenario);
/// --format, or else what the output file's ending says, or else `usual`.
std::string formatOf(const Arguments& arguments, const std::string& usual);
std::string formatted(const Sheet& sheet, const Arguments& arguments, const std::string& usualFormat);
/// Throws if -o would replace an input, or anybody's scenario.
void requireSafeOutput(const Arguments& arguments);
/// To -o, or to standard output.
void deliver(const Arguments& arguments, std::string_view text);

/// A command line for QApplication, which keeps pointers into it.
struct QtArguments {
    explicit QtArguments(std::vector<std::string> given)
        : words(std::move(given)), count(static_cast<int>(words.size())) {
        for (std::string& word : words)
            pointers.push_back(word.data());
        pointers.push_back(nullptr);
    }

    std::vector<std::string> words;
    int count;
    std::vector<char*> pointers;
};

/// Runs `work` with a supervisor whose progress is shown, and puts the scenario's name on any error.
template <class Work>
auto simulating(const Arguments& arguments, Work work) {
    return inFile(toQt(arguments.scenario), [&] { return withProgress(work); });
}

/// Runs `work`, and reports any error as one of this option.
template <class Work>
auto inOption(const std::string& option, Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        const std::string& key = error.place().key;
        throw InputError({.key = option}, key.empty() || option.find(key) != std::string::npos
                                              ? error.cause()
                                              : key + ": " + error.cause());
    }
}

} // namespace lab::app
