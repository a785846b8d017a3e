#include "core/advice/evidence.h"

#include "core/advice/rules.h"
#include "core/scenario/input_error.h"

namespace lab::advice {
namespace {

/// Follows calls from the names in `reached`, in the direction from one end of a link to the other, and keeps the order
/// of `links`.
std::vector<Link> follow(const std::vector<Link>& links, std::set<std::string> reached, std::string Link::* from,
                         std::string Link::* to, const std::function<bool(const Link&)>& passes = {}) {
    std::multimap<std::string, std::size_t> leaving;
    for (std::size_t index = 0; index < links.size(); ++index)
        if (!passes || passes(links[index]))
            leaving.emplace(links[index].*from, index);
    std::set<std::size_t> crossed;
    for (std::vector<std::string> open(reached.begin(), reached.end()); !open.empty();) {
        auto [entry, end] = leaving.equal_range(open.back());
        for (open.pop_back(); entry != end; ++entry)
            if (crossed.insert(entry->second).second && reached.insert(links[entry->second].*to).second)
                open.push_back(links[entry->second].*to);
    }
    std::vector<Link> found;
    found.reserve(crossed.size());
    for (const std::size_t index : crossed)
        found.push_back(links[index]);
    return found;
}

std::set<std::string> withParts(const Graph& graph, const std::string& service) {
    std::set<std::string> names{service};
    for (const auto& [part, host] : graph.hostsOfParts)
        if (host == service)
            names.insert(part);
    return names;
}

} // namespace

Evidence::Evidence(const Scenario& scenario, HealthyDays& days, const Workers& workers, const TrialSize& size)
    : Evidence(Trials(scenario, std::make_shared<const TrialPlan>(scenario, size), workers),
               days.steady(scenario.finalAfter(), workers.supervisor)) {}

Evidence::Evidence(Trials tried, std::shared_ptr<const HealthyDay> measured)
    : trials(std::move(tried)), system(trials.scenario().finalAfter()), day(std::move(measured)) {
    const std::vector<Link> awaited =
        follow(links, {graph.traffics.begin(), graph.traffics.end()}, &Link::caller, &Link::callee,
               [this](const Link& link) { return !system.policy(link).deferred; });
    awaited_.insert(awaited.begin(), awaited.end());
}

std::unique_ptr<Evidence> Evidence::with(const Remedy& remedy) const {
    return std::make_unique<Evidence>(trials.with(remedy), day);
}

const TrialRun* Evidence::broken(const std::string& service, Trial::Kind fault) {
    if (!trials.plan().isBroken(service))
        return nullptr;
    // Whoever asks for one hang soon asks for the rest.
    if (fault == Trial::Kind::Hang && !hangsPrepared_.exchange(true))
        trials.prepare(trials.eachWith(fault));
    return trials.find({fault, service});
}

double Evidence::gainOf(const Remedy& remedy) {
    Trials changed = trials.with(remedy);
    const TrialRun* run = changed.find(asWritten().trial);
    return run ? run->percentServed() - asWritten().percentServed() : 0;
}

Time Evidence::slowestInIncident(const std::string& service) const {
    const std::vector<Link> below = linksBelow(service);
    if (std::ranges::none_of(system.incidents, [&](const auto& entry) {
            const auto isHit = [&](const std::string& name) { return system.isHitWith(name, entry.second.service); };
            return entry.second.kind == IncidentKind::Surge || isHit(service) ||
                   std::ranges::any_of(below, isHit, &Link::callee);
        }))
        return 0;
    std::call_once(incidentTimed_, [&] {
        try {
            timedIncident_ =
                simulate(trials.scenario().world(Side::After), graph, {.supervisor = trials.workers().supervisor});
        } catch (const InputError&) {
            timedIncident_.services.resize(graph.services.size());
        }
    });
    return timedIncident_.services[graph.serviceIndex(service)].replies.percentile(p100).value_or(0);
}

const std::vector<ChainBudget>& Evidence::chains() {
    if (!chains_) {
        std::vector<ChainBudget>& all = chains_.emplace();
        for (const std::string& traffic : graph.traffics)
            all.push_back(budgetOf(system, traffic, day.get()));
    }
    return *chains_;
}

const Symptoms& Evidence::symptomsOf(const Rule& rule) {
    if (const auto known = symptoms_.find(&rule); known != symptoms_.end())
        return known->second;
    Symptoms found;
    if (rule.find) {
        rule.find(*this, found);
        // Several traffics can cross one place, which is still one symptom: its worst.
        std::ranges::stable_sort(found, {}, &Symptom::level);
        std::set<std::string> places;
        std::erase_if(found, [&](const Symptom& symptom) { return !places.insert(symptom.where).second; });
    } else {
        std::vector<Trial> wanted = trials.eachWith(Trial::Kind::Hang);
        wanted.insert(wanted.end(), {{Trial::Kind::NoFault}, {Trial::Kind::NoIncident}, {Trial::Kind::Incident}});
        trials.prepare(wanted);
        // With no incident this is the healthy day, on which nothing spreads but jobs can still be lost.
        rule.findIn(*this, asWritten(), found);
        for (const std::string& service : trials.plan().services)
            if (const TrialRun* hang = broken(service))
                rule.findIn(*this, *hang, found);
    }
    return symptoms_[&rule] = std::move(found);
}

std::vector<Link> Evidence::linksInto(const std::string& service) const {
    std::vector<Link> found;
    std::ranges::copy_if(links, std::back_inserter(found),
                         [&](const Link& link) { return system.isHitWith(link.callee, service); });
    return found;
}

std::vector<Link> Evidence::linksAbove(const std::string& service) const {
    return follow(links, withParts(graph, service), &Link::callee, &Link::caller);
}

std::vector<Link> Evidence::linksBelow(const std::string& service) const {
    return follow(links, withParts(graph, service), &Link::caller, &Link::callee);
}

} // namespace lab::advice
