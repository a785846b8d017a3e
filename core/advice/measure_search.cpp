#include "core/advice/measure_search.h"

#include "core/advice/prescription.h"
#include "core/advice/weighing.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab::advice {
namespace {

/// The search runs thousands of trials, so its own are short. What it reports comes from trials of the usual size.
constexpr TrialSize briefTrials{
    .faultRequests = 150, .faultAttempts = 8e4, .usualFault = 20 * second, .shortestFault = 4 * second};
/// In points of one trial. A setting has to earn its place.
constexpr double costOfSetting = 0.4;

/// Climbs one measure at a time. It judges each on the faults of the services that it bears on.
class Search {
public:
    explicit Search(Evidence& start) : start_(start), present_(start.with({})) {}

    Measures run() {
        // What goes wrong with nothing broken, or in the scenario's own incident, is in none of the faults.
        mendWhile([](const Rule& rule) {
            return rule.isAboutHealthyDay || rule.find == abandonedWork || rule.find == leakedSlots ||
                   rule.find == retryWithoutKey || rule.find == missingRetry;
        });
        for (const std::vector<Measures>& choices : measuresEverywhere(*present_))
            takeBest(choices, start_.trials.plan().services, start_.trials.plan().services);
        for (int round = 0; round < 2; ++round)
            for (const Measure::Kind kind : kindsToSearch)
                for (const std::string& service : innermostFirst())
                    improve(kind, service, round > 0);
        prune(false);
        mendWhile([](const Rule&) { return true; });
        prune(true);
        return measures_;
    }

    bool ranOut() const { return ranOut_; }

private:
    struct Candidate {
        Measures measures;
        std::unique_ptr<Evidence> evidence;
        double gain = 0;
        std::optional<Trial> shownBy{};
    };

    bool hasWorkLeft(double share) const {
        const double done = start_.trials.workDone() / limits::protectWork;
        beginStage(start_.trials.workers().supervisor, 0.9 * std::min(1.0, done), 0.9 * std::min(1.0, done));
        return done < share;
    }

    std::vector<std::string> innermostFirst() const {
        std::vector<std::string> services = start_.trials.plan().services;
        std::map<std::string, std::size_t> below;
        for (const std::string& service : services)
            below[service] = start_.linksBelow(service).size();
        std::ranges::stable_sort(services, {}, [&](const std::string& service) { return below.at(service); });
        return services;
    }

    /// Itself first, and then the most exposed.
    std::vector<std::string> atOrBelow(const std::string& service) const {
        std::set<std::string> below{start_.system.hostOf(service)};
        for (const Link& link : start_.linksBelow(service))
            below.insert(link.callee);
        for (const Link& link : start_.linksInto(service))
            below.insert(link.callee);
        std::vector<std::string> services{service};
        std::ranges::copy_if(start_.trials.plan().services, std::back_inserter(services),
                             [&](const std::string& name) { return name != service && below.contains(name); });
        return services;
    }

    std::vector<Trial> faultsOf(const std::vector<std::string>& services) const {
        using enum Trial::Kind;
        std::vector<Trial> trials;
        for (const std::string& service : services) {
            // A hang with no end loses every job whatever is done, and one that ends shows which are kept.
            const bool hasOnlyJobs = std::ranges::none_of(start_.linksInto(service),
                                                          [&](const Link& link) { return start_.isAwaited(link); });
            for (const Trial::Kind kind : {hasOnlyJobs ? Stall : Hang, Slow, Errors, NearTimeout})
                trials.push_back({kind, service});
        }
        // A long incident is too costly to run for every choice, and is still checked before one is kept.
        const TrialPlan& plan = start_.trials.plan();
        if (const TrialRun* own = start_.incident();
            own && plan.costOf(Trial::Kind::Incident) < 5 * plan.costOf(Hang) &&
            std::ranges::any_of(services, [&](const std::string& name) { return own->strikes(name); }))
            trials.push_back(own->trial);
        return trials;
    }

    Candidate candidateOf(Measures measures) const {
        std::unique_ptr<Evidence> evidence = start_.with(settingsOf(start_.system, measures));
        return {std::move(measures), std::move(evidence)};
    }

    /// Its gain on the present measures over these trials. More side effects in all are never a gain.
    void weigh(Candidate& candidate, const std::vector<Trial>& trials) {
        const auto size = [&](const Measures& measures) {
            return static_cast<double>(settingsOf(start_.system, measures).size());
        };
        candidate.gain = costOfSetting * (size(measures_) - size(candidate.measures));
        double largest = 0;
        std::int64_t sideEffects = 0;
        std::int64_t chance = 0;
        for (const Trial& trial : trials) {
            const TrialRun* old = present_->trials.find(trial);
            const TrialRun* changed = candidate.evidence->trials.find(trial);
            if (!old || !changed) {
                candidate.gain -= old && trial.kind != Trial::Kind::NearTimeout ? 100 : 0;
                continue;
            }
            // A fault just under the timeout follows a new timeout, and then the two have not met the same one.
            if (old->when != changed->when)
                continue;
            const double gain = scoreOf(*candidate.evidence, *changed) - scoreOf(*present_, *old);
            candidate.gain += trial.kind == Trial::Kind::NearTimeout ? gain / 4 : gain;
            if (std::abs(gain) > largest) {
                largest = std::abs(gain);
                candidate.shownBy = trial;
            }
            for (const auto count : {&TrialRun::orphanWrites, &TrialRun::duplicateWrites, &TrialRun::lostJobs})
                sideEffects += (changed->*count)() - (old->*count)();
            chance += old->orphanWrites() / 20 + orphansByChance(*old, *changed, start_);
        }
        if (sideEffects > chance)
            candidate.gain = std::min(candidate.gain, -1.0);
    }

    bool adoptIfSafe(Candidate& candidate) {
        if (!harmOnHealthyDay(*present_, *candidate.evidence).empty() ||
            !harmInIncident(start_, *candidate.evidence).empty())
            return false;
        measures_ = std::move(candidate.measures);
        present_ = std::move(candidate.evidence);
        return true;
    }

    /// Screens the choices on a few services, and confirms the best on all that they bear on.
    bool takeBest(const std::vector<Measures>& choices, const std::vector<std::string>& screened,
                  const std::vector<std::string>& confirmed) {
        std::vector<Candidate> candidates;
        std::vector<Trials*> worlds{&present_->trials};
        for (const Measures& choice : choices) {
            Measures measures = measures_;
            for (const Measure& added : choice) {
                std::erase_if(measures, [&](const Measure& old) {
                    return old.kind == added.kind && old.service == added.service && !added.settings.empty();
                });
                if (!worthTrying(start_.system, {added.settings}).empty())
                    measures.push_back(added);
            }
            Candidate candidate = candidateOf(std::move(measures));
            const auto isSame = [&](const Candidate& other) {
                return other.evidence->system == candidate.evidence->system;
            };
            if (candidate.evidence->system != present_->system && std::ranges::none_of(candidates, isSame))
                worlds.push_back(&candidates.emplace_back(std::move(candidate)).evidence->trials);
        }
        if (candidates.empty())
            return false;
        const std::vector<Trial> screening = faultsOf(screened);
        Trials::prepare(worlds, screening);
        for (Candidate& candidate : candidates)
            weigh(candidate, screening);
        std::ranges::stable_sort(candidates, std::greater(), &Candidate::gain);
        for (Candidate& candidate : candidates) {
            if (candidate.gain <= costOfSetting)
                break;
            Trials::prepare({&present_->trials, &candidate.evidence->trials}, faultsOf(confirmed));
            weigh(candidate, faultsOf(confirmed));
            if (choices[0].size() == 1 && !candidate.measures.empty())
                candidate.measures.back().shownBy = candidate.shownBy;
            if (candidate.gain > costOfSetting && adoptIfSafe(candidate))
                return true;
        }
        return false;
    }

    bool hasContainmentAt(const std::string& service) const {
        return std::ranges::any_of(measures_, [&](const Measure& measure) {
            return containsOnly(measure.kind) && measure.service == service;
        });
    }

    bool spreadsFrom(const std::vector<std::string>& services) {
        const std::vector<Trial> trials = faultsOf(services);
        present_->trials.prepare(trials);
        return std::ranges::any_of(trials, [&](const Trial& trial) {
            const TrialRun* run = present_->trials.find(trial);
            return run &&
                   (present_->spreadIn(*run) ||
                    std::ranges::any_of(run->services, [](const ServiceTally& tally) { return tally.leftQueued > 0; }));
        });
    }

    void improve(Measure::Kind kind, const std::string& service, bool isAgain) {
        constexpr std::size_t mostScreened = 3;
        // A quarter of the work is kept for pruning.
        if (!hasWorkLeft(0.7)) {
            ranOut_ = ranOut_ || !isAgain;
            return;
        }
        std::vector<Measures> choices;
        for (Measure& measure : measuresAt(*present_, kind, service))
            choices.push_back({std::move(measure)});
        const std::vector<std::string> services = atOrBelow(service);
        const std::size_t screened =
            kind == Measure::Kind::ClientBulkhead ? services.size() : std::min(mostScreened, services.size());
        const std::vector<std::string> few(services.begin(), services.begin() + static_cast<std::ptrdiff_t>(screened));
        if (!choices.empty() && (!containsOnly(kind) || spreadsFrom(few) || (isAgain && hasContainmentAt(service))))
            takeBest(choices, few, services);
    }

    bool bringsProblem(Evidence& changed) {
        return std::ranges::any_of(rules(), [&](const Rule& rule) {
            return std::ranges::count(changed.symptomsOf(rule), problem, &Symptom::level) >
                   std::ranges::count(present_->symptomsOf(rule), problem, &Symptom::level);
        });
    }

    /// Drops each measure that the others have made needless, the outermost first, so that retries stay where the fault
    /// is.
    void prune(bool keepsAdviceQuiet) {
        const std::vector<std::string> order = innermostFirst();
        if (!keepsAdviceQuiet)
            std::ranges::stable_sort(measures_, {}, [&](const Measure& measure) {
                return measure.kind == Measure::Kind::Mend ? -1
                                                           : std::ranges::find(order, measure.service) - order.begin();
            });
        for (std::size_t index = measures_.size(); index-- > 0 && hasWorkLeft(keepsAdviceQuiet ? 1.2 : 1);) {
            const bool isMend = measures_[index].kind == Measure::Kind::Mend;
            if (isMend && !keepsAdviceQuiet)
                continue;
            Candidate candidate = candidateOf(without(measures_, index));
            const std::vector<Trial> trials =
                faultsOf(isMend ? start_.trials.plan().services : atOrBelow(measures_[index].service));
            Trials::prepare({&present_->trials, &candidate.evidence->trials}, trials);
            weigh(candidate, trials);
            if (candidate.shownBy && !isMend)
                measures_[index].shownBy = candidate.shownBy;
            if (candidate.gain >= 0 && !(keepsAdviceQuiet && bringsProblem(*candidate.evidence)))
                adoptIfSafe(candidate);
        }
    }

    /// Takes Advice's own fixes for the problems of these rules, as far as they are Protect's to make and cost no trial
    /// much.
    void mendWhile(const std::function<bool(const Rule&)>& isWanted) {
        constexpr int mostMends = 20;
        std::set<std::pair<const Rule*, std::string>> givenUp;
        const auto mendOne = [&] {
            for (const Rule& rule : rules())
                for (const Symptom& symptom : isWanted(rule) ? present_->symptomsOf(rule) : Symptoms()) {
                    const std::pair which(&rule,
                                          symptom.where + (symptom.quote ? symptom.quote->run().trial.name() : ""));
                    if (symptom.level != problem || givenUp.contains(which) || !hasWorkLeft(1.2))
                        continue;
                    if (mend(rule, symptom)) {
                        // One mend can make room for another that was refused.
                        std::erase_if(givenUp, [](const auto& each) { return each.first->find == targetMissed; });
                        return true;
                    }
                    givenUp.insert(which);
                }
            return false;
        };
        for (int mends = 0; mends < mostMends && mendOne();)
            ++mends;
    }

    bool mend(const Rule& rule, const Symptom& symptom) {
        const std::vector<Trial> faults = faultsOf(start_.trials.plan().services);
        const auto isAllowed = [&](const Remedy& remedy) {
            if (std::ranges::any_of(remedy, [](const Override& set) { return set.address.has(Trait::OwnersChoice); }))
                return false;
            if (rule.isAboutHealthyDay || !hasWorkLeft(1.2))
                return rule.isAboutHealthyDay;
            Candidate candidate{measures_, present_->with(remedy)};
            Trials::prepare({&present_->trials, &candidate.evidence->trials}, faults);
            weigh(candidate, faults);
            return candidate.gain > -2;
        };
        const std::optional<Fix> fix = prescribe(*present_, {&rule, {&symptom}}, limits::fixWork / 10, isAllowed).fix;
        if (fix) {
            measures_.push_back({Measure::Kind::Mend, "", fix->settings,
                                 fmt::format("Mends a finding of Advice: {}.", lowered(rule.title)),
                                 symptom.quote ? std::optional(symptom.quote->run().trial) : std::nullopt,
                                 symptom.quote ? symptom.quote->figures() : std::vector<QuotedFigure>()});
            present_ = start_.with(settingsOf(start_.system, measures_));
        }
        return fix.has_value();
    }

    Evidence& start_;
    std::unique_ptr<Evidence> present_;
    Measures measures_;
    bool ranOut_ = false;
};

} // namespace

double scoreOf(Evidence& evidence, const TrialRun& run) {
    double each = 0;
    std::int64_t degraded = 0;
    for (std::size_t traffic = 0; traffic < run.traffics.size(); ++traffic) {
        const TrafficTally& tally = run.traffics[traffic];
        each += (100 - (100 - tally.percentServed()) * (run.isBystander[traffic] ? 3 : 1)) /
                static_cast<double>(run.traffics.size());
        degraded += tally.count(Outcome::Degraded);
    }
    const double perRequest = 100 / static_cast<double>(std::max<std::int64_t>(1, run.offered()));
    const bool leavesCalls = std::ranges::any_of(evidence.links, [&](const Link& link) {
        return evidence.isService(link.caller) && evidence.isAwaited(link) && evidence.tally(run, link).neverEnded > 0;
    });
    const bool leavesQueue = std::ranges::any_of(evidence.graph.services, [&](const std::string& name) {
        return evidence.tally(run, name).leftQueued > 0 && evidence.system.host(name).queue == unlimited;
    });
    return 0.75 * run.percentServed() + 0.25 * each - 0.05 * perRequest * static_cast<double>(degraded) -
           10 * perRequest * static_cast<double>(run.orphanWrites() + run.duplicateWrites() + run.lostJobs()) -
           (leavesCalls ? 5 : 0) - (leavesQueue ? 2 : 0);
}

Remedy settingsOf(const System& system, const Measures& measures) {
    Remedy all;
    for (const Measure& measure : measures)
        all = std::move(all) + measure.settings;
    const Remedies left = worthTrying(system, {all});
    return left.empty() ? Remedy() : left[0];
}

Measures without(Measures measures, std::size_t index) {
    measures.erase(measures.begin() + static_cast<std::ptrdiff_t>(index));
    return measures;
}

MeasuresFound searchForMeasures(const Scenario& scenario, HealthyDays& days, const Workers& workers) {
    Evidence start(scenario, days, workers, briefTrials);
    Search search(start);
    Measures measures = search.run();
    return {std::move(measures), search.ranOut()};
}

} // namespace lab::advice
