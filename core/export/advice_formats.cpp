#include "core/export/advice_formats.h"

#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lab {
namespace {

using Role = Breakage::Reading::Role;

std::string typedValue(const Override& set) {
    return replaced(tomlText(*set.address.setting, set.value), "\"", "");
}

std::string counted(std::ptrdiff_t count, std::string_view thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string_view roleName(Role role) {
    constexpr std::array<std::string_view, 4> names{"needs it", "bystander", "lesser answer", "side effect"};
    return names.at(static_cast<std::size_t>(role));
}

nlohmann::ordered_json jsonOf(const Finding& finding) {
    auto figures = nlohmann::ordered_json::array();
    for (const auto& [probe, label, figure] : finding.figures)
        figures.push_back({{"subject", probe.subject},
                           {"metric", probe.metric->key},
                           {"value", probe.metric->rounded(figure, 3).value_or(0)}});
    auto settings = nlohmann::ordered_json::array();
    for (const Override& set : finding.fix ? finding.fix->settings : Remedy())
        settings.push_back({{"path", pathText(set.address)}, {"value", typedValue(set)}});
    const bool isWaived = finding.level == Finding::Level::Waived;
    const auto unlessEmpty = [](const std::string& text) {
        return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
    };
    const Fix fix = finding.fix.value_or(Fix());
    return {{"rule", finding.rule},
            {"level", finding.levelName()},
            {"where", finding.places[0]},
            {"places", finding.places},
            {"message", finding.message},
            {"why", finding.why},
            {"trial", unlessEmpty(finding.trial ? finding.trial->name() : "")},
            {"figures", figures},
            {"fix", unlessEmpty(fix.text)},
            {"settings", settings},
            {"gain", unlessEmpty(fix.gain)},
            {"cost", unlessEmpty(fix.cost)},
            {"no_fix", unlessEmpty(isWaived ? "" : finding.whyNoFix)},
            {"waived", unlessEmpty(isWaived ? finding.whyNoFix : "")}};
}

} // namespace

std::string shellWord(const std::string& word) {
    const bool isPlain = std::ranges::all_of(word, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               std::string_view("0123456789_.=:-").find(letter) != std::string_view::npos;
    });
    return isPlain ? word : "'" + replaced(word, "'", R"('\'')") + "'";
}

std::string commandLineOf(const Remedy& settings) {
    std::vector<std::string> options;
    for (const Override& set : settings)
        options.push_back("--set " + shellWord(pathText(set.address) + "=" + typedValue(set)));
    return joined(options, " ");
}

std::string countsOf(const Advice& advice) {
    const std::ptrdiff_t waived = advice.count(Finding::Level::Waived);
    return counted(advice.count(Finding::Level::Problem), "problem") + ", " +
           counted(advice.count(Finding::Level::Note), "note") + (waived > 0 ? fmt::format(", {} waived", waived) : "");
}

std::string toText(const Advice& advice) {
    std::string text;
    for (const Finding& finding : advice.findings) {
        text += fmt::format("{}: {} at {}{}\n  {}\n", finding.levelName(), finding.rule, finding.places[0],
                            finding.places.size() > 1 ? fmt::format(" and {} more", finding.places.size() - 1) : "",
                            finding.message);
        if (finding.level == Finding::Level::Waived) {
            text += fmt::format("  Waived: {}\n\n", replaced(finding.whyNoFix, "\n", " "));
            continue;
        }
        text += fmt::format("  {}\n", finding.why);
        if (finding.trial)
            text += fmt::format("  See it: --trial {} --all\n", shellWord(finding.trial->name()));
        text += finding.fix ? fmt::format("  Fix: {}\n  Gain: {}\n  Cost: {}\n\n", commandLineOf(finding.fix->settings),
                                          finding.fix->gain, finding.fix->cost)
                            : fmt::format("  No fix: {}\n\n", finding.whyNoFix);
    }
    for (const std::string& remark : advice.remarks)
        text += remark + "\n";
    return text + countsOf(advice) + "\n";
}

std::string toJson(const Advice& advice) {
    auto list = nlohmann::ordered_json::array();
    std::ranges::transform(advice.findings, std::back_inserter(list), jsonOf);
    return list.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::string toText(const Protection& protection) {
    std::string text;
    for (const Protection::Measure& measure : protection.measures)
        text += fmt::format("{}\n  {}\n", measure.reason, commandLineOf(measure.settings));
    text += (text.empty() ? "" : "\n") + protection.verdict() + "\n";
    for (const std::string& remark : protection.remarks)
        text += remark + "\n";
    return text;
}

Sheet sheetOf(const Breakage& breakage) {
    Sheet sheet{{"service", "fault", "subject", "role", "metric", "unit", "before", "after"}};
    for (const Breakage::Row& row : breakage.rows)
        for (const Breakage::Cell& cell : row.cells)
            for (const auto& [probe, role, figures, whenHealthy] : cell.readings)
                sheet.rows.push_back({row.service, keyOf(cell.trial.kind), probe.subject, roleName(role),
                                      probe.metric->key, probe.metric->unit, Cell::figure(*probe.metric, figures[0]),
                                      Cell::figure(*probe.metric, figures[1])});
    return sheet;
}

Sheet gridOf(const Breakage& breakage) {
    Sheet sheet{{"broken service", "traffic"}};
    for (const Trial::Kind fault : everyFault)
        sheet.header.emplace_back(headingOf(fault));
    for (const Breakage::Row& row : breakage.rows) {
        const std::size_t first = sheet.rows.size();
        for (const Role role : {Role::NeedsIt, Role::Bystander}) {
            std::vector<Cell> line{sheet.rows.size() == first ? row.service : "",
                                   role == Role::NeedsIt ? "needs it" : "bystanders"};
            bool hasAny = false;
            for (const Breakage::Cell& cell : row.cells) {
                const std::optional<double> before = cell.lowest(role, Side::Before);
                const std::optional<double> after = cell.lowest(role, Side::After);
                hasAny = hasAny || after;
                line.push_back(Cell::phrase(before && after
                                                ? fmt::format("{}{} → {}{} %", cell.markOf(role, Side::Before),
                                                              briefPercent(*before), cell.markOf(role, Side::After),
                                                              briefPercent(*after))
                                            : cell.whyNotRun.empty() ? ""
                                            : cell.hasNoMeaning()    ? "has none"
                                                                     : "not run"));
            }
            if (hasAny || role == Role::NeedsIt)
                sheet.rows.push_back(std::move(line));
        }
    }
    return sheet;
}

} // namespace lab
