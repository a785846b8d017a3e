#include "tests/support/random_scenario.h"

#include "core/analysis/effect.h"
#include "core/scenario/reader.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/value_text.h"

#include <QtGlobal>
#include <fmt/format.h>
#include <iostream>

namespace lab::test {
namespace {

Time randomTime() {
    return oneOf(std::array{10, 20, 50, 100, 100, 200, 300, 500, 1000}) * millisecond;
}

Latency randomLatency() {
    const Time time = randomTime() / 2;
    const std::array<Latency, 7> shapes{Latency::fixed(0),
                                        Latency::fixed(time),
                                        Latency::fixed(2 * time),
                                        {Latency::Shape::LogNormal, time / 2, time * 2},
                                        {Latency::Shape::Exponential, time},
                                        {Latency::Shape::Uniform, time / 2, time},
                                        {Latency::Shape::Measured, 0, 0, {{0.5, time}, {0.99, 3 * time}}}};
    return oneOf(shapes);
}

std::string randomRoute(int caller, int services) {
    Route route;
    for (int callee = caller + 1; callee < services; ++callee) {
        if (!chance(55))
            continue;
        if (route.empty() || chance(65))
            route.emplace_back();
        route.back().push_back(fmt::format("s{}", callee));
    }
    return tomlText(settingOf(&Service::calls), route);
}

std::string randomSkeleton() {
    const int services = pick(1, 4);
    std::string text =
        fmt::format("# first comment\nformat = 1\nduration = \"2s\" # second comment\nseed = {}\n", pick(0, 1000));
    for (int traffic = pick(1, 2); traffic-- > 0;) {
        const std::array paces{R"(every = "50ms")", "rate = 20", R"(users = 3, think = "100ms")",
                               R"(every = "500ms", batch = 6)", "rate = 5, ramp_to = 40"};
        text += fmt::format("traffic.t{} = {{ to = \"s0\", {}{} }}\n", traffic, oneOf(paces),
                            chance(40) ? ", route.s0 = " + randomRoute(0, services) : "");
    }
    const int form = pick(0, 2);
    text += form == 1 ? "\n[service] # third comment\n" : "# third comment\n";
    for (int service = 0; service < services; ++service) {
        const std::array forms{"\n[service.s{}]\ncalls = {}\n", "s{} = {{ calls = {} }}\n", "service.s{}.calls = {}\n"};
        text += fmt::format(fmt::runtime(forms.at(static_cast<std::size_t>(form))), service,
                            randomRoute(service, services));
    }
    return text;
}

bool isFree(const Address& address) {
    const Section section = address.setting->section();
    return address.setting->type() != ValueType::Calls && address.setting->type() != ValueType::Name &&
           (section == Section::Service || section == Section::Call || address.is(&Traffic::deadline));
}

/// Later services only, so that there is no cycle and no loop.
Override randomFallback(const System& system, const Link& link) {
    const auto later = std::ranges::subrange(system.services.upper_bound(link.callee), system.services.end());
    const std::string name =
        later.empty() || chance(15)
            ? ""
            : std::next(later.begin(), pick(0, static_cast<int>(std::ranges::distance(later)) - 1))->first;
    return {addressOf(link, &CallPolicy::fallbackTo), name};
}

ScenarioFile withRandomPartsAndFallbacks(ScenarioFile file) {
    const std::string host = oneOf(file.scenario.system.services).first;
    const bool hasParts = chance(35);
    for (const std::string& name : namesIn(file.scenario.system.services))
        if (hasParts && name != host && chance(60))
            file = withDesign(file, addressOf(&Service::partOf, name), host);
    for (const Link& link : Graph(file.scenario).links)
        if (chance(12)) {
            const auto [address, value] = randomFallback(file.scenario.system, link);
            file = withDesign(file, address, value);
        }
    return file;
}

} // namespace

bool holdsFor(int cases, const std::function<void()>& property) {
    rc::detail::TestParams parameters;
    parameters.seed = 20'270'102;
    parameters.maxSuccess = cases * std::max(1, qEnvironmentVariableIntValue("LAB_PROPERTY_SCALE"));
    const rc::detail::TestResult result =
        rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata(), parameters);
    if (!result.is<rc::detail::SuccessResult>())
        rc::detail::printResultMessage(result, std::cerr);
    return result.is<rc::detail::SuccessResult>();
}

int pick(int low, int high) {
    return *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1)));
}

bool chance(int percent) {
    return pick(0, 99) < percent;
}

Value randomValue(const Setting& setting) {
    if (setting.range.allowsNone && chance(15))
        return noneOf(setting);
    switch (setting.type()) {
    case ValueType::Duration:
        return setting.is(&Service::reserve) ? randomTime() / 10 : randomTime();
    case ValueType::Count:
        return std::int64_t{pick(static_cast<int>(setting.range.min), setting.is(&CallPolicy::retries) ? 2 : 4)};
    case ValueType::Number:
        return setting.is(&Service::rateLimit) ? 15.0 : oneOf(std::array{0.1, 0.5, 1.0});
    case ValueType::Switch:
        return !setting.is(&CallPolicy::deferred) || chance(50);
    case ValueType::Choice:
        return std::int64_t{pick(0, static_cast<int>(setting.range.choices.size()) - 1)};
    default:
        return randomLatency();
    }
}

Override randomDefence(const Scenario& scenario) {
    std::vector<Address> addresses = everySettingOf(scenario.system, Graph(scenario));
    std::erase_if(addresses, [](const Address& address) { return !isFree(address) || address.setting->isWorld(); });
    const Address address = oneOf(addresses);
    return {address, randomValue(*address.setting)};
}

ScenarioFile randomScenario(Allowed allowed) {
    ScenarioFile file = withRandomPartsAndFallbacks(readScenario(randomSkeleton()));
    TomlText text(file.text);
    const int density = oneOf(std::array{5, 15, 35});
    for (const Address& address : everySettingOf(file.scenario.system, Graph(file.scenario))) {
        const bool basic = address.is(&Service::latency) || address.is(&Service::threads) ||
                           address.is(&Service::queue) || address.is(&Service::budget) ||
                           address.is(&Traffic::deadline) || address.is(&CallPolicy::totalTimeout) ||
                           address.is(&Service::writes);
        if (isFree(address) && chance(basic ? 60 : address.is(&CallPolicy::connections) ? 35 : density))
            writeSetting(text, address, randomValue(*address.setting));
    }
    file = readScenario(text.text());
    for (int incident = pick(0, 3); incident-- > 0;) {
        const std::string name = fmt::format("i{}", incident);
        const Time from = randomTime();
        file = withIncident(file, name, oneOf(file.scenario.system.services).first,
                            {from, chance(25) ? never : from + randomTime()});
        file = withSettings(file, {{addressOf(&Incident::latency, name), randomLatency()},
                                   {addressOf(&Incident::share, name), chance(50) ? 1.0 : 0.5}});
        file = withIncidentKind(file, name, static_cast<IncidentKind>(pick(0, 9)));
    }
    for (int count = allowed.overrides ? pick(0, 4) : 0; count-- > 0;)
        file = withSettings(file, {randomDefence(file.scenario)});
    for (int count = allowed.changes ? pick(0, 3) : 0; count-- > 0;) {
        const System& system = file.scenario.system;
        const auto [address, value] =
            chance(8) ? randomFallback(system, oneOf(Graph(system).links)) : randomDefence(file.scenario);
        file = chance(25) ? withRestart(file, randomTime(), system.hostOf(oneOf(system.services).first))
                          : withSettingFrom(file, randomTime(), address, value);
    }
    RC_LOG() << file.text;
    return file;
}

} // namespace lab::test
