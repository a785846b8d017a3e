#pragma once

#include "core/scenario/settings.h"

namespace lab {

struct Override {
    Address address;
    Value value;
    bool operator==(const Override&) const = default;
};

struct Change {
    Time at = 0;
    std::vector<Override> sets{};
    std::string restart{};
    bool operator==(const Change&) const = default;
};

/// What one run reads: a system, and its timed changes in order of time.
struct World {
    System system;
    std::vector<Change> changes{};

    /// With every change up to and including this time applied.
    System at(Time time) const;
    bool operator==(const World&) const = default;
};

enum class Side : std::uint8_t { Before, After };

struct Scenario {
    System system;
    std::vector<Override> after;
    std::vector<Change> changes; ///< In the file's order.

    World world(Side side) const;
    /// After as it ends up, with every timed change applied.
    System finalAfter() const { return world(Side::After).at(never); }
    Scenario healthy() const;
    /// As if the setting had no timed changes.
    Scenario withoutChangesTo(const Address& address) const;
    /// From the start: a world setting in both worlds, a defence in After.
    void set(const Address& address, const Value& value);
    /// Each for the whole run, in place of its timed changes.
    Scenario with(const std::vector<Override>& settings) const;
    void dropEmptyChanges();
    bool operator==(const Scenario&) const = default;
};

/// How the author wants the scenario shown. The simulation never reads it.
struct View {
    std::vector<Address> sliders;
    bool fromPlayhead = false;
    std::string pool;
    std::string traffic;
    std::map<std::string, std::pair<double, double>> positions;
    bool operator==(const View&) const = default;
};

/// A student's progress through a lesson, saved with the scenario.
struct Coursework {
    std::string lesson;
    std::int64_t step = 0; ///< Counted from 1.
    std::int64_t furthest = 0;
    std::map<std::string, std::string> answers{};
    std::string edition{}; ///< Of the lesson. Empty for a built-in one.
    bool operator==(const Coursework&) const = default;
};

/// The author accepts a finding of Advice, and says why.
struct Waiver {
    std::string rule;
    std::string where; ///< Empty for everywhere.
    std::string reason;
    bool operator==(const Waiver&) const = default;
};

/// A scenario's text and everything read from it.
struct ScenarioFile {
    std::string text;
    std::string title;
    std::string about;
    Scenario scenario;
    View view;
    Coursework coursework;
    std::vector<Waiver> waivers;
    bool operator==(const ScenarioFile&) const = default;
};

} // namespace lab
