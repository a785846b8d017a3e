#include "core/advice/symptom.h"

#include "core/scenario/text.h"

#include <cmath>
#include <fmt/format.h>
#include <stdexcept>

namespace lab::advice {

std::string describeFigure(const Metric& metric, double figure) {
    if (metric.isPercentage())
        return formatPercent(figure) + " %";
    if (metric.unit == "ms")
        return describeDuration(toTime(figure * 1e6));
    return figure >= 100 ? formatCount(std::llround(figure)) : formatNumber(figure, figure < 1 ? 3 : 1);
}

std::string Quote::when() const {
    return capitalised(run_->when);
}

std::string Quote::served(std::size_t traffic) {
    const std::string& name = graph_->traffics[traffic];
    return fmt::format("{} of {} is served", ofTraffic(traffic, "success_rate", name + " served"), name);
}

std::string Quote::full(std::size_t service) {
    const std::string& name = graph_->services[service];
    return fmt::format("{} has every thread busy {} of the time", name,
                       ofService(name, "full_time", "time with " + name + " full"));
}

std::string Quote::ofTraffic(std::size_t traffic, std::string_view metric, const std::string& label) {
    return read(Subject::Traffic, traffic, graph_->traffics[traffic], metric, label);
}

std::string Quote::ofService(const std::string& service, std::string_view metric, const std::string& label) {
    return read(Subject::Service, graph_->serviceIndex(service), service, metric, label);
}

std::string Quote::ofCall(const Link& link, std::string_view metric, const std::string& label) {
    return read(Subject::Call, graph_->linkIndex(link), link.name(), metric, label);
}

std::string Quote::read(Subject subject, std::size_t index, const std::string& name, std::string_view metric,
                        const std::string& label) {
    for (const Metric& row : metrics())
        if (row.subject == subject && row.key == metric) {
            const Probe probe{&row, index, name};
            return describeFigure(
                row, figures_.emplace_back(QuotedFigure{probe, label, probe.read(*run_).value_or(0)}).figure);
        }
    throw std::logic_error("this metric has no row in the table");
}

} // namespace lab::advice
