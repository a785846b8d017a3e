#pragma once

#include "core/advice/symptom.h"
#include "core/analysis/containment.h"
#include "core/analysis/worst_case.h"

namespace lab::advice {

struct Rule;

/// All that the rules may read about one set of defences: the settings, their trials, and the reasoned worst case. Each
/// part is worked out when it is first asked for. Symptoms point into it, so it stays where it is. Once every rule has
/// been asked, it is safe to share between threads.
class Evidence {
public:
    Evidence(const Scenario& scenario, HealthyDays& days, const Workers& workers, const TrialSize& size = {});
    Evidence(Trials tried, std::shared_ptr<const HealthyDay> measured);
    Evidence(const Evidence&) = delete;
    Evidence& operator=(const Evidence&) = delete;
    ~Evidence() = default;

    std::unique_ptr<Evidence> with(const Remedy& remedy) const;

    Trials trials;
    const System system;                         ///< After, as it ends up.
    const std::shared_ptr<const HealthyDay> day; ///< How long calls take when nothing is broken.
    const Graph& graph = trials.plan().graph;
    const std::vector<Link>& links = trials.plan().links;

    /// Null if that service was left out, or the trial cannot be run.
    const TrialRun* broken(const std::string& service, Trial::Kind fault = Trial::Kind::Hang);
    /// Null if the scenario has no incident, or runs away in it.
    const TrialRun* incident() { return system.incidents.empty() ? nullptr : trials.find({Trial::Kind::Incident}); }
    /// The incident, or else the healthy day.
    const TrialRun& asWritten() { return incident() ? *incident() : trials.healthy(); }
    /// The points of success that a remedy adds to the scenario as it is written.
    double gainOf(const Remedy& remedy);
    /// The longest that the service takes to answer in the scenario's incident. Zero, if that does not reach it.
    Time slowestInIncident(const std::string& service) const;
    const std::vector<ChainBudget>& chains();
    /// In the healthy day, the scenario's own incident and each hang.
    const Symptoms& symptomsOf(const Rule& rule);

    Spread spreadIn(const TrialRun& run) { return spreadOf(run, trials.calmBeside(run), system, graph); }
    Quote quote(const TrialRun& run) const { return {graph, run}; }
    const LinkTally& tally(const TrialRun& run, const Link& link) const { return run.links[graph.linkIndex(link)]; }
    const ServiceTally& tally(const TrialRun& run, const std::string& service) const {
        return run.services[graph.serviceIndex(service)];
    }
    /// Over a host and its parts.
    template <class Count>
    Count sumAt(const TrialRun& run, const std::string& host, Count ServiceTally::* count) const {
        Count sum = tally(run, host).*count;
        for (const auto& [part, ofPart] : graph.hostsOfParts)
            sum += ofPart == host ? tally(run, part).*count : 0;
        return sum;
    }

    bool isService(const std::string& name) const { return system.services.contains(name); }
    /// Some user's request waits for it: no deferred call lies on the way.
    bool isAwaited(const Link& link) const { return awaited_.contains(link); }
    /// To the service or its parts.
    std::vector<Link> linksInto(const std::string& service) const;
    /// Every call that leads to the service, those into it among them.
    std::vector<Link> linksAbove(const std::string& service) const;
    /// Every call that it makes, and that those make.
    std::vector<Link> linksBelow(const std::string& service) const;

private:
    std::set<Link> awaited_;
    std::atomic<bool> hangsPrepared_ = false;
    mutable std::once_flag incidentTimed_;
    mutable Run timedIncident_;
    std::optional<std::vector<ChainBudget>> chains_;
    std::map<const Rule*, Symptoms> symptoms_;
};

} // namespace lab::advice
