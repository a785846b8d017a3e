#pragma once

#include "core/scenario/system.h"

#include <span>
#include <variant>

namespace lab {

/// Durations, counts and the index of a choice are all integers; the setting's type tells them apart.
using Value = std::variant<std::int64_t, double, bool, std::string, Latency, Route>;

enum class Section : std::uint8_t { Run, Traffic, Service, Call, Incident };
enum class ValueType : std::uint8_t { Duration, Count, Number, Switch, Choice, Name, Distribution, Calls };
enum class SettingKind : std::uint8_t { World, Defence };

struct Address;

/// One row of the table that the reader, editor, sliders, sweeps and reference page all work from.
struct Setting {
    struct Field {
        Section section;
        Value (*get)(const System&, const Address&);
        void (*set)(System&, const Address&, const Value&);
    };
    /// Durations are in nanoseconds. A slider covers only the part of the range that people use.
    struct Range {
        ValueType type;
        double min = 0;
        double max = 0;
        double sliderMin = 0;
        double sliderMax = 0;
        bool allowsNone = false;
        std::string_view unit{};
        std::vector<std::string> choices{};
    };

    std::string_view key;
    Field field;
    Range range;
    SettingKind kind;
    std::string_view label;
    std::string_view help;

    Section section() const { return field.section; }
    ValueType type() const { return range.type; }
    bool isWorld() const { return kind == SettingKind::World; }
    /// Whether a slider or a sweep can move it.
    bool isScalar() const;
    bool canChangeMidRun() const;
    /// "breaker" for "breaker.window"; empty for a plain key.
    std::string_view group() const;
};

/// A setting of one particular thing. `other` is a call's callee or the service of a route.
struct Address {
    const Setting* setting = nullptr;
    std::string name{};
    std::string other{};

    bool is(std::string_view key) const { return setting->key == key; }
    /// Another setting of the same thing.
    Address sibling(std::string_view key) const;
    bool operator==(const Address&) const = default;
};

std::span<const Setting> settings();
const Setting* findSetting(Section section, std::string_view key);
/// The first setting of a group, whose "none" switches the whole defence off.
const Setting* groupSwitch(Section section, std::string_view group);
std::string_view sectionName(Section section);

Address addressOf(Section section, std::string_view key, std::string name = {}, std::string other = {});
Address addressOf(const Link& link, std::string_view key);

Value valueAt(const System& system, const Address& address);
void assign(System& system, const Address& address, const Value& value);
/// Keys that cannot be set together with this one, such as `every` and `rate`.
std::vector<std::string_view> rivalKeys(const Setting& setting);
Value noneOf(const Setting& setting);
Value defaultOf(const Setting& setting);
/// "shipping read timeout".
std::string labelOf(const Address& address);

} // namespace lab
