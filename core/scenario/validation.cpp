#include "core/scenario/validation.h"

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

    std::optional<Fault> run(const std::vector<Address>& written) {
        checkNames();
        if (system_.duration == 0)
            fail({"duration"}, "this key is missing; say how long requests arrive, like duration = \"10s\"");
        if (system_.traffics.empty())
            fail({"traffic"}, "there is no traffic; add a [traffic.NAME] with to and rate");
        collectSettings();
        for (const Placed& placed : placed_)
            checkMentions(placed);
        for (const auto& [name, service] : system_.services)
            checkHost({"service", name, "part_of"}, name, service.partOf);
        for (const auto& [name, traffic] : system_.traffics)
            checkTraffic({"traffic", name}, traffic);
        for (const auto& [name, incident] : system_.incidents)
            checkIncident({"incident", name}, incident);
        if (!fault_)
            checkChanges();
        if (!fault_)
            checkGraph(written);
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
        for (const auto& [link, policy] : system_.calls)
            if (!policy.fallbackTo.empty())
                placed_.push_back({{}, {addressOf(link, &CallPolicy::fallbackTo), policy.fallbackTo}});
        for (const Override& set : scenario_.after)
            placed_.push_back({{"after"}, set});
        for (std::size_t index = 0; index < scenario_.changes.size(); ++index)
            for (const Override& set : scenario_.changes[index].sets)
                placed_.push_back({{"change", std::to_string(index + 1), "set"}, set});
    }

    void checkHost(const Path& path, const std::string& part, const std::string& host) {
        if (host.empty())
            return;
        requireName(path, system_.services, host, "service");
        if (host == part)
            fail(path, "a service cannot be a part of itself");
        else if (system_.hostOf(host) != host)
            fail(path, fmt::format("{} is itself a part, and cannot be a host; name {}", host, system_.hostOf(host)));
    }

    /// Each world is followed through its changes, since two chains that never hold together make no loop.
    void checkFallbacks() {
        const auto check = [&](const System& system, const Address& address) {
            const Link link{address.name, address.other};
            std::vector<std::string> chain = system.fallbacksOf(link);
            chain.insert(chain.begin(), link.callee);
            if (std::ranges::count(chain, chain.back()) > 1)
                fail(placeOfFallback(address, valueAt(system, address)),
                     "the fallbacks form a loop: " + joined(chain, " → "));
        };
        const auto isFallback = [](const Override& set) { return set.address.is(&CallPolicy::fallbackTo); };
        if (std::ranges::none_of(placed_, isFallback, &Placed::setting))
            return;
        World after = scenario_.world(Side::After);
        for (const Placed& placed : placed_)
            if (isFallback(placed.setting))
                for (const System* system : std::array<const System*, 2>{&system_, &after.system})
                    check(*system, placed.setting.address);
        std::vector<Override> ofInstant;
        for (auto change = after.changes.begin(); change != after.changes.end(); ++change) {
            for (const Override& set : change->sets)
                assign(after.system, set.address, set.value);
            std::ranges::copy_if(change->sets, std::back_inserter(ofInstant), isFallback);
            if (change + 1 == after.changes.end() || (change + 1)->at != change->at)
                for (const Override& set : std::exchange(ofInstant, {}))
                    check(after.system, set.address);
        }
    }

    Path placeOfFallback(const Address& address, const Value& value) const {
        const auto placed = std::ranges::find(placed_, Override{address, value}, &Placed::setting);
        return placed == placed_.end() ? pathOf(address) : placed->path();
    }

    void checkMentions(const Placed& placed) {
        if (const auto& [address, value] = placed.setting;
            address.is(&CallPolicy::fallbackTo) && value != noneOf(*address.setting))
            requireName(placed.path(), system_.services, std::get<std::string>(value), "service");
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
            if (const std::string& host = system_.hostOf(change.restart); host != change.restart)
                fail(path + Path{"restart"},
                     fmt::format("{} is a part, and only its host can restart; name {}", change.restart, host));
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

    void checkGraph(const std::vector<Address>& written) {
        const Graph graph(scenario_);
        if (graph.links.size() > limits::links) {
            fail({"service"},
                 fmt::format("there are {} calls, past the limit of {}", graph.links.size(), limits::links));
            return;
        }
        checkFallbacks();
        if (const std::vector<std::string> cycle = graph.findCycle(); !cycle.empty())
            fail(placeOfCall({cycle[cycle.size() - 2], cycle.back()}),
                 "the calls form a cycle: " + joined(cycle, " → "));
        const auto requireInPlace = [&](const Path& prefix, const Address& address) {
            if (const std::optional<std::string> cause = whyMisplaced(graph, address))
                fail(prefix + pathOf(address), *cause);
        };
        for (const Address& address : written)
            requireInPlace({}, address);
        for (const auto& [prefix, set] : placed_)
            requireInPlace(prefix, set.address);
    }

    Path placeOfCall(const Link& link) const {
        for (const Placed& placed : placed_) {
            const Address& address = placed.setting.address;
            if (address.is(&CallPolicy::fallbackTo) && address.name == link.caller &&
                placed.setting.value == Value(link.callee))
                return placed.path();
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

std::optional<Fault> findFault(const Scenario& scenario, const std::vector<Address>& written) {
    return Validator(scenario).run(written);
}

std::optional<std::string> whyMisplaced(const Graph& graph, const Address& address) {
    const Section section = address.setting->section();
    const Link hosts{graph.hostOf(address.name), graph.hostOf(address.other)};
    if (section == Section::Service && hosts.caller != address.name && !address.has(Trait::OfPart))
        return fmt::format("{} is a part of {}, and this setting is its host's; put it in [{}]", address.name,
                           hosts.caller, keyText({"service", hosts.caller}));
    if (address.is(&CallPolicy::share) && std::ranges::binary_search(graph.traffics, address.name))
        return "every request of a traffic makes its call; lower the traffic's rate instead";
    if (section != Section::Call || graph.hasCallFor(address))
        return std::nullopt;
    if (graph.hasLink({address.name, address.other}))
        return fmt::format("connections are kept between hosts, and not their parts; put this in [{}]",
                           keyText({"call", hosts.caller, hosts.callee}));
    if (graph.hostLinks.contains({address.name, address.other}))
        return fmt::format("the call from {} to {} holds only the settings of its connections; put this on the call to "
                           "or from the part",
                           address.name, address.other);
    return fmt::format("{} never calls {}, so this would do nothing", address.name, address.other);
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
