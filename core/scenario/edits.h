#pragma once

#include "core/scenario/graph.h"
#include "core/scenario/toml_text.h"

/// Each edit rewrites the text and reads it again, so the result is valid or an InputError says why not.
namespace lab {

/// From the start of the run: a world setting in both worlds, a defence in After.
ScenarioFile withSetting(const ScenarioFile& file, const Address& address, const Value& value);
ScenarioFile withSettings(const ScenarioFile& file, const std::vector<Override>& settings);
/// "PATH=VALUE", as typed after --set. A defence holds for the whole run. The world keeps its timed changes.
ScenarioFile withAssignment(const ScenarioFile& file, const std::string& assignment);
/// From this time to the end, in place of any later changes to the setting. Time 0 is the whole run.
ScenarioFile withSettingFrom(const ScenarioFile& file, Time at, const Address& address, const Value& value);
ScenarioFile withSettingsFrom(const ScenarioFile& file, Time at, const std::vector<Override>& settings);
/// The two sides of "PATH=VALUE". A quoted name may hold an equals sign.
std::pair<std::string, std::string> splitAssignment(const std::string& assignment);

ScenarioFile withRestart(const ScenarioFile& file, Time at, const std::string& service);
ScenarioFile withChangeMoved(const ScenarioFile& file, std::size_t change, Time at);
ScenarioFile withoutChange(const ScenarioFile& file, std::size_t change);

/// After becomes Before again: its overrides, timed defences and restarts go.
ScenarioFile withAfterReset(const ScenarioFile& file);
/// Before takes After's overrides. Timed changes stay in After.
ScenarioFile withAfterPinned(const ScenarioFile& file);

ScenarioFile withWaiver(const ScenarioFile& file, const Waiver& waiver);
/// Writes a comment on the line above each of these settings of After.
ScenarioFile withReasons(const ScenarioFile& file, const std::vector<std::pair<Address, std::string>>& reasons);
ScenarioFile withSliders(const ScenarioFile& file, const std::vector<Address>& sliders);
ScenarioFile withCoursework(const ScenarioFile& file, const Coursework& coursework);

/// Drops the timed settings and restarts that `unwanted` picks. A restart is offered with no address.
template <class Unwanted>
void removeChanges(TomlText& text, const Scenario& scenario, Unwanted unwanted) {
    std::set<Path> paths;
    for (std::size_t index = 0; index < scenario.changes.size(); ++index) {
        const Change& change = scenario.changes[index];
        const Path path{"change", std::to_string(index)};
        std::size_t kept = change.sets.empty() && !unwanted(change, nullptr) ? 1 : 0;
        for (const Override& set : change.sets) {
            if (unwanted(change, &set.address))
                paths.insert(path + Path{"set"} + pathOf(set.address));
            else
                ++kept;
        }
        if (kept == 0)
            paths.insert(path);
    }
    text.removeAll(paths);
}

/// Removes the settings and changes that an edit has left with nothing to act on. `graph` is the one after the edit.
void removeStranded(TomlText& text, const Scenario& old, const Graph& graph);
void writeSliders(TomlText& text, const std::vector<Address>& sliders);
/// Writes one setting of Before, and clears the keys that cannot stand beside it.
void writeSetting(TomlText& text, const Address& address, const Value& value);

} // namespace lab
