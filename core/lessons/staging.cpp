#include "core/lessons/staging.h"

#include "core/analysis/effect.h"
#include "core/engine/random.h"
#include "core/scenario/edits.h"
#include "core/scenario/input_error.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

/// The student's value of a setting, or the lesson's if their file has no such thing.
Value valueIn(const System& theirs, const System& ours, const Address& address) {
    try {
        requireOwner(theirs, address);
        return valueAt(theirs, address);
    } catch (const InputError&) {
        return valueAt(ours, address);
    }
}

/// "PATH=VALUE", or "PATH=@OTHER" to take the value of one of the student's timeouts.
void writeWorld(TomlText& text, const System& system, const System& defended, const std::string& assignment) {
    auto [path, value] = splitAssignment(assignment);
    const Address address = parseAddress(system, path);
    if (value.starts_with('@')) {
        const Address source = parseAddress(system, value.substr(1));
        if (valueAt(defended, source) == noneOf(*source.setting))
            return;
        value = tomlText(*source.setting, valueAt(defended, source));
    }
    writeSetting(text, address, parseValue(*address.setting, value));
}

void drawDrill(TomlText& text, const Step& step, const System& system, std::int64_t seed) {
    Luck luck(keyOf(keyOf("drill"), static_cast<std::uint64_t>(seed)), Purpose::Share);
    for (const std::string& assignment : step.drill[static_cast<std::size_t>(seed) % step.drill.size()])
        writeWorld(text, system, system, assignment);
    const Time from =
        luck.between(system.duration / 12, system.duration / 5) / (100 * millisecond) * (100 * millisecond);
    for (const auto& entry : system.incidents)
        writeSetting(text, addressOf(&Incident::from, entry.first), from);
    writeSetting(text, addressOf(&System::seed), seed);
}

std::string answerIdOf(std::size_t step, const Address& control) {
    return fmt::format("step {}: {}", step + 1, pathText(control));
}

/// The student's work so far. A world setting is one step's alone, so what they made of it is kept as an answer.
Coursework courseworkOf(const Lesson& lesson, const ScenarioFile& work) {
    if (work.coursework.lesson != lesson.name)
        return {lesson.name};
    Coursework coursework = work.coursework;
    const std::size_t step = stepOf(lesson, work);
    for (const Address& control : lesson.steps[step].controls)
        if (control.setting->isWorld())
            coursework.answers[answerIdOf(step, control)] =
                tomlText(*control.setting, valueIn(work.scenario.system, lesson.world.scenario.system, control));
    return coursework;
}

ScenarioFile build(const Lesson& lesson, std::size_t index, const ScenarioFile& work,
                   const std::vector<Override>& given) {
    const Step& step = lesson.steps.at(index);
    const System& base = lesson.world.scenario.system;
    const System theirs = work.scenario.world(Side::After).system;
    System defended = base;
    for (const Address& address : step.isDrill() ? std::vector<Address>() : lesson.defences())
        if (const Value value = valueIn(theirs, base, address); value != valueAt(base, address))
            assign(defended, address, value);
    for (const auto& [address, value] : given)
        assign(defended, address, value);

    TomlText text(lesson.world.text);
    for (const std::string& assignment : step.world)
        writeWorld(text, base, defended, assignment);
    Coursework coursework = courseworkOf(lesson, work);
    for (const Address& control : step.controls)
        if (const auto kept = coursework.answers.find(answerIdOf(index, control)); kept != coursework.answers.end())
            writeSetting(text, control, parseValue(*control.setting, kept->second));
    if (step.isDrill())
        drawDrill(text, step, base, work.scenario.system.seed);
    for (const auto& entry : base.incidents)
        if (step.incidents && std::ranges::count(*step.incidents, entry.first) == 0)
            text.remove({"incident", entry.first});
    for (const Address& address : step.shared)
        writeSetting(text, address, valueAt(defended, address));
    for (const Address& address : lesson.defences())
        if (const Value value = valueAt(defended, address); value != valueAt(base, address))
            text.set(Path{"after"} + pathOf(address), tomlText(*address.setting, value));
    writeSliders(text, step.controls);
    text.set({"view", "from_playhead"}, step.isDrill() ? "true" : "false");
    if (!step.watch.empty())
        text.set({"view", "traffic"}, quotedText(step.watch));
    if (work.coursework.lesson == lesson.name)
        text.set({"title"}, quotedText(work.title));
    else
        text.set({"title"}, quotedText(lesson.title));
    text.set({"about"}, quotedText(lesson.about));

    ScenarioFile staged = readScenario(text.text());
    for (const Change& change : step.isDrill() ? work.scenario.world(Side::After).changes : std::vector<Change>()) {
        if (base.services.contains(change.restart))
            staged = withRestart(staged, change.at, change.restart);
        for (const auto& [address, value] : change.sets)
            if (std::ranges::count(step.controls, address) > 0)
                staged = withSettingFrom(staged, std::max<Time>(1, change.at), address, value);
    }
    coursework.edition = lesson.edition;
    coursework.step = static_cast<std::int64_t>(index) + 1;
    coursework.furthest = std::max(coursework.furthest, coursework.step);
    return withCoursework(staged, coursework);
}

/// A later release may give a lesson's world one more service to fall back to, which earlier work never calls.
System withoutSpares(System ours, const System& theirs) {
    const Graph graph(ours);
    std::erase_if(ours.services, [&](const auto& entry) {
        return !theirs.services.contains(entry.first) && std::ranges::none_of(graph.links, [&](const Link& link) {
            return link.caller == entry.first || ours.isHitWith(link.callee, entry.first);
        });
    });
    return ours;
}

std::optional<std::string> firstDifference(const System& lessons, const System& theirs,
                                           const std::vector<Address>& free) {
    const System ours = withoutSpares(lessons, theirs);
    if (namesIn(ours.services) != namesIn(theirs.services) || namesIn(ours.traffics) != namesIn(theirs.traffics) ||
        namesIn(ours.incidents) != namesIn(theirs.incidents))
        return "its services, traffic or incidents";
    // Each may have a route or a call that the other lacks.
    for (const System* system : {&ours, &theirs})
        for (const Address& address : everySettingOf(*system, Graph(*system)))
            if (valueAt(ours, address) != valueAt(theirs, address) && std::ranges::count(free, address) == 0)
                return pathText(address);
    return std::nullopt;
}

} // namespace

ScenarioFile stage(const Lesson& lesson, std::size_t step, const ScenarioFile& work) {
    std::vector<Override> given;
    const std::int64_t reached = work.coursework.lesson == lesson.name ? work.coursework.furthest : 0;
    for (auto index = static_cast<std::size_t>(reached); index <= step; ++index)
        std::ranges::copy(lesson.steps.at(index).given, std::back_inserter(given));
    return build(lesson, step, work, given);
}

ScenarioFile restage(const Lesson& lesson, std::size_t step, const ScenarioFile& work) {
    return build(lesson, step, work, {});
}

ScenarioFile withWorkedAnswer(const Lesson& lesson, const ScenarioFile& work) {
    const Step& step = lesson.steps[stepOf(lesson, work)];
    if (!step.isDrill())
        return withSettings(work, step.worked);
    ScenarioFile file = withAfterReset(work);
    const auto& incidents = file.scenario.system.incidents;
    const Time reaction = (incidents.empty() ? 0 : incidents.begin()->second.from) + 5 * second;
    file = withSettingsFrom(file, reaction, step.worked);
    for (const auto& [name, service] : work.scenario.system.services)
        if (service.threads != unlimited)
            file = withRestart(file, reaction, name);
    return file;
}

ScenarioFile withNewDrill(const Lesson& lesson, const ScenarioFile& work, std::int64_t seed) {
    return restage(lesson, stepOf(lesson, work), withSetting(withAfterReset(work), addressOf(&System::seed), seed));
}

std::size_t stepOf(const Lesson& lesson, const ScenarioFile& work) {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(work.coursework.step, 1, std::ssize(lesson.steps)) - 1);
}

std::optional<std::string> findTampering(const Lesson& lesson, const ScenarioFile& work) {
    const Step& step = lesson.steps[stepOf(lesson, work)];
    const Scenario ours = restage(lesson, stepOf(lesson, work), work).scenario;
    if (auto changed = firstDifference(ours.system, work.scenario.system, step.controls))
        return changed;
    if (auto changed = firstDifference(ours.world(Side::After).system, work.scenario.world(Side::After).system,
                                       step.isDrill() ? std::vector<Address>() : step.controls))
        return changed;
    for (const Change& change : work.scenario.changes)
        if (!step.isDrill() || std::ranges::any_of(change.sets, [&](const Override& set) {
                return std::ranges::count(step.controls, set.address) == 0;
            }))
            if (std::ranges::count(lesson.world.scenario.changes, change) == 0)
                return "a timed change at " + describeDuration(change.at);
    for (const Change& change : ours.changes)
        if (!step.isDrill() && std::ranges::count(work.scenario.changes, change) == 0)
            return "a timed change at " + describeDuration(change.at);
    return std::nullopt;
}

RequestPointer parseRequestPointer(const std::string& text) {
    const std::size_t at = text.find('@');
    return {text.substr(0, at),
            at == std::string::npos ? std::nullopt : std::optional(parseDuration(text.substr(at + 1)))};
}

} // namespace lab
