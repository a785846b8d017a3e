#pragma once

#include "core/analysis/parallel.h"
#include "core/analysis/trial.h"

#include <memory>

namespace lab {

/// One world's run of one trial.
struct TrialRun : Run {
    Trial trial;
    std::string when;
    std::vector<Incident> incidents;
    std::vector<bool> isBystander; ///< For each traffic: no incident can hit its requests.
    TimeRange window;              ///< Of the arrivals that count.

    bool strikes(const std::string& service) const {
        return std::ranges::count(incidents, service, &Incident::service) > 0;
    }
    /// Of all requests together.
    double percentServed() const;
    std::int64_t offered() const;
    /// What a failed request cannot take back: writes for it, second writes, and deferred calls that were lost.
    std::int64_t orphanWrites() const;
    std::int64_t duplicateWrites() const;
    std::int64_t lostJobs() const;
};

/// The trials of one world. Each is run once, when it is first asked for. Safe to share between threads.
class Trials {
public:
    Trials(Scenario tried, std::shared_ptr<const TrialPlan> plan, Workers workers, Side side = Side::After);

    /// The same trials with these defences set, on the same account of work.
    Trials with(const std::vector<Override>& settings) const;
    /// Runs those that are missing, side by side.
    void prepare(const std::vector<Trial>& wanted);
    /// The same for several sets of defences at once.
    static void prepare(const std::vector<Trials*>& worlds, const std::vector<Trial>& wanted);
    /// Null if it has no meaning here, or passes a stated limit.
    const TrialRun* find(const Trial& trial);
    /// Throws that error instead.
    const TrialRun& at(const Trial& trial);
    /// No longer than the scenario, if the long day passes a limit.
    const TrialRun& healthy() {
        return at({find({Trial::Kind::Healthy}) ? Trial::Kind::Healthy : Trial::Kind::NoIncident});
    }
    /// The same requests with the same luck and nothing broken, so that any difference is the fault's.
    const TrialRun& calmBeside(const TrialRun& run) {
        return at({run.trial.breaksService()                 ? Trial::Kind::NoFault
                   : run.trial.kind == Trial::Kind::Incident ? Trial::Kind::NoIncident
                                                             : run.trial.kind});
    }
    /// This fault in each service of the plan.
    std::vector<Trial> eachWith(Trial::Kind fault) const;

    const Scenario& scenario() const { return scenario_; }
    const TrialPlan& plan() const { return *plan_; }
    const Workers& workers() const { return workers_; }
    /// In attempts, by these and all that were made from them.
    double workDone() const { return static_cast<double>(*work_); }
    /// From now on, counts its work apart from those that it was made from.
    void openAccount() { work_ = std::make_shared<std::atomic<std::int64_t>>(0); }

private:
    struct Result {
        std::optional<TrialRun> run{};
        std::exception_ptr refusal{};
    };

    Trial plainest(const Trial& trial) const;
    const Result* known(const Trial& trial) const;
    Result tryOut(const Trial& trial) const;

    Scenario scenario_;
    std::shared_ptr<const TrialPlan> plan_;
    Workers workers_;
    Side side_;
    std::shared_ptr<std::atomic<std::int64_t>> work_ = std::make_shared<std::atomic<std::int64_t>>(0);
    std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
    std::map<Trial, Result> results_;
};

} // namespace lab
