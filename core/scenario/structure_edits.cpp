#include "core/scenario/structure_edits.h"

#include "core/scenario/input_error.h"
#include "core/scenario/reader.h"
#include "core/scenario/text.h"
#include "core/scenario/validation.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <fmt/format.h>
#include <functional>

namespace lab {
namespace {

Path homeOf(Section section, const std::string& name) {
    return {std::string(sectionName(section)), name};
}

bool isTaken(const System& system, Section section, const std::string& name) {
    return section == Section::Incident ? system.incidents.contains(name)
                                        : system.services.contains(name) || system.traffics.contains(name);
}

void requireNewName(const System& system, Section section, const std::string& name) {
    if (const std::optional<std::string> fault = nameFault(name))
        throw InputError(*fault);
    if (isTaken(system, section, name))
        throw InputError(fmt::format("the name \"{}\" is taken", name));
}

bool mentions(const Address& address, Section section, const std::string& name) {
    if ((address.setting->section() == Section::Incident) != (section == Section::Incident))
        return false;
    return address.name == name || address.other == name;
}

/// Offers every name and route in the file to `revise`, and writes back the ones that it changes.
void reviseMentions(TomlText& text, Scenario& scenario, const std::function<void(const Address&, Value&)>& revise) {
    const auto offer = [&](const Path& prefix, const Address& address, Value& value) {
        const Value old = value;
        if (address.setting->type() == ValueType::Calls || address.setting->type() == ValueType::Name)
            revise(address, value);
        if (value != old)
            text.set(prefix + pathOf(address), tomlText(*address.setting, value));
    };
    std::vector<Address> addresses;
    for (const auto& entry : scenario.system.services)
        addresses.insert(addresses.end(),
                         {addressOf(&Service::calls, entry.first), addressOf(&Service::partOf, entry.first)});
    for (const auto& [link, policy] : scenario.system.calls)
        if (!policy.fallbackTo.empty())
            addresses.push_back(addressOf(link, &CallPolicy::fallbackTo));
    for (const auto& [name, traffic] : scenario.system.traffics) {
        addresses.push_back(addressOf(&Traffic::to, name));
        for (const auto& route : traffic.routes)
            addresses.push_back(addressOf(&Traffic::routes, name, route.first));
    }
    for (const auto& entry : scenario.system.incidents)
        for (const auto victim : {&Incident::service, &Incident::traffic})
            addresses.push_back(addressOf(victim, entry.first));
    for (const Address& address : addresses) {
        Value value = valueAt(scenario.system, address);
        offer({}, address, value);
        assign(scenario.system, address, value);
    }
    for (auto& [address, value] : scenario.after)
        offer({"after"}, address, value);
    for (std::size_t index = 0; index < scenario.changes.size(); ++index)
        for (auto& [address, value] : scenario.changes[index].sets)
            offer({"change", std::to_string(index), "set"}, address, value);
}

const std::string& callerOf(const Address& route) {
    return route.is(&Traffic::routes) ? route.other : route.name;
}

void dropCallee(const Address& address, Value& value, const std::string& callee) {
    if (address.is(&CallPolicy::fallbackTo) && value == Value(callee))
        value = std::string();
    if (auto* route = std::get_if<Route>(&value)) {
        for (auto& step : *route)
            std::erase(step, callee);
        std::erase(*route, std::vector<std::string>());
    }
}

template <class Unwanted>
void dropSliders(TomlText& text, const View& view, Unwanted unwanted) {
    std::vector<Address> sliders = view.sliders;
    if (std::erase_if(sliders, unwanted) > 0)
        writeSliders(text, sliders);
}

/// Finishes an edit that may have removed calls, whose settings and sliders go with them.
ScenarioFile withCallsPruned(TomlText& text, const ScenarioFile& old, const Scenario& revised) {
    const Graph graph(revised);
    removeStranded(text, old.scenario, graph);
    dropSliders(text, old.view, [&](const Address& slider) { return whyMisplaced(graph, slider).has_value(); });
    return readScenario(text.text());
}

/// Revises the routes, and drops whatever belonged to the calls that went.
ScenarioFile withRoutesRevised(const ScenarioFile& file, const std::function<void(const Address&, Value&)>& revise) {
    TomlText text(file.text);
    Scenario scenario = file.scenario;
    reviseMentions(text, scenario, revise);
    return withCallsPruned(text, file, scenario);
}

/// The calls that only this traffic makes go, and their settings with them.
ScenarioFile withRoutesEmptied(const ScenarioFile& file, const std::string& traffic) {
    return withRoutesRevised(file, [&](const Address& address, Value& value) {
        if (address.is(&Traffic::routes) && address.name == traffic)
            value = Route();
    });
}

/// Whether this part of a path, which may start with after or change.N.set, names a thing of this section.
bool namesThing(const Path& path, std::size_t part, Section section) {
    const std::size_t start = path[0] == "after" ? 1 : path[0] == "change" ? 3 : 0;
    if (part <= start)
        return false;
    const std::string& kind = path[start];
    const std::size_t place = part - start;
    if (place == 1 && kind == sectionName(section))
        return true;
    return section != Section::Incident &&
           ((kind == "call" && place <= 2) || (kind == "traffic" && place == 3 && path[part - 1] == "route") ||
            (kind == "view" && place == 2 && path[1] == "position"));
}

/// Every call to a service or from it goes, with its settings.
ScenarioFile withServiceCutOff(const ScenarioFile& file, const std::string& service) {
    return withRoutesRevised(file, [&](const Address& address, Value& value) {
        dropCallee(address, value, service);
        if (address.is(&Service::partOf) && (value == Value(service) || address.name == service))
            value = std::string();
        if (std::holds_alternative<Route>(value) && callerOf(address) == service)
            value = Route();
    });
}

/// Removes the tables of things that nothing refers to any more, and their changes and sliders.
ScenarioFile withoutThings(const ScenarioFile& file, Section section, const std::vector<std::string>& names) {
    std::set<Path> paths;
    for (const std::string& name : names) {
        paths.insert({homeOf(section, name), Path{"after"} + homeOf(section, name)});
        if (section == Section::Incident)
            continue;
        for (const Path& prefix : {Path(), Path{"after"}}) {
            paths.insert(prefix + Path{"call", name});
            for (const auto& entry : file.scenario.system.traffics)
                paths.insert(prefix + Path{"traffic", entry.first, "route", name});
        }
        paths.insert(Path{"view", "position", name});
        if (file.view.pool == name || file.view.traffic == name)
            paths.insert(Path{"view", section == Section::Service ? "pool" : "traffic"});
    }
    const auto isGone = [&](const Address& address) {
        return std::ranges::any_of(names, [&](const std::string& name) { return mentions(address, section, name); });
    };
    TomlText text(file.text);
    text.removeAll(paths);
    removeChanges(text, file.scenario, [&](const Change& change, const Address* set) {
        return set ? isGone(*set) : section == Section::Service && std::ranges::count(names, change.restart) > 0;
    });
    dropSliders(text, file.view, isGone);
    return readScenario(text.text());
}

void requireNoTrafficAt(const System& system, const std::string& service) {
    for (const auto& [name, traffic] : system.traffics)
        if (traffic.to == service)
            throw InputError(fmt::format("{} enters at {}; send it elsewhere or delete it first", name, service));
}

/// A waiver's place is a name, or a call as "caller>callee".
void renameInWaivers(TomlText& text, const std::vector<Waiver>& waivers, const std::string& name,
                     const std::string& newName) {
    for (std::size_t index = 0; index < waivers.size(); ++index) {
        const std::string where = replaced(">" + waivers[index].where + ">", ">" + name + ">", ">" + newName + ">");
        if (const std::string inner = where.substr(1, where.size() - 2); inner != waivers[index].where)
            text.set({"waive", std::to_string(index), "where"}, quotedText(inner));
    }
}

} // namespace

std::string freeName(const System& system, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; isTaken(system, Section::Service, name) || isTaken(system, Section::Incident, name); ++number)
        name = fmt::format("{}_{}", wanted, number);
    return name;
}

ScenarioFile withService(const ScenarioFile& file, const std::string& name) {
    requireNewName(file.scenario.system, Section::Service, name);
    TomlText text(file.text);
    writeSetting(text, addressOf(&Service::latency, name),
                 Latency{Latency::Shape::LogNormal, 20 * millisecond, 50 * millisecond});
    return readScenario(text.text());
}

ScenarioFile withTraffic(const ScenarioFile& file, const std::string& name, const std::string& to) {
    requireNewName(file.scenario.system, Section::Traffic, name);
    TomlText text(file.text);
    writeSetting(text, addressOf(&Traffic::to, name), to);
    writeSetting(text, addressOf(&Traffic::rate, name), 5.0);
    return readScenario(text.text());
}

ScenarioFile withIncident(const ScenarioFile& file, const std::string& name, const std::string& service,
                          TimeRange window) {
    requireNewName(file.scenario.system, Section::Incident, name);
    TomlText text(file.text);
    writeSetting(text, addressOf(&Incident::service, name), service);
    writeSetting(text, addressOf(&Incident::kind, name), static_cast<std::int64_t>(IncidentKind::Slow));
    writeSetting(text, addressOf(&Incident::latency, name), Latency::fixed(10 * second));
    return withIncidentWindow(readScenario(text.text()), name, window);
}

ScenarioFile withIncidentKind(const ScenarioFile& file, const std::string& name, IncidentKind kind) {
    const System& system = file.scenario.system;
    const Incident& incident = system.incidents.at(name);
    TomlText text(file.text);
    const auto write = [&](SettingName setting, const Value& value) {
        writeSetting(text, addressOf(setting, name), value);
    };
    write(&Incident::kind, static_cast<std::int64_t>(kind));
    if (kind == IncidentKind::Surge) {
        write(&Incident::traffic, incident.traffic.empty() ? system.traffics.begin()->first : incident.traffic);
        write(&Incident::factor, incident.factor == noNumber ? 3.0 : incident.factor);
    } else {
        text.remove({"incident", name, "traffic"});
        if (incident.service.empty())
            write(&Incident::service, system.services.begin()->first);
    }
    if (incident.latency.isNone() &&
        (kind == IncidentKind::Trickle || (kind == IncidentKind::Slow && incident.factor == noNumber)))
        write(&Incident::latency, Latency::fixed(3 * second));
    if (kind == IncidentKind::Trickle && incident.gap == never)
        write(&Incident::gap, 200 * millisecond);
    return readScenario(text.text());
}

ScenarioFile withIncidentWindow(const ScenarioFile& file, const std::string& name, TimeRange window) {
    return withSettings(
        file, {{addressOf(&Incident::from, name), window.from}, {addressOf(&Incident::until, name), window.until}});
}

ScenarioFile withRenamed(const ScenarioFile& file, Section section, const std::string& name,
                         const std::string& newName) {
    if (newName == name)
        return file;
    requireNewName(file.scenario.system, section, newName);
    TomlText text(file.text);
    const auto rename = [&](std::string& mention) { mention = mention == name ? newName : mention; };
    if (section != Section::Incident) {
        Scenario scenario = file.scenario;
        reviseMentions(text, scenario, [&](const Address&, Value& value) {
            if (auto* mention = std::get_if<std::string>(&value))
                rename(*mention);
            else
                for (auto& step : std::get<Route>(value))
                    std::ranges::for_each(step, rename);
        });
        for (std::size_t index = 0; index < scenario.changes.size(); ++index)
            if (scenario.changes[index].restart == name)
                text.set({"change", std::to_string(index), "restart"}, quotedText(newName));
        if (file.view.pool == name || file.view.traffic == name)
            text.set({"view", section == Section::Service ? "pool" : "traffic"}, quotedText(newName));
        renameInWaivers(text, file.waivers, name, newName);
    }
    std::vector<Address> sliders = file.view.sliders;
    for (Address& slider : sliders)
        if (mentions(slider, section, name)) {
            rename(slider.name);
            rename(slider.other);
        }
    if (sliders != file.view.sliders)
        writeSliders(text, sliders);
    text.renameKeys(
        [&](const Path& path, std::size_t part) { return path[part] == name && namesThing(path, part, section); },
        newName);
    return readScenario(text.text());
}

ScenarioFile withDuplicate(const ScenarioFile& file, Section section, const std::string& name,
                           const std::string& copyName) {
    const System& system = file.scenario.system;
    requireNewName(system, section, copyName);
    TomlText text(file.text);
    text.addTable(homeOf(section, copyName));
    const auto copy = [&](const Address& address) {
        if (const Value value = valueAt(system, address);
            address.is(&Traffic::routes) || value != defaultOf(*address.setting))
            writeSetting(text, {address.setting, copyName, address.other}, value);
        if (const auto changed = std::ranges::find(file.scenario.after, address, &Override::address);
            changed != file.scenario.after.end() && !address.isAnyOf({&Service::calls, &CallPolicy::fallbackTo}))
            text.set(Path{"after"} + pathOf({address.setting, copyName, address.other}),
                     tomlText(*address.setting, changed->value));
    };
    std::vector<std::string> callees;
    if (section != Section::Incident)
        callees = section == Section::Service ? calleesOf(system.services.at(name).calls)
                                              : std::vector{system.traffics.at(name).to};
    for (const std::string& callee : std::vector(callees))
        std::ranges::move(system.fallbacksOf({name, callee}), std::back_inserter(callees));
    for (const Setting& setting : settings()) {
        if (setting.section() == Section::Call)
            for (const std::string& callee : callees)
                copy({&setting, name, setting.has(Trait::BetweenHosts) ? system.hostOf(callee) : callee});
        else if (setting.section() == section && setting.is(&Traffic::routes))
            for (const auto& route : system.traffics.at(name).routes)
                copy({&setting, name, route.first});
        else if (setting.section() == section)
            copy({&setting, name});
    }
    if (section == Section::Incident)
        writeSetting(text, addressOf(&Incident::kind, copyName), valueAt(system, addressOf(&Incident::kind, name)));
    return readScenario(text.text());
}

ScenarioFile without(const ScenarioFile& file, Section section, const std::string& name) {
    const System& system = file.scenario.system;
    if (section == Section::Traffic && system.traffics.size() == 1)
        throw InputError("a scenario needs some traffic, and this is its last");
    if (section == Section::Incident)
        return withoutThings(file, section, {name});
    requireNoTrafficAt(system, name);
    std::vector<std::string> incidents;
    for (const auto& [incidentName, incident] : system.incidents)
        if (incident.service == name || incident.traffic == name)
            incidents.push_back(incidentName);
    const ScenarioFile calm = withoutThings(file, Section::Incident, incidents);
    return withoutThings(section == Section::Traffic ? withRoutesEmptied(calm, name) : withServiceCutOff(calm, name),
                         section, {name});
}

ScenarioFile withCall(const ScenarioFile& file, const Link& link) {
    const System& system = file.scenario.system;
    if (!system.services.contains(link.callee))
        throw InputError(fmt::format("{} is traffic, and only a service can be called", link.callee));
    if (system.traffics.contains(link.caller))
        return withDesign(file, addressOf(&Traffic::to, link.caller), link.callee);
    if (Graph(file.scenario).hasLink(link))
        throw InputError(fmt::format("{} calls {} already", link.caller, link.callee));
    TomlText text(file.text);
    Scenario scenario = file.scenario;
    // A traffic with a route of its own keeps it, unless every traffic here has one and the call would go unused.
    const bool allRouted = std::ranges::all_of(system.traffics, [&](const auto& entry) {
        return entry.second.routes.contains(link.caller) ||
               std::ranges::count(servicesReached(system, entry.first), link.caller) == 0;
    });
    reviseMentions(text, scenario, [&](const Address& address, Value& value) {
        if (auto* route = std::get_if<Route>(&value);
            route && callerOf(address) == link.caller && (allRouted || address.is(&Service::calls)))
            route->push_back({link.callee});
    });
    return readScenario(text.text());
}

ScenarioFile withoutCall(const ScenarioFile& file, const Link& link) {
    if (const auto& traffics = file.scenario.system.traffics;
        traffics.contains(link.caller) && traffics.at(link.caller).to == link.callee)
        throw InputError("traffic has to enter somewhere; drag it to another service, or delete the traffic");
    return withRoutesRevised(file, [&](const Address& address, Value& value) {
        if (callerOf(address) == link.caller)
            dropCallee(address, value, link.callee);
    });
}

ScenarioFile withCallInRoute(const ScenarioFile& file, const std::string& traffic, const Link& link, bool made) {
    const Address address = addressOf(&Traffic::routes, traffic, link.caller);
    Value route = valueAt(file.scenario.system, address);
    dropCallee(address, route, link.callee);
    if (made)
        std::get<Route>(route).push_back({link.callee});
    return withDesign(file, address, route);
}

ScenarioFile withDesign(const ScenarioFile& file, const Address& address, const Value& value) {
    if (address.is(&Incident::kind))
        return withIncidentKind(file, address.name, static_cast<IncidentKind>(std::get<std::int64_t>(value)));
    TomlText text(file.text);
    writeSetting(text, address, value);
    Scenario scenario = file.scenario;
    assign(scenario.system, address, value);
    if (address.setting->section() == Section::Traffic) {
        const Traffic& traffic = scenario.system.traffics.at(address.name);
        if (traffic.users != unlimited && traffic.think.isNone())
            writeSetting(text, address.sibling(&Traffic::think), Latency::fixed(second));
        if (traffic.rate == noNumber && !address.is(&Traffic::rampTo))
            text.remove(pathOf(address.sibling(&Traffic::rampTo)));
    }
    return withCallsPruned(text, file, scenario);
}

ScenarioFile withPosition(const ScenarioFile& file, const std::string& name, double x, double y) {
    TomlText text(file.text);
    text.set({"view", "position", name}, fmt::format("[{}, {}]", formatNumber(x, 0), formatNumber(y, 0)));
    return readScenario(text.text());
}

} // namespace lab
