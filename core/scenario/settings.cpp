#include "core/scenario/settings.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <stdexcept>

namespace lab {

bool Setting::isScalar() const {
    return type() == ValueType::Duration || type() == ValueType::Count || type() == ValueType::Number ||
           type() == ValueType::Distribution;
}

std::string_view Setting::group() const {
    const std::size_t dot = key.find('.');
    return dot == std::string_view::npos ? std::string_view() : key.substr(0, dot);
}

Address Address::sibling(SettingName wanted) const {
    return addressOf(wanted, name, setting->section() == Section::Call ? other : "");
}

const Setting& settingOf(SettingName name) {
    for (const Setting& setting : settings())
        if (setting.is(name))
            return setting;
    throw std::logic_error("this field has no row in the table of settings");
}

const Setting* findSetting(Section section, std::string_view key) {
    for (const Setting& setting : settings())
        if (setting.section() == section && setting.key == key)
            return &setting;
    return nullptr;
}

const Setting* groupSwitch(Section section, std::string_view group) {
    for (const Setting& setting : settings())
        if (setting.section() == section && !group.empty() && setting.group() == group)
            return &setting;
    return nullptr;
}

std::string_view sectionName(Section section) {
    constexpr std::array<std::string_view, 5> names{"", "traffic", "service", "call", "incident"};
    return names.at(static_cast<std::size_t>(section));
}

Address addressOf(SettingName setting, std::string name, std::string other) {
    return {&settingOf(setting), std::move(name), std::move(other)};
}

Address callAddress(const System& system, const Link& link, const Setting& setting) {
    const Link owner = setting.has(Trait::BetweenHosts) ? system.hostsOf(link) : link;
    return {&setting, owner.caller, owner.callee};
}

Value valueAt(const System& system, const Address& address) {
    return address.setting->field.get(system, address);
}

void assign(System& system, const Address& address, const Value& value) {
    address.setting->field.set(system, address, value);
    for (const Address& rival : rivalsOf(address))
        if (value != noneOf(*address.setting))
            rival.setting->field.set(system, rival, noneOf(*rival.setting));
}

std::vector<Address> rivalsOf(const Address& address) {
    std::vector<Address> rivals;
    for (const Trait choice : {Trait::Pace, Trait::Severity})
        if (address.has(choice))
            for (const Setting& setting : settings())
                if (setting.has(choice) && &setting != address.setting)
                    rivals.push_back({&setting, address.name});
    return rivals;
}

Value noneOf(const Setting& setting) {
    if (setting.type() == ValueType::Number)
        return noNumber;
    if (setting.type() == ValueType::Distribution)
        return Latency::none();
    if (setting.type() == ValueType::Name && setting.range.allowsNone)
        return std::string();
    return never;
}

Value defaultOf(const Setting& setting) {
    System blank;
    blank.traffics[""];
    blank.services[""];
    blank.incidents[""];
    return valueAt(blank, {&setting});
}

std::string labelOf(const Address& address) {
    const Setting& setting = *address.setting;
    if (setting.section() == Section::Run)
        return std::string(setting.label);
    if (address.is(&CallPolicy::connectionIdle))
        return fmt::format("{} {} for {}", address.name, setting.label, address.other);
    if (address.is(&Traffic::routes))
        return fmt::format("{} route through {}", address.name, address.other);
    return fmt::format("{} {}", setting.section() == Section::Call ? address.other : address.name, setting.label);
}

} // namespace lab
