#include "core/scenario/edits.h"

#include "core/scenario/input_error.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "core/scenario/toml_values.h"
#include "core/scenario/validation.h"
#include "core/scenario/value_text.h"

#include <algorithm>

namespace lab {
namespace {

/// What turns on the breaker, cache or retry budget that this is another field of.
std::optional<Address> switchOf(const Address& address) {
    const Setting* onOff = groupSwitch(Section::Call, address.setting->group());
    return onOff && onOff != address.setting ? std::optional(Address{onOff, address.name, address.other})
                                             : std::nullopt;
}

void keepOff(TomlText& text, const Path& onOff) {
    if (!text.has(onOff))
        text.set(onOff, quotedText("none"));
}

void writeFromStart(TomlText& text, const Scenario& scenario, const Address& address, const Value& value) {
    const Setting& setting = *address.setting;
    if (setting.isWorld()) {
        writeSetting(text, address, value);
        return;
    }
    // The shorthand breaker = "none" makes way for the new key, and the breaker has to stay off.
    if (const std::optional<Address> onOff = switchOf(address);
        onOff && std::ranges::count(scenario.after, Override{*onOff, noneOf(*onOff->setting)}) > 0)
        keepOff(text, Path{"after"} + pathOf(*onOff));
    const Path inAfter = Path{"after"} + pathOf(address);
    if (valueAt(scenario.system, address) == value && text.has(inAfter) && !address.is(&Traffic::routes))
        text.remove(inAfter);
    else
        text.set(inAfter, tomlText(setting, value));
}

/// A new host or fallback service can leave other settings with nothing to act on, and they go.
ScenarioFile finishEdit(TomlText& text, const ScenarioFile& old, const std::vector<Override>& settings) {
    if (std::ranges::any_of(settings, [](const Override& set) {
            return set.address.isAnyOf({&CallPolicy::fallbackTo, &Service::partOf});
        }))
        removeStranded(text, old.scenario, Graph(readDraft(text.text())));
    return readScenario(text.text());
}

std::string timeLine(Time at) {
    return "at = " + quotedText(formatDuration(at));
}

} // namespace

void writeSetting(TomlText& text, const Address& address, const Value& value) {
    const Setting& setting = *address.setting;
    if (const std::optional<Address> onOff = switchOf(address))
        keepOff(text, pathOf(*onOff));
    text.set(pathOf(address), tomlText(setting, value));
    if (value != noneOf(setting))
        for (const Address& rival : rivalsOf(address))
            text.remove(pathOf(rival));
}

void writeSliders(TomlText& text, const std::vector<Address>& sliders) {
    std::vector<std::string> paths;
    paths.reserve(sliders.size());
    for (const Address& slider : sliders)
        paths.push_back(quotedText(pathText(slider)));
    text.set({"view", "sliders"}, "[" + joined(paths, ", ") + "]");
}

ScenarioFile withSetting(const ScenarioFile& file, const Address& address, const Value& value) {
    return withSettings(file, {{address, value}});
}

ScenarioFile withSettings(const ScenarioFile& file, const std::vector<Override>& settings) {
    TomlText text(file.text);
    for (const auto& [address, value] : settings)
        writeFromStart(text, file.scenario, address, value);
    return finishEdit(text, file, settings);
}

std::pair<std::string, std::string> splitAssignment(const std::string& assignment) {
    Token equals = nextToken(assignment, 0);
    while (equals.kind != Token::Kind::End && equals.span.in(assignment) != "=")
        equals = nextToken(assignment, equals.span.end);
    if (equals.kind == Token::Kind::End)
        throw InputError("it needs the form PATH=VALUE");
    return {assignment.substr(0, equals.span.begin), std::string(trimmed(assignment.substr(equals.span.end)))};
}

ScenarioFile withAssignment(const ScenarioFile& file, const std::string& assignment) {
    const auto [key, value] = splitAssignment(assignment);
    const Path path = parsePath(key);
    if (path.size() == 4 && groupSwitch(Section::Call, path[3]) && path[0] == "call") {
        // A whole defence at once, such as breaker={window=4,threshold=0.5}, is left to the reader.
        const std::string toml = value.starts_with('{') ? value : quotedText(value);
        TomlText text(file.text);
        parseToml("value = " + toml);
        removeChanges(text, file.scenario,
                      [&](const Change&, const Address* set) { return set && startsWith(pathOf(*set), path); });
        text.set(Path{"after"} + path, toml);
        return readScenario(text.text());
    }
    const Address address = parseAddress(file.scenario.system, pathText(path));
    const Value parsed = parseValue(*address.setting, value);
    return address.setting->isWorld() ? withSetting(file, address, parsed) : withSettingFrom(file, 0, address, parsed);
}

ScenarioFile withSettingFrom(const ScenarioFile& file, Time at, const Address& address, const Value& value) {
    return withSettingsFrom(file, at, {{address, value}});
}

ScenarioFile withSettingsFrom(const ScenarioFile& file, Time at, const std::vector<Override>& settings) {
    TomlText text(file.text);
    removeChanges(text, file.scenario, [&](const Change& change, const Address* set) {
        return change.at >= at && set && std::ranges::count(settings, *set, &Override::address) > 0;
    });
    const System earlier = at == 0 ? System() : file.scenario.world(Side::After).at(at - 1);
    for (const auto& [address, value] : settings) {
        if (at == 0)
            writeFromStart(text, file.scenario, address, value);
        else if (valueAt(earlier, address) != value)
            text.append("change",
                        {timeLine(at), "set." + keyText(pathOf(address)) + " = " + tomlText(*address.setting, value)});
    }
    return finishEdit(text, file, settings);
}

ScenarioFile withRestart(const ScenarioFile& file, Time at, const std::string& service) {
    TomlText text(file.text);
    text.append("change", {timeLine(at), "restart = " + quotedText(service)});
    return readScenario(text.text());
}

ScenarioFile withWaiver(const ScenarioFile& file, const Waiver& waiver) {
    TomlText text(file.text);
    std::vector<std::string> lines{"rule = " + quotedText(waiver.rule), "reason = " + quotedText(waiver.reason)};
    if (!waiver.where.empty())
        lines.insert(lines.begin() + 1, "where = " + quotedText(waiver.where));
    text.append("waive", lines);
    return readScenario(text.text());
}

ScenarioFile withReasons(const ScenarioFile& file, const std::vector<std::pair<Address, std::string>>& reasons) {
    std::map<Path, std::string> byPath;
    for (const auto& [address, reason] : reasons)
        byPath[Path{"after"} + pathOf(address)] = reason;
    TomlText text(file.text);
    text.comment(byPath);
    return readScenario(text.text());
}

ScenarioFile withChangeMoved(const ScenarioFile& file, std::size_t change, Time at) {
    TomlText text(file.text);
    text.set({"change", std::to_string(change), "at"}, quotedText(formatDuration(at)));
    return readScenario(text.text());
}

ScenarioFile withoutChange(const ScenarioFile& file, std::size_t change) {
    TomlText text(file.text);
    text.remove({"change", std::to_string(change)});
    return readScenario(text.text());
}

ScenarioFile withAfterReset(const ScenarioFile& file) {
    TomlText text(file.text);
    text.remove({"after"});
    removeChanges(text, file.scenario,
                  [](const Change&, const Address* set) { return !set || !set->setting->isWorld(); });
    removeStranded(text, file.scenario, Graph(readDraft(text.text())));
    return readScenario(text.text());
}

ScenarioFile withAfterPinned(const ScenarioFile& file) {
    TomlText text(file.text);
    for (const auto& [address, value] : file.scenario.after)
        writeSetting(text, address, value);
    text.remove({"after"});
    Scenario pinned = file.scenario;
    pinned.system = pinned.world(Side::After).system;
    pinned.after.clear();
    removeStranded(text, file.scenario, Graph(pinned));
    return readScenario(text.text());
}

void removeStranded(TomlText& text, const Scenario& old, const Graph& graph) {
    const Graph oldGraph(old);
    const auto isStranded = [&](const Address& address) {
        return whyMisplaced(graph, address) && !whyMisplaced(oldGraph, address);
    };
    std::set<Path> paths;
    const auto remove = [&](const Path& path) { paths.insert({path, Path{"after"} + path}); };
    const auto removeOf = [&](Section section, const std::string& name, const std::string& other) {
        for (const Setting& setting : settings())
            if (const Address address{&setting, name, other}; setting.section() == section && isStranded(address))
                remove(pathOf(address));
    };
    std::set<Link> links = oldGraph.hostLinks;
    links.insert(oldGraph.links.begin(), oldGraph.links.end());
    for (const Link& link : links) {
        if (!graph.hasLink(link) && !graph.hostLinks.contains(link))
            remove({"call", link.caller, link.callee});
        else if (graph.hostsOfParts != oldGraph.hostsOfParts || graph.hostLinks.contains(link))
            removeOf(Section::Call, link.caller, link.callee);
    }
    for (const auto& [part, host] : graph.hostsOfParts)
        removeOf(Section::Service, part, "");
    text.removeAll(paths);
    removeChanges(text, readDraft(text.text()), [&](const Change& change, const Address* set) {
        return set ? isStranded(*set) : graph.hostsOfParts.contains(change.restart);
    });
}

ScenarioFile withSliders(const ScenarioFile& file, const std::vector<Address>& sliders) {
    TomlText text(file.text);
    writeSliders(text, sliders);
    return readScenario(text.text());
}

ScenarioFile withCoursework(const ScenarioFile& file, const Coursework& coursework) {
    TomlText text(file.text);
    text.remove({"lesson"});
    if (!coursework.lesson.empty()) {
        text.set({"lesson", "name"}, quotedText(coursework.lesson));
        if (!coursework.edition.empty())
            text.set({"lesson", "edition"}, quotedText(coursework.edition));
        text.set({"lesson", "step"}, std::to_string(coursework.step));
        text.set({"lesson", "furthest"}, std::to_string(coursework.furthest));
        for (const auto& [key, answer] : coursework.answers)
            text.set({"lesson", "answers", key}, quotedText(answer));
    }
    return readScenario(text.text());
}

} // namespace lab
