#include "core/scenario/validation.h"

#include "core/scenario/graph.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace lab {
namespace {

class Validator {
public:
    explicit Validator(const Scenario& scenario) : scenario_(scenario), system_(scenario.system) {}

    std::optional<Fault> run() {
        checkNames();
        if (system_.duration == 0)
            fail({"duration"}, "this key is missing; say how long requests arrive, like duration = \"10s\"");
        if (system_.traffics.empty())
            fail({"traffic"}, "there is no traffic; add a [traffic.NAME] with to and rate");
        collectSettings();
        for (const Placed& placed : placed_)
            checkMentions(placed);
        for (const auto& [name, traffic] : system_.traffics)
            checkTraffic({"traffic", name}, traffic);
        for (const auto& [name, incident] : system_.incidents)
            checkIncident({"incident", name}, incident);
        if (!fault_)
            checkChanges();
        if (!fault_)
            checkGraph();
        return fault_;
    }

private:
    struct Placed {
        Path prefix;
        Override setting;
        Path path() const { return prefix + pathOf(setting.address); }
    };

    void fail(Path path, std::string cause) {
        if (!fault_)
            fault_ = Fault{std::move(path), std::move(cause)};
    }

    template <class Map>
    void requireName(const Path& path, const Map& known, const std::string& name, std::string_view what) {
        if (name.empty())
            fail(path, fmt::format("this key is missing; it names a {}", what));
        else if (!fault_ && !known.contains(name))
            fail(path, fmt::format("there is no {} \"{}\"{}", what, name, suggestion(name, namesIn(known))));
    }

    void checkNames() {
        const auto check = [&](const std::string& section, const auto& things) {
            for (const auto& entry : things)
                if (const auto cause = nameFault(entry.first))
                    fail({section, entry.first}, *cause);
        };
        check("service", system_.services);
        check("traffic", system_.traffics);
        check("incident", system_.incidents);
        for (const auto& entry : system_.traffics)
            if (system_.services.contains(entry.first))
                fail({"traffic", entry.first},
                     "a service has this name too; traffic and services need different names");
    }

    /// Every route of Before, and every override, with the place where it stands.
    void collectSettings() {
        for (const auto& [name, service] : system_.services)
            placed_.push_back({{}, {addressOf(&Service::calls, name), service.calls}});
        for (const auto& [name, traffic] : system_.traffics)
            for (const auto& [service, route] : traffic.routes)
                placed_.push_back({{}, {addressOf(&Traffic::routes, name, service), route}});
        for (const Override& set : scenario_.after)
            placed_.push_back({{"after"}, set});
        for (std::size_t index = 0; index < scenario_.changes.size(); ++index)
            for (const Override& set : scenario_.changes[index].sets)
                placed_.push_back({{"change", std::to_string(index + 1), "set"}, set});
    }

    void checkMentions(const Placed& placed) {
        if (const auto* route = std::get_if<Route>(&placed.setting.value))
            for (const std::string& callee : calleesOf(*route))
                if (!system_.services.contains(callee))
                    requireName(placed.path(), system_.services, callee, "service");
    }

    void checkTraffic(const Path& path, const Traffic& traffic) {
        requireName(path + Path{"to"}, system_.services, traffic.to, "service");
        if (traffic.every == never && traffic.rate == noNumber && traffic.users == unlimited)
            fail(path, "it needs every, rate or users, to say how requests arrive");
        if (traffic.users != unlimited && (traffic.think.isNone() || traffic.think.mean() == 0))
            fail(path + Path{"think"}, "users need a think time above zero");
        if (traffic.rampTo != noNumber && traffic.rate == noNumber)
            fail(path + Path{"ramp_to"}, "a ramp needs a rate to start from");
        if (traffic.until <= traffic.start)
            fail(path + Path{"until"}, "it must be later than start");
    }

    void checkIncident(const Path& path, const Incident& incident) {
        const bool surge = incident.kind == IncidentKind::Surge;
        if (surge || !incident.traffic.empty())
            requireName(path + Path{"traffic"}, system_.traffics, incident.traffic, "traffic");
        if (!surge || !incident.service.empty())
            requireName(path + Path{"service"}, system_.services, incident.service, "service");
        if (!surge && !incident.traffic.empty())
            fail(path + Path{"traffic"}, "only a surge names a traffic");
        if (surge && incident.factor == noNumber)
            fail(path, "a surge needs a factor");
        if (incident.kind == IncidentKind::Slow && incident.latency.isNone() && incident.factor == noNumber)
            fail(path, "a slow incident needs a latency or a factor");
        if (incident.kind == IncidentKind::Trickle && (incident.latency.isNone() || incident.gap == never))
            fail(path, "a trickle needs a latency and a gap");
        if (incident.until <= incident.from)
            fail(path + Path{"until"}, "it must be later than from");
    }

    void checkChanges() {
        std::vector<std::size_t> order(scenario_.changes.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        std::ranges::stable_sort(order, {}, [&](std::size_t index) { return scenario_.changes[index].at; });
        System changed = system_;
        for (const std::size_t index : order) {
            const Change& change = scenario_.changes[index];
            const Path path{"change", std::to_string(index + 1)};
            if (!change.restart.empty())
                requireName(path + Path{"restart"}, system_.services, change.restart, "service");
            for (const Override& set : change.sets)
                assign(changed, set.address, set.value);
            for (const Override& set : change.sets) {
                const std::string& name = set.address.name;
                if (set.address.setting->section() == Section::Traffic)
                    checkTraffic(path + Path{"set", "traffic", name}, changed.traffics.at(name));
                else if (set.address.setting->section() == Section::Incident)
                    checkIncident(path + Path{"set", "incident", name}, changed.incidents.at(name));
            }
        }
    }

    void checkGraph() {
        const Graph graph(scenario_);
        if (graph.links.size() > limits::links) {
            fail({"service"},
                 fmt::format("there are {} calls, past the limit of {}", graph.links.size(), limits::links));
            return;
        }
        if (const std::vector<std::string> cycle = graph.findCycle(); !cycle.empty())
            fail(placeOfCall({cycle[cycle.size() - 2], cycle.back()}),
                 "the calls form a cycle: " + joined(cycle, " → "));
        const auto requireLink = [&](const Path& prefix, const Link& link) {
            if (!graph.hasLink(link))
                fail(prefix + Path{"call", link.caller, link.callee},
                     fmt::format("{} never calls {}, so this would do nothing", link.caller, link.callee));
        };
        for (const auto& entry : system_.calls)
            requireLink({}, entry.first);
        for (const auto& [prefix, set] : placed_)
            if (set.address.setting->section() == Section::Call)
                requireLink(prefix, {set.address.name, set.address.other});
    }

    Path placeOfCall(const Link& link) const {
        for (const Placed& placed : placed_) {
            const Address& address = placed.setting.address;
            const auto* route = std::get_if<Route>(&placed.setting.value);
            if (route && (address.is(&Traffic::routes) ? address.other : address.name) == link.caller &&
                std::ranges::count(calleesOf(*route), link.callee) > 0)
                return placed.path();
        }
        return {"service", link.caller};
    }

    const Scenario& scenario_;
    const System& system_;
    std::vector<Placed> placed_;
    std::optional<Fault> fault_;
};

} // namespace

std::optional<Fault> findFault(const Scenario& scenario) {
    return Validator(scenario).run();
}

std::optional<std::string> nameFault(const std::string& name) {
    if (trimmed(name).empty())
        return "a name cannot be blank";
    if (name.size() > limits::nameBytes)
        return fmt::format("the name is past the limit of {} bytes", limits::nameBytes);
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }))
        return "a name cannot hold a tab, a line break or another control character";
    return std::nullopt;
}

} // namespace lab
