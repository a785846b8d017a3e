#include "core/analysis/strip.h"

#include "core/analysis/containment.h"
#include "core/analysis/slider_scale.h"
#include "core/scenario/text.h"
#include "core/scenario/validation.h"
#include "core/scenario/value_text.h"

#include <fmt/format.h>

namespace lab {
namespace {

/// Enough to tell a loss of 1 %.
constexpr TrialSize stripTrials{.healthyRequests = 1'500, .healthyAttempts = 5e4, .faultAttempts = 5e4};

/// With no incident to go by, a hang of what the setting is about, or else of the busiest service that calls nothing.
Trial troubleFor(const Scenario& scenario, const TrialPlan& plan, const Address& address) {
    if (!scenario.system.incidents.empty())
        return {Trial::Kind::Incident};
    if (address.setting->section() == Section::Call && scenario.system.services.contains(address.name))
        return {Trial::Kind::Hang, address.other};
    const auto leaf = std::ranges::find_if(plan.services, [&](const std::string& name) {
        return std::ranges::count(plan.links, name, &Link::caller) == 0;
    });
    return {Trial::Kind::Hang, leaf == plan.services.end() ? plan.services.at(0) : *leaf};
}

StripPoint pointOf(const Scenario& scenario, const Address& address, double value, Supervisor* supervisor) {
    const auto plan = std::make_shared<const TrialPlan>(scenario, stripTrials);
    Trials trials(scenario, plan, {1, supervisor});
    const TrialRun* healthy = trials.find({Trial::Kind::Healthy});
    const TrialRun* trouble = trials.find(troubleFor(scenario, *plan, address));
    if (!healthy || !trouble)
        return {value};
    StripPoint point{value, false, 100};
    for (std::size_t traffic = 0; traffic < healthy->traffics.size(); ++traffic)
        point.served = std::min({point.served, healthy->traffics[traffic].percentServed(),
                                 trouble->isBystander[traffic] ? trouble->traffics[traffic].percentServed() : 100});
    const System after = scenario.finalAfter();
    if (const std::string fault = whyHealthyDayFails(*healthy, after, plan->graph); !fault.empty())
        point.verdict = fmt::format("On a healthy day {}.", fault);
    else if (const std::string spread = whyNotContained(*trouble, trials.calmBeside(*trouble), after, plan->graph);
             !spread.empty())
        point.verdict = fmt::format("{}, {}.", capitalised(trouble->when), spread);
    else
        point = {value, true, point.served,
                 fmt::format("The healthy day holds, and {} the harm is contained.", trouble->when)};
    return point;
}

} // namespace

std::vector<StripPoint> computeStrip(const Scenario& scenario, const Address& address, Supervisor* supervisor) {
    const Axis axis = axisAlongSlider(scenario, address, 33);
    std::vector<StripPoint> strip(axis.values.size());
    forEachInParallel(strip.size(), {0, supervisor}, [&](std::size_t index) {
        const Value& value = axis.values[index];
        const Scenario changed = scenario.with({{address, value}});
        strip[index] =
            findFault(changed) ? StripPoint{toScalar(value)} : pointOf(changed, address, toScalar(value), supervisor);
        if (std::string& verdict = strip[index].verdict; !verdict.empty())
            verdict = fmt::format("With {} for the whole run:\n{}", describeValue(*address.setting, value), verdict);
    });
    return strip;
}

} // namespace lab
