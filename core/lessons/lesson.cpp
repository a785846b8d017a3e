#include "core/lessons/lesson.h"

#include "core/engine/random.h"
#include "core/lessons/judge.h"
#include "core/lessons/staging.h"
#include "core/scenario/edits.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "core/scenario/toml_values.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

class LessonReader {
public:
    LessonReader(std::string_view text, const ScenarioLookup& builtIn) : root_(parseToml(text)), builtIn_(builtIn) {}

    Lesson read() {
        const Record top(root_, {},
                         {"format", "name", "title", "about", "scenario", "world", "step", "mistake", "rubric"});
        top.required("format", [](const toml::node& node) {
            if (readNumber(node) != formatVersion)
                throw InputError(fmt::format("this Timeout Lab reads lessons of format {}", formatVersion));
        });
        lesson_.name = top.required("name", [](const toml::node& node) {
            if (const std::string name = readText(node); keyText({name}) != name || name.size() > 100)
                throw InputError("a lesson's name is made of letters, digits, - and _");
            return readText(node);
        });
        lesson_.title = top.required("title", readText);
        lesson_.about = top.optional("about", readText);
        lesson_.world = withAfterReset(top.find("world") ? top.required("world", readInlineWorld)
                                                         : top.required("scenario", [&](const toml::node& name) {
                                                               return readScenario(builtIn_(readText(name)));
                                                           }));
        graph_ = Graph(lesson_.world.scenario);
        collectQuestionIds();
        lesson_.steps = top.each("step", [&](const toml::node& node) { return readStep(node); });
        if (lesson_.steps.empty() || lesson_.steps.size() > 100)
            refuse(root_, {"step"}, "a lesson has from 1 to 100 steps");
        lesson_.mistakes = top.each("mistake", [&](const toml::node& node) { return readGoal(node, "mistake"); });
        lesson_.rubric = top.each("rubric", [&](const toml::node& node) { return readGoal(node, "rubric"); });
        for (std::size_t index = 0; index < lesson_.steps.size(); ++index)
            readAt(readList(*top.find("step"))[index], {"step"}, [&] { stageOrRefuse(index); });
        return std::move(lesson_);
    }

private:
    const System& system() const { return lesson_.world.scenario.system; }

    static ScenarioFile readInlineWorld(const toml::node& node) {
        try {
            return readScenario(readText(node));
        } catch (const InputError& error) {
            throw InputError({.line = lineOf(node) + error.place().line, .key = error.place().key}, error.cause());
        }
    }

    void stageOrRefuse(std::size_t index) const {
        try {
            withWorkedAnswer(lesson_, stage(lesson_, index, lesson_.world));
        } catch (const InputError& error) {
            throw InputError(error.place().key + (error.place().key.empty() ? "" : ": ") + error.cause());
        }
    }

    /// A condition may mention a question from a later step.
    void collectQuestionIds() {
        if (const toml::array* steps = root_["step"].as_array())
            for (const toml::node& step : *steps)
                if (const toml::array* questions = toml::node_view(step)["question"].as_array())
                    for (const toml::node& question : *questions)
                        questionIds_.push_back(toml::node_view(question)["id"].value_or(std::string()));
    }

    void check(const Term& term) const { requireValidTerm(term, lesson_.world.scenario, graph_, questionIds_); }

    std::string readProse(const toml::node& node) const {
        std::string text(trimmed(readText(node)));
        fillTerms(text, [&](const Term& term) {
            check(term);
            return "";
        });
        return text;
    }

    Override readAssignment(const toml::node& node) const {
        const auto [path, value] = splitAssignment(readText(node));
        const Address address = parseAddress(system(), path);
        return {address, parseValue(*address.setting, value)};
    }

    Goal readGoal(const toml::node& node, const std::string& kind) const {
        const Record record(node, {kind}, {"text", "when", "step"});
        Goal goal{record.required("text", [&](const toml::node& text) { return readProse(text); }),
                  record.each("when", [&](const toml::node& text) {
                      const Condition condition = parseCondition(readText(text));
                      check(condition.left);
                      if (!condition.right.isWord || condition.left.name != "set")
                          check(condition.right);
                      else
                          parseValue(*parseAddress(system(), condition.left.arguments[0]).setting,
                                     condition.right.name);
                      return condition;
                  })};
        if (goal.conditions.empty())
            refuse(node, {kind, "when"}, "it needs at least one condition");
        const auto steps = static_cast<double>(lesson_.steps.size());
        const double step = record.optional("step", readNumber, steps);
        if (kind == "rubric" && (step < 1 || step > steps))
            refuse(node, {kind, "step"}, "there is no such step");
        goal.step = kind == "rubric" ? static_cast<std::size_t>(step) - 1 : 0;
        return goal;
    }

    Question readQuestion(const toml::node& node) const {
        const Record record(node, {"step", "question"}, {"id", "prompt", "choices", "prediction", "number", "worked"});
        const auto prose = [&](const toml::node& text) { return readProse(text); };
        Question question{record.required("id", readText),       record.required("prompt", prose),
                          record.each("choices", readText),      record.optional("prediction", readSwitch),
                          record.optional("number", readSwitch), record.optional("worked", prose)};
        if (std::ranges::count(questionIds_, question.id) > 1)
            refuse(node, {"step", "question", "id"}, "two questions have this id");
        if (!question.choices.empty() && !question.worked.empty() &&
            std::ranges::count(question.choices, question.worked) == 0)
            refuse(node, {"step", "question", "worked"}, "it must be one of the choices");
        return question;
    }

    template <class Map>
    static std::string knownName(const Map& known, const std::string& name) {
        if (!known.contains(name))
            throw InputError(fmt::format("the lesson's world has no \"{}\"{}", name, suggestion(name, namesIn(known))));
        return name;
    }

    Step readStep(const toml::node& node) const {
        const Record record(node, {"step"},
                            {"title", "text", "explain", "look", "watch", "request", "controls", "incidents", "world",
                             "give", "share", "drill", "blind", "question", "goal", "hints", "worked"});
        const auto prose = [&](const toml::node& text) { return readProse(text); };
        const auto address = [&](const toml::node& path) { return parseAddress(system(), readText(path)); };
        const auto assignment = [&](const toml::node& text) { return readAssignment(text); };
        Step step;
        step.title = record.required("title", readText);
        step.text = record.required("text", prose);
        step.explanation = record.optional("explain", prose);
        step.look = record.optional("look", [](const toml::node& name) {
            const std::vector<std::string> views{"slots",   "occupancy", "latency", "outcomes", "table", "tails", "map",
                                                 "request", "budget",    "advice",  "measure",  "tune",  "break"};
            if (std::ranges::count(views, readText(name)) == 0)
                throw InputError("it is one of " + listed(views, "or"));
            return readText(name);
        });
        step.watch = record.optional(
            "watch", [&](const toml::node& name) { return knownName(system().traffics, readText(name)); });
        step.request = record.optional("request", [&](const toml::node& text) {
            knownName(system().traffics, parseRequestPointer(readText(text)).traffic);
            return readText(text);
        });
        step.controls = record.each("controls", address);
        if (record.find("incidents"))
            step.incidents = record.each(
                "incidents", [&](const toml::node& name) { return knownName(system().incidents, readText(name)); });
        step.world = record.each("world", readText);
        step.given = record.each("give", assignment);
        step.shared = record.each("share", address);
        step.drill = record.each("drill", [](const toml::node& variant) {
            std::vector<std::string> assignments;
            for (const toml::node& text : readList(variant))
                assignments.push_back(readText(text));
            return assignments;
        });
        step.blind = record.optional("blind", readSwitch);
        step.questions = record.each("question", [&](const toml::node& question) { return readQuestion(question); });
        step.goals = record.each("goal", [&](const toml::node& goal) { return readGoal(goal, "goal"); });
        step.hints = record.each("hints", prose);
        step.worked = record.each("worked", assignment);
        return step;
    }

    toml::table root_;
    const ScenarioLookup& builtIn_;
    Lesson lesson_;
    Graph graph_;
    std::vector<std::string> questionIds_;
};

} // namespace

const Question* Lesson::findQuestion(const std::string& id) const {
    for (const Step& step : steps)
        if (const auto found = std::ranges::find(step.questions, id, &Question::id); found != step.questions.end())
            return &*found;
    return nullptr;
}

std::vector<Address> Lesson::defences() const {
    std::vector<Address> addresses;
    const auto add = [&](const Address& address) {
        if (!address.setting->isWorld() && std::ranges::count(addresses, address) == 0)
            addresses.push_back(address);
    };
    for (const Step& step : steps) {
        std::ranges::for_each(step.controls, add);
        std::ranges::for_each(step.given, add, &Override::address);
    }
    return addresses;
}

Lesson readLesson(std::string_view text, const ScenarioLookup& builtIn) {
    return LessonReader(text, builtIn).read();
}

std::string editionOf(std::string_view text) {
    return fmt::format("{:012x}", keyOf(replaced(std::string(trimmed(text)), "\r", "")) >> 16U);
}

bool looksLikeLesson(std::string_view text) {
    return parseToml(text).contains("step");
}

} // namespace lab
