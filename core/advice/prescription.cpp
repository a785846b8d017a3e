#include "core/advice/prescription.h"

#include "core/advice/fix_account.h"
#include "core/advice/weighing.h"
#include "core/scenario/input_error.h"
#include "core/scenario/text.h"

#include <fmt/format.h>
#include <ranges>

namespace lab::advice {
namespace {

std::ptrdiff_t countOf(Evidence& evidence, const Rule& rule, Finding::Level level) {
    return std::ranges::count(evidence.symptomsOf(rule), level, &Symptom::level);
}

/// Summed over the traffics, past the 0.1 point that fixes may cost.
double healthyLossOf(Evidence& evidence) {
    double loss = 0;
    for (const TrafficTally& tally : evidence.trials.healthy().traffics)
        loss += std::max(0.0, 99.9 - tally.percentServed());
    return loss;
}

class Prescriber {
public:
    Prescriber(Evidence& evidence, const Complaint& complaint)
        : old_(evidence), rule_(*complaint.rule), symptoms_(complaint.symptoms), worst_(*symptoms_[0]) {}

    /// Those for all of its symptoms together, and then those for the worst alone.
    Remedies remedies() const {
        constexpr std::size_t mostTogether = 200;
        std::vector<Remedies> each;
        for (const Symptom* symptom : std::span(symptoms_).first(std::min(mostTogether, symptoms_.size())))
            if (Remedies own = worthTrying(old_.system, symptom->remedies()); !own.empty())
                each.push_back(std::move(own));
        Remedies all(each.size() > 1 ? 4 : 0);
        for (std::size_t step = 0; step < all.size(); ++step)
            for (const Remedies& own : std::views::reverse(each))
                all[step] =
                    std::move(all[step]) + (step + 1 == all.size() ? own.back() : own[std::min(step, own.size() - 1)]);
        for (std::size_t index = 0; index < std::min<std::size_t>(3, each.size()); ++index)
            std::ranges::copy(each[index], std::back_inserter(all));
        return worthTrying(old_.system, all);
    }

    bool cures(Evidence& changed) const {
        // The few trials that showed it are far quicker to ask than all of them.
        if (rule_.findIn &&
            std::ranges::none_of(
                std::span(symptoms_).first(isOfAnotherFault() ? 1 : std::min<std::size_t>(4, symptoms_.size())),
                [&](const Symptom* symptom) { return isGone(*symptom, changed); }))
            return false;
        return isOfAnotherFault() ||
               (countOf(changed, rule_, worst_.level) < countOf(old_, rule_, worst_.level) && mendedIn(changed) > 0);
    }

    /// The one whose trial the finding quotes.
    bool curesWorst(Evidence& changed) const { return isMended(worst_, changed); }

    bool halvesHealthyLoss(Evidence& changed) const {
        // It has to be the loss that this finding is about, and not another traffic's.
        const auto isHalved = [&](const QuotedFigure& quoted) {
            return quoted.probe.metric->isSuccessRate() &&
                   100 - quoted.probe.read(changed.trials.healthy()).value_or(0) < (100 - quoted.figure) / 2;
        };
        return rule_.isAboutHealthyDay && worst_.quote && healthyLossOf(old_) > 1 &&
               healthyLossOf(changed) < healthyLossOf(old_) / 2 &&
               std::ranges::any_of(worst_.quote->figures(), isHalved);
    }

    std::string harmOf(Evidence& changed, const Remedy& remedy) const {
        std::string harm = worst_.quote && worst_.quote->run().trial.breaksService()
                               ? harmIn(worst_.quote->run().trial, old_, changed)
                               : "";
        if (harm.empty())
            harm = harmOnHealthyDay(old_, changed);
        if (harm.empty())
            harm = harmInIncident(old_, changed);
        const std::vector<Trial> watched = harm.empty() ? trialsOfSideEffects(remedy) : std::vector<Trial>();
        Trials::prepare({&old_.trials, &changed.trials}, watched);
        for (const Trial& trial : watched)
            harm = harm.empty() ? harmIn(trial, old_, changed) : harm;
        return harm;
    }

    /// The first rule whose count it raises and may not.
    const Rule* ruleBroken(Evidence& changed) const {
        for (const Finding::Level level : {problem, note})
            for (const Rule& rule : rules()) {
                if (&rule == &rule_ && level == worst_.level && !isOfAnotherFault())
                    return nullptr;
                if (countOf(changed, rule, level) > countOf(old_, rule, level))
                    return &rule;
            }
        return nullptr;
    }

    Fix fixOf(Evidence& changed, const Remedy& remedy) const {
        Fix fix = accountOf(remedy, old_, changed, worst_.quote);
        if (const std::ptrdiff_t mended = mendedIn(changed); mended < std::ssize(symptoms_))
            fix.gain += mended == 0 ? " It lessens this finding, and does not clear it."
                                    : fmt::format(" It mends {} of the {} cases.", mended, symptoms_.size());
        return fix;
    }

private:
    bool isOfAnotherFault() const {
        return rule_.findIn && worst_.quote && worst_.quote->run().trial.kind > Trial::Kind::Hang;
    }

    bool isMended(const Symptom& symptom, Evidence& changed) const {
        return rule_.findIn ? isGone(symptom, changed)
                            : std::ranges::none_of(changed.symptomsOf(rule_), [&](const Symptom& left) {
                                  return left.where == symptom.where && left.level <= symptom.level;
                              });
    }

    /// Of its own symptoms, and not of the rule's others.
    std::ptrdiff_t mendedIn(Evidence& changed) const {
        return std::ranges::count_if(symptoms_, [&](const Symptom* symptom) { return isMended(*symptom, changed); });
    }

    /// A fault that only moves on to another pool has not been contained.
    bool isGone(const Symptom& symptom, Evidence& changed) const {
        const TrialRun* run = symptom.quote ? changed.trials.find(symptom.quote->run().trial) : nullptr;
        Symptoms left;
        if (run)
            rule_.findIn(changed, *run, left);
        return run && (rule_.findIn == poolPressure ? left.empty()
                                                    : std::ranges::count(left, symptom.where, &Symptom::where) == 0);
    }

    /// A slow service, or one that stalls, is what turns a timeout into a lost job or a write for a failed request.
    std::vector<Trial> trialsOfSideEffects(const Remedy& remedy) const {
        constexpr std::size_t mostServices = 8;
        const std::set<std::string> changed = servicesOf(remedy, old_);
        const TrialPlan& plan = old_.trials.plan();
        std::vector<std::string> atStake;
        for (const Link& link : old_.links)
            if (old_.system.services.at(link.callee).writes || !old_.isAwaited(link))
                if (std::ranges::any_of(old_.linksAbove(link.callee), [&](const Link& above) {
                        return changed.contains(above.callee) || changed.contains(old_.system.hostOf(above.callee));
                    }))
                    atStake.push_back(link.callee);
        // A call that fails after a write leaves that write behind.
        for (const Link& link : old_.links)
            for (std::size_t traffic = 0;
                 old_.system.services.at(link.callee).writes && traffic < old_.graph.traffics.size(); ++traffic)
                if (plan.needs(traffic, link.callee))
                    std::ranges::copy_if(changed, std::back_inserter(atStake),
                                         [&](const std::string& name) { return plan.needs(traffic, name); });
        std::vector<Trial> trials;
        for (const std::string& service : atStake)
            if (trials.size() < 2 * mostServices && std::ranges::count(trials, service, &Trial::service) == 0)
                trials.insert(trials.end(), {{Trial::Kind::Stall, service}, {Trial::Kind::Slow, service}});
        return trials;
    }

    Evidence& old_;
    const Rule& rule_;
    const std::vector<const Symptom*>& symptoms_;
    const Symptom& worst_;
};

} // namespace

FixSearch::FixSearch(Evidence& evidence, Complaint complaint, std::function<bool(const Remedy&)> isAllowed)
    : evidence_(evidence), complaint_(std::move(complaint)), isAllowed_(std::move(isAllowed)) {}

double FixSearch::goOn(double work) {
    if (!remedies_)
        remedies_ = Prescriber(evidence_, complaint_).remedies();
    double done = 0;
    while (!isOver() && done < work) {
        const Remedy& remedy = remedies_->at(next_++);
        const std::unique_ptr<Evidence> changed = evidence_.with(remedy);
        changed->trials.openAccount();
        try {
            tryOut(*changed, remedy);
        } catch (const InputError&) {
            objection_ = objection_.empty() ? "One change makes the run pass a stated limit. " : objection_;
        }
        done += changed->trials.workDone();
    }
    return done;
}

void FixSearch::tryOut(Evidence& changed, const Remedy& remedy) {
    const Prescriber prescriber(evidence_, complaint_);
    const bool cures = prescriber.cures(changed);
    const bool curesWorst = cures && prescriber.curesWorst(changed);
    if (!curesWorst && (partial_ || (!cures && !prescriber.halvesHealthyLoss(changed))))
        return;
    std::string harm = prescriber.harmOf(changed, remedy);
    if (const Rule* broken =
            harm.empty() && !prescriber.halvesHealthyLoss(changed) ? prescriber.ruleBroken(changed) : nullptr)
        harm = fmt::format("it brings a new finding, {}", broken->key);
    if (isAllowed_ && harm.empty() && !isAllowed_(remedy))
        return;
    if (harm.empty())
        (curesWorst ? cure_ : partial_) = prescriber.fixOf(changed, remedy);
    else if (cures && objection_.empty())
        objection_ = fmt::format("Setting {} would clear it, but {}. ", describeRemedy(evidence_, remedy, 6), harm);
}

Prescription FixSearch::result() const {
    if (cure_ || partial_)
        return {cure_ ? cure_ : partial_};
    if (!isOver())
        return {{},
                objection_ + "The limit on work was reached before every change was tried. Mend the other findings, "
                             "and it is tried again."};
    const std::string& otherwise = complaint_.symptoms[0]->otherwise;
    std::string words = objection_;
    if (next_ > 1)
        words += fmt::format("None of the {} changes tried {}. ", next_,
                             objection_.empty() ? "clears it" : "clears it safely");
    else if (objection_.empty())
        words = next_ == 0 ? "The lab knows of no change to try for it. " : "The one change tried does not clear it. ";
    return {{}, std::string(trimmed(words + otherwise))};
}

Prescription prescribe(Evidence& evidence, const Complaint& complaint, double work,
                       const std::function<bool(const Remedy&)>& isAllowed) {
    FixSearch search(evidence, complaint, isAllowed);
    search.goOn(work);
    return search.result();
}

} // namespace lab::advice
