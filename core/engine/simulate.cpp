#include "core/engine/simulate.h"

#include "core/engine/simulation.h"
#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>
#include <memory>

namespace lab {
namespace {

double expectedRequests(const System& system, const std::string& name, TimeRange stretch) {
    const Traffic& traffic = system.traffics.at(name);
    if (traffic.users != unlimited)
        return 0;
    const auto secondsWithin = [&](TimeRange window) {
        const Time until = std::min({stretch.until, window.until, traffic.until, system.duration});
        return inSeconds(std::max<Time>(0, until - std::max({stretch.from, window.from, traffic.start})));
    };
    double seconds = secondsWithin({});
    for (const auto& [incidentName, incident] : system.incidents)
        if (incident.kind == IncidentKind::Surge && incident.traffic == name)
            seconds += (incident.factor - 1) * secondsWithin(incident.window());
    const double startRate = traffic.requestRate();
    const double endRate = traffic.rampTo == noNumber ? startRate : traffic.rampTo * static_cast<double>(traffic.batch);
    return seconds * (startRate + endRate) / 2;
}

} // namespace

double expectedAttempts(const World& world) {
    double attempts = 0;
    System system = world.system;
    std::map<std::string, Time> countedUntil;
    const auto count = [&](const std::string& traffic, Time until) {
        double perRequest = 0;
        for (const auto& [link, crossings] : crossingsPerRequest(system, traffic))
            perRequest += crossings;
        attempts += perRequest * expectedRequests(system, traffic, {countedUntil[traffic], until});
        countedUntil[traffic] = until;
    };
    for (const Change& change : world.changes)
        for (const Override& set : change.sets) {
            if (set.address.setting->section() == Section::Traffic)
                count(set.address.name, change.at);
            assign(system, set.address, set.value);
        }
    for (const auto& entry : system.traffics)
        count(entry.first, never);
    return attempts;
}

Run simulate(const World& world, const Graph& graph, const RunOptions& options) {
    if (const double attempts = expectedAttempts(world); attempts > limits::attempts)
        throw InputError(fmt::format("the run needs about {:.3g} attempts, past the limit of {}; shorten it or lower "
                                     "its traffic",
                                     attempts, formatCount(limits::attempts)));
    // Its event queues are too large for a small thread's stack.
    return std::make_unique<engine::Simulation>(world, graph, options)->run();
}

} // namespace lab
