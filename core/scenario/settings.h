#pragma once

#include "core/scenario/system.h"

#include <algorithm>
#include <span>
#include <variant>

namespace lab {

/// Durations, counts and the index of a choice are all integers; the setting's type tells them apart.
using Value = std::variant<std::int64_t, double, bool, std::string, Latency, Route>;

enum class Section : std::uint8_t { Run, Traffic, Service, Call, Incident };
enum class ValueType : std::uint8_t { Duration, Count, Number, Switch, Choice, Name, Distribution, Calls };
enum class SettingKind : std::uint8_t { World, Defence };

struct Address;

/// What the rest of the program needs to know about a setting, so that it keeps no list of its own.
enum class Trait : std::uint8_t {
    Required,     ///< It has no default.
    FixedForRun,  ///< No timed change can set it.
    Capacity,     ///< A defence that is also part of what the system is, so the editor sets it in both worlds.
    OnTheClock,   ///< A point in the run, not a length of time.
    RedrawsRun,   ///< Another value gives a run of another size or other luck.
    Pace,         ///< One of the ways to say how requests arrive. Setting one clears the others.
    Severity,     ///< One of the ways to say how bad an incident is. Likewise.
    CutsWork,     ///< A timeout or deadline that can cut a healthy request short.
    TimesReply,   ///< It is chosen by the healthy p99 of a reply.
    AfterTrouble, ///< It acts only on a call that is failing or slow.
    OfPart,       ///< A part has its own. Every other setting of a service is its host's.
    ChangesNoRun, ///< It only tells Advice and Protect what the owner wants.
    OwnersChoice, ///< It costs money or changes what the system is for, so Protect may only suggest it.
    BetweenHosts, ///< It belongs to the call between two hosts, whichever of their parts call each other.
};

/// Names a setting by its field, as in `&CallPolicy::readTimeout`, so that the compiler checks the name.
class SettingName {
public:
    template <class Owner, class Type>
    SettingName(Type Owner::* field) : field_(&(blank<Owner>().*field)) {}

    bool operator==(const SettingName&) const = default;

private:
    template <class Owner>
    static const Owner& blank() {
        static const Owner owner;
        return owner;
    }

    const void* field_;
};

/// One row of the table that the reader, editor, sliders, sweeps and reference page all work from.
struct Setting {
    struct Field {
        SettingName name;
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
    std::vector<Trait> traits{};
    std::string_view inPlainWords{}; ///< To stand before its value. {0} is whose it is, and {1} the callee.

    Section section() const { return field.section; }
    ValueType type() const { return range.type; }
    bool isWorld() const { return kind == SettingKind::World; }
    /// Whether a slider or a sweep can move it.
    bool isScalar() const;
    bool has(Trait trait) const { return std::ranges::count(traits, trait) > 0; }
    bool is(SettingName name) const { return field.name == name; }
    /// "breaker" for "breaker.window"; empty for a plain key.
    std::string_view group() const;
};

/// A setting of one particular thing. `other` is a call's callee or the service of a route.
struct Address {
    const Setting* setting = nullptr;
    std::string name{};
    std::string other{};

    bool is(SettingName wanted) const { return setting->is(wanted); }
    bool isAnyOf(std::initializer_list<SettingName> names) const {
        return std::ranges::count(names, setting->field.name) > 0;
    }
    bool has(Trait trait) const { return setting->has(trait); }
    /// Another setting of the same thing.
    Address sibling(SettingName wanted) const;
    bool operator==(const Address&) const = default;
};

std::span<const Setting> settings();
const Setting& settingOf(SettingName name);
/// By the key that a user wrote.
const Setting* findSetting(Section section, std::string_view key);
/// The first setting of a group, whose "none" switches the whole defence off.
const Setting* groupSwitch(Section section, std::string_view group);
std::string_view sectionName(Section section);

Address addressOf(SettingName setting, std::string name = {}, std::string other = {});

template <class Type>
Address addressOf(const Link& link, Type CallPolicy::* setting) {
    return addressOf(setting, link.caller, link.callee);
}

/// Where this setting of a call is kept: on the call, or on the one between its hosts.
Address callAddress(const System& system, const Link& link, const Setting& setting);

Value valueAt(const System& system, const Address& address);
void assign(System& system, const Address& address, const Value& value);
/// The settings that cannot be set together with this one, such as `every` and `rate`.
std::vector<Address> rivalsOf(const Address& address);
Value noneOf(const Setting& setting);
Value defaultOf(const Setting& setting);
/// "shipping read timeout".
std::string labelOf(const Address& address);

} // namespace lab
