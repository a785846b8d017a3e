#include "core/analysis/trials.h"

#include "core/scenario/input_error.h"
#include "core/scenario/stated_limits.h"

#include <cmath>

namespace lab {
namespace {

template <class Tally, class Count>
std::int64_t sumOver(const std::vector<Tally>& tallies, Count count) {
    std::int64_t sum = 0;
    for (const Tally& tally : tallies)
        sum += std::invoke(count, tally);
    return sum;
}

} // namespace

std::int64_t TrialRun::offered() const {
    return sumOver(traffics, &TrafficTally::offered);
}

double TrialRun::percentServed() const {
    return offered() == 0 ? 100
                          : 100 * static_cast<double>(sumOver(traffics, &TrafficTally::successes)) /
                                static_cast<double>(offered());
}

std::int64_t TrialRun::orphanWrites() const {
    return sumOver(services, &ServiceTally::orphanWrites);
}

std::int64_t TrialRun::duplicateWrites() const {
    return sumOver(services, &ServiceTally::duplicateWrites);
}

std::int64_t TrialRun::lostJobs() const {
    return sumOver(links, [](const LinkTally& link) { return link.count(CallEvent::DeferredFailed); });
}

Trials::Trials(Scenario tried, std::shared_ptr<const TrialPlan> plan, Workers workers, Side side)
    : scenario_(std::move(tried)), plan_(std::move(plan)), workers_(workers), side_(side) {}

Trials Trials::with(const std::vector<Override>& settings) const {
    Trials changed(scenario_.with(settings), plan_, workers_, side_);
    changed.work_ = work_;
    return changed;
}

/// Where several trials are the same run, one stands for them all.
Trial Trials::plainest(const Trial& trial) const {
    using enum Trial::Kind;
    const bool isHealthy = trial.kind == NoIncident || (trial.kind == Incident && scenario_.system.incidents.empty());
    if (!isHealthy)
        return trial;
    return {scenario_.changes.empty() && plan_->costOf(Healthy) == plan_->costOf(NoIncident) ? Healthy : NoIncident};
}

const Trials::Result* Trials::known(const Trial& trial) const {
    const std::scoped_lock lock(*mutex_);
    const auto found = results_.find(plainest(trial));
    return found == results_.end() ? nullptr : &found->second;
}

Trials::Result Trials::tryOut(const Trial& trial) const {
    try {
        Staging staging = plan_->stage(scenario_, trial);
        const System& system = staging.scenario.system;
        TrialRun run{simulate(staging.scenario.world(side_), plan_->graph,
                              {.range = staging.range, .replyTimes = false, .supervisor = workers_.supervisor}),
                     trial,
                     std::move(staging.when),
                     {},
                     {},
                     {staging.range.from, system.duration}};
        for (const auto& [name, incident] : system.incidents)
            run.incidents.push_back(incident);
        for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic)
            run.isBystander.push_back(std::ranges::none_of(run.incidents, [&](const Incident& incident) {
                return incident.kind == IncidentKind::Surge ? incident.traffic == plan_->graph.traffics[traffic]
                                                            : plan_->needs(traffic, incident.service);
            }));
        return {std::move(run)};
    } catch (const InputError&) {
        return {.refusal = std::current_exception()};
    }
}

void Trials::prepare(const std::vector<Trials*>& worlds, const std::vector<Trial>& wanted) {
    struct Job {
        Trials* world;
        Trial trial;
        Result result{};
    };
    std::vector<Job> jobs;
    for (Trials* world : worlds) {
        std::set<Trial> missing;
        for (const Trial& trial : wanted)
            if (const Trial plain = world->plainest(trial); !world->known(plain) && missing.insert(plain).second)
                jobs.push_back({world, plain});
    }
    if (jobs.empty())
        return;
    // The longest go first, so that no core is left alone with one at the end.
    std::ranges::stable_sort(jobs, std::greater(),
                             [](const Job& job) { return job.world->plan_->costOf(job.trial.kind); });
    forEachInParallel(jobs.size(), worlds[0]->workers_,
                      [&](std::size_t index) { jobs[index].result = jobs[index].world->tryOut(jobs[index].trial); });
    for (auto& [world, trial, result] : jobs) {
        const std::int64_t expected = std::llround(std::min(world->plan_->costOf(trial.kind), 1e12));
        // A run is refused only once it has shown that it runs away.
        const std::int64_t refused = trial.kind == Trial::Kind::NearTimeout ? 0 : limits::freeRepeats;
        *world->work_ += result.run ? std::max(expected, sumOver(result.run->links, &LinkTally::attempts)) : refused;
        const std::scoped_lock lock(*world->mutex_);
        world->results_.emplace(trial, std::move(result));
    }
}

void Trials::prepare(const std::vector<Trial>& wanted) {
    prepare({this}, wanted);
}

const TrialRun* Trials::find(const Trial& trial) {
    prepare({trial});
    const std::optional<TrialRun>& run = known(trial)->run;
    return run ? &*run : nullptr;
}

const TrialRun& Trials::at(const Trial& trial) {
    if (const TrialRun* run = find(trial))
        return *run;
    std::rethrow_exception(known(trial)->refusal);
}

std::vector<Trial> Trials::eachWith(Trial::Kind fault) const {
    std::vector<Trial> trials;
    trials.reserve(plan_->services.size());
    for (const std::string& service : plan_->services)
        trials.push_back({fault, service});
    return trials;
}

} // namespace lab
