#include "core/analysis/replay/time_series.h"

#include "core/analysis/metrics.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace lab {

const CallSeries& TimeSeries::call(std::size_t link) const {
    static const CallSeries unused;
    const auto found = calls.find(link);
    return found == calls.end() ? unused : found->second;
}

Curve TimeSeries::busyThreads() const {
    Curve total = leakedThreads;
    total.resize(slices);
    for (const Curve& curve : threadsByTraffic)
        std::ranges::transform(curve, total, total.begin(), std::plus());
    return total;
}

Recent::Recent(const TimeSeries& series, Time now) : series_(&series) {
    constexpr auto slices = static_cast<Time>(TimeSeries::slices);
    const Time slice = std::max<Time>(1, series.horizon / slices);
    const Time window = std::clamp<Time>((3 * second + slice / 2) / slice, 5, slices);
    const Time end = std::min(slices, now / slice);
    first_ = static_cast<std::size_t>(std::max<Time>(0, end - window));
    end_ = static_cast<std::size_t>(end);
    period_ = slice * window;
}

double Recent::mean(const Curve& curve) const {
    if (curve.empty() || first_ == end_)
        return 0;
    const auto part = std::span(curve).subspan(first_, end_ - first_);
    return std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
}

std::optional<double> Recent::percentOf(std::initializer_list<Outcome> outcomes) const {
    double part = 0;
    double all = 0;
    for (const Outcome outcome : allOutcomes) {
        all += rateOf(outcome);
        part += std::ranges::count(outcomes, outcome) > 0 ? rateOf(outcome) : 0;
    }
    // Dividing first makes "none failed" exactly 100.
    return all > 0 ? std::optional(100 * (part / all)) : std::nullopt;
}

std::int64_t Recent::stillWaiting() const {
    const double waiting = series_->longWaiting.empty() || end_ == 0 ? 0 : series_->longWaiting[end_ - 1];
    const double answers = mean(series_->answerRates[series_->focus.traffic]) * inSeconds(period_);
    return waiting >= std::max(3.0, answers / 100) ? std::llround(waiting) : 0;
}

bool Recent::wasFull(const Service& pool) const {
    const std::int64_t threads = times(pool.threads, pool.replicas);
    return threads != unlimited && mean(series_->busyThreads()) >= 0.85 * static_cast<double>(threads);
}

double Recent::percentLost(std::size_t traffic) const {
    const double answers = mean(series_->answerRates[traffic]);
    return answers > 0 ? 100 * (mean(series_->lossRates[traffic]) / answers) : 0;
}

std::optional<std::size_t> Recent::worstOtherTraffic() const {
    std::optional<std::size_t> worst;
    for (std::size_t traffic = 0; traffic < series_->answerRates.size(); ++traffic)
        if (traffic != series_->focus.traffic && percentLost(traffic) > (worst ? percentLost(*worst) : 1))
            worst = traffic;
    return worst;
}

Time worstTimeOf(const TimeSeries& series, const System& system) {
    const Curve busy = series.busyThreads();
    const Time slice = std::max<Time>(1, series.horizon / static_cast<Time>(TimeSeries::slices));
    Time worst = 0;
    std::pair<bool, double> most{false, 0};
    for (std::size_t index = 0; index < busy.size(); ++index) {
        const Time time = static_cast<Time>(index) * slice + slice / 2;
        const bool struck = std::ranges::any_of(
            system.incidents, [&](const auto& entry) { return entry.second.window().contains(time); });
        // Not the very last arrivals, after which the picture has nobody on their way.
        if (time < system.duration - system.duration / 20 && std::pair(struck, 1.02 * busy[index]) >= most) {
            worst = time;
            most = std::max(most, {struck, busy[index]});
        }
    }
    return worst;
}

double degradedPercentOf(const TrafficTally& tally) {
    return 100 * static_cast<double>(tally.count(Outcome::Degraded)) /
           static_cast<double>(std::max<std::int64_t>(1, tally.offered()));
}

Steps stepsOf(const World& world, const Address& address) {
    Steps steps{{0, std::get<std::int64_t>(valueAt(world.system, address))}};
    for (const Change& change : world.changes)
        for (const Override& set : change.sets)
            if (set.address == address)
                steps.emplace_back(change.at, std::get<std::int64_t>(set.value));
    return steps;
}

Focus naturalFocus(const Run* before, const Scenario& scenario, const Graph& graph) {
    const System& system = scenario.system;
    Focus focus;
    const auto isStruck = [&](const std::string& service) {
        return std::ranges::any_of(system.incidents,
                                   [&](const auto& entry) { return system.isHitWith(service, entry.second.service); });
    };
    std::vector<std::vector<std::string>> reached;
    std::set<std::string> servingBystanders;
    for (std::size_t traffic = 0; traffic < graph.traffics.size(); ++traffic) {
        reached.push_back(servicesReached(system, graph.traffics[traffic]));
        const bool hurt =
            before && 100 * before->traffics[traffic].successes() < 99 * before->traffics[traffic].offered();
        if (hurt && std::ranges::none_of(reached.back(), isStruck))
            for (const std::string& service : reached.back())
                servingBystanders.insert(system.hostOf(service));
    }
    // A timeout frees the threads of a caller, and that matters most where the innocent wait for them too.
    const auto pressure = [&](std::size_t service) {
        const std::string& name = graph.services[service];
        const double full = before ? before->services[service].fullTime : 0;
        const bool isEntry = std::ranges::any_of(
            system.traffics, [&](const auto& entry) { return system.hostOf(entry.second.to) == name; });
        const bool fills = before && 100 * full > static_cast<double>(before->measuredTime);
        return std::tuple(system.hostOf(name) == name, hasPool(scenario, name),
                          fills && servingBystanders.contains(name), fills && !isStruck(name), full, isEntry);
    };
    for (std::size_t service = 1; service < graph.services.size(); ++service)
        if (pressure(service) > pressure(focus.service))
            focus.service = service;
    const auto interest = [&](std::size_t traffic) {
        return std::tuple(needs(system, graph.traffics[traffic], graph.services[focus.service]),
                          std::ranges::none_of(reached[traffic], isStruck),
                          before ? static_cast<double>(before->traffics[traffic].offered())
                                 : system.traffics.at(graph.traffics[traffic]).requestRate());
    };
    for (std::size_t traffic = 1; traffic < graph.traffics.size(); ++traffic)
        if (interest(traffic) > interest(focus.traffic))
            focus.traffic = traffic;
    return focus;
}

Focus focusOf(const Run* before, const Scenario& scenario, const Graph& graph, const std::string& pool,
              const std::string& traffic) {
    Focus focus = naturalFocus(before, scenario, graph);
    if (scenario.system.services.contains(pool))
        focus.service = graph.serviceIndex(graph.hostOf(pool));
    if (scenario.system.traffics.contains(traffic))
        focus.traffic = graph.trafficIndex(traffic);
    return focus;
}

} // namespace lab
