#include "core/advice/advice.h"

#include "core/advice/prescription.h"
#include "core/advice/weighing.h"
#include "core/analysis/breakage.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <cmath>
#include <deque>
#include <fmt/format.h>
#include <utility>

namespace lab {
namespace {

using namespace advice;

/// Past this many places, a rule is told once for them all.
constexpr std::size_t mostPlacesApart = 3;
constexpr std::size_t mostPlacesNamed = 5;
/// The work allowed for fixes is that of trying this many in every trial. Small systems get more.
constexpr double remediesInFull = 25;

/// Harm every day comes before harm in the scenario's incident, and that before harm in a fault that may never come.
std::tuple<int, int, double> urgencyOf(Evidence& evidence, const Symptom& symptom) {
    if (!symptom.quote)
        return {};
    const TrialRun& run = symptom.quote->run();
    const std::optional<std::size_t> traffic = worstHit(evidence, run);
    const TrialRun* own = evidence.incident();
    const bool isOfOwnVictim = own && own->strikes(run.trial.service);
    return {run.incidents.empty() ? 4
            : &run == own         ? 3
            : isOfOwnVictim       ? 2
                                  : 1,
            traffic && run.isBystander[*traffic] ? 1 : 0,
            traffic ? std::round(100 - run.traffics[*traffic].percentServed()) : 0};
}

void settle(Finding& finding, const FixSearch& search) {
    Prescription prescription = search.result();
    finding.fix = std::move(prescription.fix);
    finding.whyNoFix = std::move(prescription.whyNoFix);
}

class Adviser {
public:
    Adviser(Evidence& evidence, const std::vector<Waiver>& waivers)
        : evidence_(evidence), waivers_(waivers), used_(waivers.size()) {}

    void diagnose() {
        std::vector<Trial> all{
            {Trial::Kind::Healthy}, {Trial::Kind::NoIncident}, {Trial::Kind::Incident}, {Trial::Kind::NoFault}};
        for (const Trial::Kind fault : everyFault)
            std::ranges::move(evidence_.trials.eachWith(fault), std::back_inserter(all));
        evidence_.trials.prepare(all);
        evidence_.trials.healthy();
        for (const Rule& rule : rules())
            addComplaints(rule, symptomsOf(rule, all));
        evidence_.chains();
        std::ranges::stable_sort(entries_, [](const Entry& one, const Entry& other) {
            return std::tie(one.finding.level, other.urgency) < std::tie(other.finding.level, one.urgency);
        });
    }

    /// Work is dealt out in rounds, so that one finding that is hard to mend leaves some for the rest.
    void findFixes(const std::function<void()>& onEach) {
        const TrialPlan& plan = evidence_.trials.plan();
        const double inFull = plan.costOf(Trial::Kind::Healthy) + plan.costOf(Trial::Kind::Incident) +
                              static_cast<double>(plan.services.size()) * plan.costOf(Trial::Kind::Hang);
        const double allowance = std::clamp(remediesInFull * inFull, limits::fixWork / 5, limits::fixWork);
        std::deque<FixSearch> searches;
        std::vector<std::size_t> open;
        for (const Entry& entry : entries_) {
            if (entry.finding.level != Finding::Level::Waived)
                open.push_back(searches.size());
            searches.emplace_back(evidence_, entry.complaint);
        }
        const Workers& workers = evidence_.trials.workers();
        std::mutex mutex;
        std::int64_t spent = 0;
        while (!open.empty() && static_cast<double>(spent) < allowance) {
            // After the first round, notes get only what the problems leave.
            const bool isForProblems = entries_[open[0]].finding.isProblem() && spent > 0;
            const auto round = isForProblems
                                   ? static_cast<std::size_t>(std::ranges::count_if(
                                         open, [&](std::size_t index) { return entries_[index].finding.isProblem(); }))
                                   : open.size();
            const double share = (allowance - static_cast<double>(spent)) / static_cast<double>(2 * round);
            forEachInParallel(round, workers, [&](std::size_t at) {
                FixSearch& search = searches[open[at]];
                const double work = search.goOn(share);
                const std::scoped_lock lock(mutex);
                spent += std::llround(work) + 1;
                const double done = 0.4 + 0.6 * std::min(1.0, static_cast<double>(spent) / allowance);
                beginStage(workers.supervisor, done, done);
                if (search.isOver()) {
                    settle(entries_[open[at]].finding, search);
                    onEach();
                }
            });
            std::erase_if(open, [&](std::size_t index) { return searches[index].isOver(); });
        }
        for (const std::size_t index : open)
            settle(entries_[index].finding, searches[index]);
        holdBackWhatHarmsTogether();
        if (std::ranges::any_of(entries_,
                                [](const Entry& entry) { return entry.finding.isProblem() && entry.finding.fix; }))
            for (std::size_t index = 0; index < entries_.size(); ++index)
                if (Finding& finding = entries_[index].finding;
                    !finding.fix && searches[index].isOver() && searches[index].metObjection())
                    finding.whyNoFix += " That may change once the other fixes are in.";
    }

    Advice advice() const {
        Advice advice;
        for (const Entry& entry : entries_)
            advice.findings.push_back(entry.finding);
        if (const std::string leftOut = describeLeftOut(evidence_.trials.plan().leftOut); !leftOut.empty())
            advice.remarks.push_back(leftOut);
        if (!evidence_.system.incidents.empty() && !evidence_.incident())
            advice.remarks.emplace_back(
                "The scenario's own incident passes a limit on the size of a run, so it was not tried.");
        std::vector<std::string> keys;
        for (const Rule& rule : rules())
            keys.emplace_back(rule.key);
        for (std::size_t index = 0; index < waivers_.size(); ++index)
            if (const Waiver& waiver = waivers_[index]; std::ranges::count(keys, waiver.rule) == 0)
                advice.remarks.push_back(fmt::format("Waiver {} names no rule: {}{}", index + 1, waiver.rule,
                                                     suggestion(waiver.rule, keys)));
            else if (!used_[index])
                advice.remarks.push_back(fmt::format("Waiver {}, of {}{}, matches no finding.", index + 1, waiver.rule,
                                                     waiver.where.empty() ? "" : " at " + waiver.where));
        return advice;
    }

private:
    struct Entry {
        Finding finding;
        Complaint complaint;
        std::tuple<int, int, double> urgency;
    };

    /// The worst first.
    std::vector<const Symptom*> symptomsOf(const Rule& rule, const std::vector<Trial>& trials) {
        Symptoms& ofOtherFaults = kept_.emplace_back();
        for (const Trial& trial : trials)
            if (const TrialRun* run =
                    rule.findIn && trial.kind > Trial::Kind::Hang ? evidence_.trials.find(trial) : nullptr)
                rule.findIn(evidence_, *run, ofOtherFaults);
        std::vector<const Symptom*> all;
        for (const Symptoms* some : {&evidence_.symptomsOf(rule), &std::as_const(ofOtherFaults)})
            for (const Symptom& symptom : *some)
                if (!symptom.isEcho()) {
                    all.push_back(&symptom);
                    urgencies_[&symptom] = urgencyOf(evidence_, symptom);
                }
        std::ranges::stable_sort(all, std::greater(), [&](const Symptom* symptom) { return urgencies_.at(symptom); });
        return all;
    }

    const Waiver* waiverOf(const Rule& rule, const Symptom& symptom) {
        const Waiver* first = nullptr;
        for (std::size_t index = 0; index < waivers_.size(); ++index)
            if (const Waiver& waiver = waivers_[index];
                waiver.rule == rule.key && (waiver.where.empty() || waiver.where == symptom.where)) {
                used_[index] = true;
                first = first ? first : &waiver;
            }
        return first;
    }

    void addComplaints(const Rule& rule, const std::vector<const Symptom*>& symptoms) {
        std::map<std::pair<const Waiver*, Finding::Level>, std::vector<const Symptom*>> alike;
        for (const Symptom* symptom : symptoms) {
            const Waiver* waiver = waiverOf(rule, *symptom);
            // A note adds nothing where the same rule has a problem.
            if (symptom->level == problem || std::ranges::none_of(symptoms, [&](const Symptom* other) {
                    return other->level == problem && other->where == symptom->where;
                }))
                alike[{waiver, waiver ? Finding::Level::Waived : symptom->level}].push_back(symptom);
        }
        for (const auto& [kind, together] : alike) {
            std::vector<std::string> places;
            for (const Symptom* symptom : together)
                if (std::ranges::count(places, symptom->where) == 0)
                    places.push_back(symptom->where);
            if (places.size() > mostPlacesApart || kind.first) {
                addEntry({&rule, together}, places, kind.first);
                continue;
            }
            for (const std::string& place : places) {
                Complaint complaint{&rule, together};
                std::erase_if(complaint.symptoms, [&](const Symptom* symptom) { return symptom->where != place; });
                addEntry(complaint, {place}, nullptr);
            }
        }
    }

    void addEntry(const Complaint& complaint, const std::vector<std::string>& places, const Waiver* waiver) {
        const Rule& rule = *complaint.rule;
        const Symptom& worst = *complaint.symptoms[0];
        Finding finding{
            waiver ? Finding::Level::Waived : worst.level, rule.key, rule.title, rule.why, places, worst.message};
        if (std::vector<std::string> others(places.begin() + 1, places.end()); !others.empty()) {
            if (others.size() > mostPlacesNamed) {
                others.resize(mostPlacesNamed);
                others.back() = fmt::format("{} more", places.size() - mostPlacesNamed);
            }
            finding.message += fmt::format(" The same goes for {}.", listed(others));
        } else if (const std::size_t more = complaint.symptoms.size() - 1; more > 0)
            finding.message +=
                more == 1 ? " One other trial shows the same." : fmt::format(" {} other trials show the same.", more);
        if (worst.quote) {
            finding.trial = worst.quote->run().trial;
            finding.figures = worst.quote->figures();
        }
        finding.whyNoFix = waiver ? waiver->reason : "";
        entries_.push_back({finding, complaint, urgencies_.at(&worst)});
    }

    /// Each fix was tried alone, and somebody may paste them all at once.
    void holdBackWhatHarmsTogether() {
        std::vector<Finding*> fixed;
        for (Entry& entry : entries_)
            if (entry.finding.fix)
                fixed.push_back(&entry.finding);
        const auto harmOfFirst = [&](std::size_t count) {
            Remedy together;
            for (const Finding* finding : std::span(fixed).first(count))
                if (finding->fix)
                    together = std::move(together) + finding->fix->settings;
            const std::unique_ptr<Evidence> changed = evidence_.with(together);
            const std::string harm = harmOnHealthyDay(evidence_, *changed);
            return harm.empty() ? harmInIncident(evidence_, *changed) : harm;
        };
        if (fixed.size() < 2 || harmOfFirst(fixed.size()).empty())
            return;
        for (std::size_t count = 2; count <= fixed.size(); ++count)
            if (const std::string harm = harmOfFirst(count); !harm.empty()) {
                fixed[count - 1]->fix.reset();
                fixed[count - 1]->whyNoFix =
                    fmt::format("Together with the fixes above, {}. Apply those, and it is tried again.", harm);
            }
    }

    Evidence& evidence_;
    const std::vector<Waiver>& waivers_;
    std::vector<bool> used_;
    std::deque<Symptoms> kept_;
    std::map<const Symptom*, std::tuple<int, int, double>> urgencies_;
    std::vector<Entry> entries_;
};

} // namespace

Advice advise(const Scenario& scenario, HealthyDays& days, const Workers& workers, const AdviceOptions& options) {
    beginStage(workers.supervisor, 0, 0.05);
    Evidence evidence(scenario, days, workers);
    Adviser adviser(evidence, options.waivers);
    beginStage(workers.supervisor, 0.05, options.withFixes ? 0.4 : 1);
    adviser.diagnose();
    const auto tell = [&] {
        if (options.onProgress)
            options.onProgress(adviser.advice());
    };
    if (options.withFixes) {
        tell();
        beginStage(workers.supervisor, 0.4, 0.4);
        adviser.findFixes(tell);
    }
    return adviser.advice();
}

} // namespace lab
