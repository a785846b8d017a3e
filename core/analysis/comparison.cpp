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

    const Address duration = addressOf(&System::duration);
    const auto timeRow = [&](const std::string& name, Time time) {
        const std::string text = cellText(*duration.setting, time);
        return SettingRow{name, "ms", text, text};
    };
    std::vector<SettingRow> rows{rowOf(addressOf(&System::seed), system.seed, system.seed),
                                 timeRow("from", options.range.from),
                                 timeRow("until", std::min(options.range.until, system.duration))};
    if (options.trial)
        rows.push_back({"trial", "", options.trial->name(), options.trial->name(), false});
    if (options.healthy)
        rows.push_back({"incidents", "", "off", "off", false});
    for (const SettingChange& change : settingChangesOf(scenario)) {
        rows.push_back(change.restart.empty() ? rowOf(change.address, change.before, change.after)
                                              : SettingRow{"restart", "", "", change.restart, false});
        if (change.at != never)
            rows.back().name += (change.isEarlierValue ? " until " : " at ") + formatDuration(change.at);
    }
    return rows;
}

} // namespace

std::vector<SettingChange> settingChangesOf(const Scenario& scenario) {
    std::vector<SettingChange> changes;
    for (const auto& [address, value] : scenario.after)
        if (valueAt(scenario.system, address) != value)
            changes.push_back({address, valueAt(scenario.system, address), value});
    std::ranges::sort(changes, {}, [](const SettingChange& change) { return pathText(change.address); });
    std::set<std::string> changedAlready;
    for (const Change& change : scenario.world(Side::After).changes) {
        if (!change.restart.empty())
            changes.push_back({.address = {}, .at = change.at, .restart = change.restart});
        for (const auto& [address, value] : change.sets) {
            const Value first = valueAt(scenario.system, address);
            if (address.setting->isWorld() && changedAlready.insert(pathText(address)).second)
                changes.push_back({address, first, first, change.at, true});
            changes.push_back({address, address.setting->isWorld() ? value : first, value, change.at});
        }
    }
    return changes;
}

Metric::Figure MetricRow::change() const {
    return before && after ? Metric::Figure(*after - *before) : std::nullopt;
}

int MetricRow::verdict() const {
    const double difference = change().value_or(0);
    if (difference == 0 || probe.metric->better == Metric::Better::Neither)
        return 0;
    return (difference > 0) == (probe.metric->better == Metric::Better::Higher) ? 1 : -1;
}

Scenario scenarioFor(const Scenario& scenario, const TableOptions& options) {
    if (options.trial)
        return TrialPlan(scenario).stage(scenario, *options.trial).scenario;
    return options.healthy ? scenario.healthy() : scenario;
}

TableOptions withTrial(TableOptions options, const Scenario& scenario, const Trial& trial) {
    options.range = TrialPlan(scenario).stage(scenario, trial).range;
    options.healthy = false;
    options.trial = trial;
    return options;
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
