#include "app/verbs.h"

#include "app/completion.h"
#include "core/scenario/text.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace lab::app {
namespace {

using Verb = std::function<Exit(const Arguments&)>;

/// Declares the command line. Parsing it fills `arguments` and picks `verb`.
class CommandLine {
public:
    CommandLine() : program_("Timeout Lab teaches timeouts. With no verb it opens the window.", "timeout-lab") {
        program_.set_version_flag("--version", "timeout-lab " LAB_VERSION);
        program_.require_subcommand(0, 1);
        program_.add_option("SCENARIO", arguments.scenario,
                            "A scenario or lesson to open: a file, or a built-in's name");
        program_.footer("Exit status: 0 done, 1 a problem found or a goal unmet, 2 bad input.");
        addVerb("list", "List the built-in scenarios and lessons", list, {"table", "csv", "json"});
        addRun();
        addTrials();
        addSweep();
        addLatency();
        addHandIn();
        addVerb("reference", "Print every setting, metric and advice rule", reference, {});
        addCompletion();
    }

    CLI::App& program() { return program_; }

    Arguments arguments;
    Verb verb = openWindow;

private:
    CLI::App& addVerb(const std::string& name, const std::string& help, const Verb& chosen,
                      const std::vector<std::string>& formats) {
        CLI::App& command = *program_.add_subcommand(name, help);
        command.callback([this, chosen] { verb = chosen; });
        command.add_option("-o,--output", arguments.output, "Write to this file instead of standard output")
            ->type_name("FILE");
        if (!formats.empty())
            command.add_option("--format", arguments.format, "The output's format")
                ->transform(CLI::IsMember(formats, CLI::ignore_case));
        return command;
    }

    void addScenario(CLI::App& command) {
        command.add_option("SCENARIO", arguments.scenario, "A file, or a built-in's name")->required();
        command.add_option("--set", arguments.assignments, "Change a defence in After, or a world setting in both")
            ->type_name("PATH=VALUE")
            ->allow_extra_args(false);
        command.add_option("--seed", arguments.seed, "Use another seed")->type_name("N");
    }

    void addTable(CLI::App& command) {
        addScenario(command);
        command.add_flag("--healthy", arguments.healthy, "Drop the incidents");
        command.add_option("--from", arguments.from, "Count only requests that arrive from this time")->type_name("T");
        command.add_option("--until", arguments.until, "Count only requests that arrive before this time")
            ->type_name("T");
        command.add_flag("--all", arguments.all, "Give every metric");
    }

    void addDecimal(CLI::App& command,
                    const std::string& help = "The decimal mark. With comma, CSV has semicolons between its cells") {
        command.add_option("--decimal", arguments.decimal, help)
            ->transform(CLI::IsMember({"comma", "point"}, CLI::ignore_case));
    }

    void addJobs(CLI::App& command) {
        command.add_option("--jobs", arguments.jobs, "Threads to use; all cores by default")->check(CLI::Range(1, 256));
    }

    void addRun() {
        CLI::App& command =
            addVerb("run", "Simulate both worlds and print the before/after table", run, {"table", "csv", "json"});
        addTable(command);
        command
            .add_option("--trial", arguments.trial,
                        "In place of the incidents: healthy, or one service with a fault, which is hang, slow, "
                        "near_timeout, errors, unreachable or stall")
            ->type_name("SERVICE:FAULT")
            ->excludes("--healthy");
        command.add_option("--only", arguments.only, "Simulate one world")
            ->transform(CLI::IsMember({"before", "after"}, CLI::ignore_case));
        command
            .add_option("--seeds", arguments.seeds,
                        "Add the paired change over this many seeds, with its 95 % interval")
            ->check(CLI::PositiveNumber)
            ->excludes("--only");
        command
            .add_flag("--summary", arguments.summary, "Give the short table in plain words, as the window exports it")
            ->excludes("--only", "--seeds", "--all");
        command.add_option("--traffic", arguments.traffic, "The traffic that the summary follows")
            ->type_name("NAME")
            ->needs("--summary");
        command.add_option("--pool", arguments.pool, "The service whose threads the summary follows")
            ->type_name("NAME")
            ->needs("--summary");
        addJobs(command);
        addDecimal(command);
    }

    void addTrials() {
        CLI::App& breaking =
            addVerb("break", "Try each service under each fault, in both worlds", breakIt, {"table", "csv", "json"});
        CLI::App& checking =
            addVerb("check", "Give advice on After, with fixes that have been tried", check, {"text", "json"});
        CLI::App& protecting =
            addVerb("protect", "Search for defences, and write the scenario with them in [after]", protect, {});
        for (CLI::App* command : {&breaking, &checking, &protecting}) {
            addScenario(*command);
            addJobs(*command);
        }
        addDecimal(breaking);
    }

    void addSweep() {
        CLI::App& command =
            addVerb("sweep", "Run After across a range of one or more settings", sweep, {"csv", "table", "json"});
        addTable(command);
        command.add_option("--vary", arguments.ranges, "A setting and its range")
            ->type_name("PATH=FROM..TO")
            ->required()
            ->allow_extra_args(false);
        command.add_option("--steps", arguments.steps, "Values in each range, both ends included")
            ->capture_default_str()
            ->check(CLI::PositiveNumber);
        command.add_flag("--log", arguments.logarithmic, "Space the values by ratio");
        command.add_option("--seeds", arguments.seeds, "Seeds to average over")->check(CLI::PositiveNumber);
        addJobs(command);
        addDecimal(command);
    }

    void addLatency() {
        CLI::App& command = addVerb("latency", "Read measured latencies from a file", latency, {"text", "json"});
        command
            .add_option("FILE", arguments.files, "A table, a list, HdrHistogram or wrk2 output, or a Prometheus scrape")
            ->required()
            ->expected(1);
        command.add_option("--unit", arguments.unit, "The numbers' unit: ns, us, ms, s or min")->type_name("U");
        command.add_option("--column", arguments.column, "The column or metric that holds the latency")->type_name("C");
        command.add_option("--label", arguments.label, "Use only the requests with this label")->type_name("L");
        addDecimal(command, "The decimal mark, where the file leaves it open");
    }

    void addHandIn() {
        const auto addLessons = [&](CLI::App& command) {
            command.add_option("--lesson", arguments.lessons, "The file of a lesson that is not built in")
                ->type_name("FILE")
                ->allow_extra_args(false);
        };
        CLI::App& reporting = addVerb("report", "Write the hand-in as .pdf, .html or .md", report, {});
        addTable(reporting);
        addLessons(reporting);
        reporting.get_option("--output")->required()->description("The file to write; its ending picks the format");
        CLI::App& coding = addVerb("code", "Write After's protected calls as Python", code, {});
        addScenario(coding);
        coding.add_option("--traffic", arguments.traffic,
                          "The traffic to write; by default the one with most to protect");
        CLI::App& grading =
            addVerb("grade", "Mark files saved from lessons, one row for each", grade, {"table", "csv", "json"});
        grading.add_option("FILE", arguments.files, "The students' saved files")->required();
        addLessons(grading);
        addJobs(grading);
        addDecimal(grading);
    }

    /// For the shell's completion, and left out of the help.
    void addCompletion() {
        CLI::App& command = *program_.add_subcommand("complete")->group("");
        command.add_option("WORD", typedWords_)->required();
        command.callback([this] {
            verb = [this](const Arguments& given) {
                deliver(given, joined(completionsOf(program_, typedWords_), "\n") + "\n");
                return Exit::Done;
            };
        });
    }

    CLI::App program_;
    std::vector<std::string> typedWords_;
};

Exit runCommandLine(int argc, char** argv) {
    CommandLine commandLine;
    try {
        commandLine.program().parse(argc, argv);
    } catch (const CLI::Success& request) {
        commandLine.program().exit(request);
        return Exit::Done;
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }
    requireSafeOutput(commandLine.arguments);
    return commandLine.verb(commandLine.arguments);
}

} // namespace
} // namespace lab::app

int main(int argc, char** argv) {
    try {
        return static_cast<int>(lab::app::runCommandLine(argc, argv));
    } catch (const std::bad_alloc&) {
        std::cerr << "timeout-lab: out of memory\n";
    } catch (const std::exception& error) {
        std::cerr << "timeout-lab: " << error.what() << '\n';
    }
    return static_cast<int>(lab::app::Exit::BadInput);
}
