#include "core/export/sheet.h"

#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

namespace lab {

Cell Cell::number(Metric::Figure figure) {
    Cell cell(figure ? formatNumber(*figure, mostPercentDecimals) : "");
    cell.isNumber = true;
    return cell;
}

Cell Cell::figure(const Metric& metric, Metric::Figure figure, int decimals) {
    return number(metric.rounded(figure, decimals));
}

Cell Cell::numberOrWord(const std::string& text) {
    Cell cell(text);
    cell.isNumber = parseNumber(text).has_value();
    return cell;
}

Cell Cell::phrase(const std::string& text) {
    Cell cell = numberOrWord(text);
    cell.hasFigures = !cell.isNumber;
    return cell;
}

Sheet sheetOf(const Comparison& table, int decimals) {
    Sheet sheet{{"subject", "metric", "unit", "before", "after", "change"}};
    if (table.seeds > 0)
        sheet.header.insert(sheet.header.end(), {"mean_change", "low", "high"});
    for (const MetricRow& row : table.metrics) {
        const Estimate& luck = row.changeOverSeeds;
        const Metric& metric = *row.probe.metric;
        sheet.rows.push_back({row.probe.subject, metric.key, metric.unit, Cell::figure(metric, row.before, decimals),
                              Cell::figure(metric, row.after, decimals), Cell::figure(metric, row.change(), decimals),
                              Cell::figure(metric, luck.mean), Cell::figure(metric, luck.low),
                              Cell::figure(metric, luck.high)});
    }
    for (const SettingRow& row : table.settings) {
        const auto cell = [&](const std::string& text) { return row.numeric ? Cell::numberOrWord(text) : Cell(text); };
        sheet.rows.push_back({"settings", row.name, row.unit, cell(row.before), cell(row.after)});
    }
    if (table.seeds > 0)
        sheet.rows.push_back({"settings", "seeds", "", Cell::number(table.seeds), Cell::number(table.seeds)});
    for (auto& row : sheet.rows)
        row.resize(sheet.header.size());
    return sheet;
}

Sheet sheetOf(const Summary& summary) {
    Sheet sheet{{"What", "Before", "After"}};
    for (const auto* rows : {&summary.results, &summary.conditions})
        for (const Summary::Row& row : *rows) {
            const auto cellOf = [](const Summary::Value& value) {
                if (value.words.empty())
                    return Cell::number(value.figure);
                return Cell::phrase(value.detail.empty() ? value.words : value.words + ", " + value.detail);
            };
            sheet.rows.push_back(
                {Cell::phrase(capitalised(row.unit.empty() ? row.label : row.label + " (" + row.unit + ")")),
                 cellOf(row.before), cellOf(row.after)});
        }
    return sheet;
}

Sheet sheetOf(const Sweep& sweep, const std::vector<SweepPoint>& points) {
    Sheet sheet;
    for (const Axis& axis : sweep.axes)
        sheet.header.push_back(pathText(axis.address));
    sheet.header.insert(sheet.header.end(), {"subject", "metric", "unit", "mean", "low", "high"});
    for (std::size_t point = 0; point < points.size(); ++point) {
        std::vector<Cell> settings;
        for (const std::size_t step : sweep.coordinatesOf(point)) {
            const Axis& axis = sweep.axes[settings.size()];
            const Value& value = axis.values[step];
            const auto* latency = std::get_if<Latency>(&value);
            settings.push_back(Cell::numberOrWord(
                cellText(*axis.address.setting, latency ? Latency::fixed(latency->typical()) : value)));
        }
        for (std::size_t index = 0; index < points[point].size(); ++index) {
            const Probe& probe = sweep.probes[index];
            const Estimate& estimate = points[point][index];
            auto& row = sheet.rows.emplace_back(settings);
            row.insert(row.end(),
                       {probe.subject, probe.metric->key, probe.metric->unit,
                        Cell::figure(*probe.metric, estimate.mean), Cell::figure(*probe.metric, estimate.low),
                        Cell::figure(*probe.metric, estimate.high)});
        }
    }
    return sheet;
}

} // namespace lab
