#include "core/analysis/comparison.h"

#include "core/scenario/path.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lab {
namespace {

Metric::Figure shown(const Probe& probe, const Run* run) {
    return run ? probe.metric->rounded(probe.read(*run), 3) : std::nullopt;
}

SettingRow rowOf(const Address& address, const Value& before, const Value& after) {
    const Setting& setting = *address.setting;
    return {pathText(address), std::string(setting.range.unit), cellText(setting, before), cellText(setting, after),
            setting.isScalar()};
}

std::vector<SettingRow> settingRows(const Scenario& scenario, const TableOptions& options) {
    const System& system = scenario.system;
    const World after = scenario.world(Side::After);
    const Address duration = addressOf(Section::Run, "duration");
    const auto timeRow = [&](const std::string& name, Time time) {
        const std::string text = cellText(*duration.setting, time);
        return SettingRow{name, "ms", text, text};
    };
    std::vector<SettingRow> rows{rowOf(addressOf(Section::Run, "seed"), system.seed, system.seed),
                                 timeRow("from", options.range.from),
                                 timeRow("until", std::min(options.range.until, system.duration))};
    if (options.healthy)
        rows.push_back({"incidents", "", "off", "off", false});
    const std::ptrdiff_t fixedRows = std::ssize(rows);
    for (const auto& [address, value] : scenario.after)
        if (valueAt(system, address) != value)
            rows.push_back(rowOf(address, valueAt(system, address), value));
    std::ranges::sort(rows.begin() + fixedRows, rows.end(), {}, &SettingRow::name);
    std::set<std::string> changedAlready;
    for (const Change& change : after.changes) {
        const std::string when = " at " + formatDuration(change.at);
        if (!change.restart.empty())
            rows.push_back({"restart" + when, "", "", change.restart, false});
        for (const auto& [address, value] : change.sets) {
            const Value first = valueAt(system, address);
            // Both worlds meet a change to the world, so neither column can hold what it replaces.
            if (address.setting->isWorld() && changedAlready.insert(pathText(address)).second) {
                rows.push_back(rowOf(address, first, first));
                rows.back().name += " until " + formatDuration(change.at);
            }
            rows.push_back(rowOf(address, address.setting->isWorld() ? value : first, value));
            rows.back().name += when;
        }
    }
    return rows;
}

} // namespace

Metric::Figure MetricRow::change() const {
    return before && after ? Metric::Figure(*after - *before) : std::nullopt;
}

int MetricRow::verdict() const {
    const double difference = change().value_or(0);
    if (difference == 0 || probe.metric->better == Metric::Better::Neither)
        return 0;
    return (difference > 0) == (probe.metric->better == Metric::Better::Higher) ? 1 : -1;
}

Comparison compare(const Scenario& scenario, const Graph& graph, const Run* before, const Run* after,
                   const TableOptions& options) {
    Comparison table{{}, settingRows(scenario, options)};
    for (const Probe& probe : probesOf(scenario, graph, options.all)) {
        MetricRow row{probe, shown(probe, before), shown(probe, after)};
        if (options.all || probe.metric->shown != Metric::Shown::WhenNotZero || !row.isZero())
            table.metrics.push_back(std::move(row));
    }
    return table;
}

} // namespace lab
