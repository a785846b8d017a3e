#include "core/export/reference.h"

#include "core/advice/rules.h"
#include "core/analysis/metrics.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <fmt/format.h>

namespace lab {
namespace {

std::string defaultText(const Setting& setting) {
    const Value value = defaultOf(setting);
    return std::holds_alternative<bool>(value) ? tomlText(setting, value) : describeValue(setting, value);
}

std::string valuesOf(const Setting& setting) {
    constexpr std::array<std::string_view, 8> names{"duration", "whole number", "number",  "true or false",
                                                    "",         "name",         "latency", "list of services"};
    const std::string values = setting.type() == ValueType::Choice
                                   ? listed(setting.range.choices, "or")
                                   : std::string(names.at(static_cast<std::size_t>(setting.type())));
    const bool bounded = setting.type() == ValueType::Count || setting.type() == ValueType::Number;
    return values + (bounded ? fmt::format(", {:g} to {:g}", setting.range.min, setting.range.max) : "");
}

std::string settingsTable(Section section) {
    std::string text = "| Key | Kind | Value | Default | Meaning |\n|---|---|---|---|---|\n";
    for (const Setting& setting : settings()) {
        if (setting.section() != section)
            continue;

        text += fmt::format("| `{}{}` | {} | {} | {} | {} |\n", setting.key,
                            setting.is(&Traffic::routes) ? ".SERVICE" : "", setting.isWorld() ? "world" : "defence",
                            valuesOf(setting), setting.has(Trait::Required) ? "" : defaultText(setting), setting.help);
    }
    return text;
}

} // namespace

std::string referencePage() {
    std::string text =
        "# Reference\n\n`timeout-lab reference` prints this page from the program's own tables.\n\n## Settings\n";
    for (const auto& [section, heading] : {std::pair(Section::Run, "The run"),
                                           {Section::Traffic, "`[traffic.NAME]`"},
                                           {Section::Service, "`[service.NAME]`"},
                                           {Section::Call, "`[call.CALLER.CALLEE]`"},
                                           {Section::Incident, "`[incident.NAME]`"}})
        text += fmt::format("\n### {}\n\n{}", heading, settingsTable(section));
    text += "\n## Metrics\n\nThe default table has those marked *always*, *pools* (for a service with a limit on "
            "threads) and "
            "*not zero*. `--all` gives the rest.\n";
    constexpr std::array<std::string_view, 4> shown{"always", "pools", "not zero", ""};
    for (const auto& [subject, heading] : {std::pair(Subject::Traffic, "Of a traffic"),
                                           {Subject::Service, "Of a service"},
                                           {Subject::Call, "Of a call, named `caller>callee`"}}) {
        text += fmt::format("\n### {}\n\n| Metric | Unit | Shown | Meaning |\n|---|---|---|---|\n", heading);
        for (const Metric& metric : metrics())
            if (metric.subject == subject)
                text += fmt::format("| `{}` | {} | {} | {} |\n", metric.key, metric.unit,
                                    shown.at(static_cast<std::size_t>(metric.shown)), metric.help);
    }
    text += "\n## Advice rules\n\nA limit is a read timeout, a total timeout or a deadline.\n\n| Rule | Fires when | "
            "Why it matters |\n|---|---|---|\n";
    for (const advice::Rule& rule : advice::rules())
        text += fmt::format("| `{}` | {} | {} |\n", rule.key, rule.firesWhen, rule.why);
    return text;
}

} // namespace lab
