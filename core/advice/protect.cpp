#include "core/advice/protect.h"

#include "core/advice/measure_search.h"
#include "core/advice/prescription.h"
#include "core/advice/weighing.h"
#include "core/analysis/breakage.h"
#include "core/scenario/edits.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab {
namespace {

using namespace advice;

std::vector<Trial> trialsThatMayShow(const Measure& measure, const Evidence& evidence) {
    using enum Trial::Kind;
    std::vector<Trial> trials;
    if (measure.kind != Measure::Kind::Mend)
        trials = {{Hang, measure.service},
                  {Slow, measure.service},
                  {Errors, measure.service},
                  {NearTimeout, measure.service}};
    if (measure.shownBy)
        trials.push_back(*measure.shownBy);
    for (const Link& below : evidence.linksBelow(measure.service))
        if (below.caller == measure.service && trials.size() < 9)
            trials.insert(trials.end(), {{Hang, below.callee}, {NearTimeout, below.callee}});
    return trials;
}

/// What the measure is there to lessen, as it stands without it.
std::vector<QuotedFigure> figuresOf(const Measure& measure, Evidence& lacking, const TrialRun& old,
                                    const TrialRun& changed) {
    Quote quote = lacking.quote(old);
    for (const Link& link : lacking.links)
        if (quote.figures().empty() && lacking.isService(link.caller) &&
            lacking.tally(old, link).neverEnded > lacking.tally(changed, link).neverEnded)
            quote.ofCall(link, "never_ended", "calls to " + link.callee + " that wait for ever");
    for (const std::string& name : lacking.graph.services)
        if (const std::string& host = lacking.system.hostOf(name);
            lacking.tally(old, name).leftQueued > lacking.tally(changed, name).leftQueued)
            quote.ofService(host, "queue_max", "the longest queue at " + host);
    std::vector<QuotedFigure> figures = measure.quoted.empty() ? quote.figures() : measure.quoted;
    for (QuotedFigure& each : figures)
        each.figure = each.probe.read(old).value_or(0);
    return figures;
}

/// Quotes the trial in which it makes most difference, all the others being in place.
std::string reasonFor(const Measure& measure, Evidence& lacking, Evidence& whole) {
    const std::vector<Trial> trials = trialsThatMayShow(measure, lacking);
    Trials::prepare({&lacking.trials, &whole.trials}, trials);
    std::string reason = measure.purpose;
    std::optional<double> most;
    for (const Trial& trial : trials) {
        const TrialRun* old = lacking.trials.find(trial);
        const TrialRun* changed = whole.trials.find(trial);
        if (!old || !changed || old->when != changed->when)
            continue;
        const double gain = scoreOf(whole, *changed) - scoreOf(lacking, *old);
        Differences differences =
            differencesIn(*old, *changed, lacking.graph, figuresOf(measure, lacking, *old, *changed));
        if (differences.gains.empty() ||
            (most && (gain <= *most || (*most > 1 && trial.kind == Trial::Kind::NearTimeout))))
            continue;
        most = gain;
        differences.gains.resize(std::min<std::size_t>(2, differences.gains.size()));
        reason = fmt::format("{} Without it → with it, {}: {}{}.", measure.purpose, old->when,
                             joined(differences.gains, ", "),
                             differences.costs.empty() ? "" : ", but " + differences.costs[0]);
    }
    return reason;
}

void addScores(Protection& protection, Evidence& before, Evidence& after) {
    std::vector<Trial> trials;
    for (const Trial::Kind fault : everyFault)
        std::ranges::move(before.trials.eachWith(fault), std::back_inserter(trials));
    // Each world's fault is just under its own timeout there, so the two cannot be compared.
    std::erase_if(trials, [](const Trial& trial) { return trial.kind == Trial::Kind::NearTimeout; });
    Trials::prepare({&before.trials, &after.trials}, trials);
    for (const Trial& trial : trials)
        if (const TrialRun *old = before.trials.find(trial), *changed = after.trials.find(trial); old && changed) {
            protection.servedBefore += old->percentServed();
            protection.servedAfter += changed->percentServed();
            ++protection.trials;
        }
    for (double* mean : {&protection.servedBefore, &protection.servedAfter})
        *mean /= static_cast<double>(std::max<std::size_t>(1, protection.trials));
}

void addWhatIsLeft(Protection& protection, Evidence& after) {
    for (const Rule& rule : rules())
        for (const Symptom& symptom : rule.isAboutHealthyDay ? after.symptomsOf(rule) : Symptoms()) {
            protection.meetsTargets = protection.meetsTargets && rule.find != targetMissed;
            if (symptom.isEcho() || symptom.level != problem)
                continue;
            const Prescription owners = prescribe(after, {&rule, {&symptom}}, limits::fixWork / 5);
            protection.remarks.push_back(symptom.message + " " +
                                         (owners.fix ? "Protect leaves this to you: " + owners.fix->text + "."
                                          : symptom.otherwise.empty() ? owners.whyNoFix
                                                                      : symptom.otherwise));
        }
    for (const std::string& service : after.trials.plan().services)
        if (const TrialRun* hang = after.broken(service))
            if (const Spread spread = after.spreadIn(*hang); spread.bystander && protection.remarks.size() < 5)
                protection.remarks.push_back(fmt::format("{}, still only {}.", after.quote(*hang).when(),
                                                         after.quote(*hang).served(*spread.bystander)));
}

void addProblemsLeft(Protection& protection, Evidence& after) {
    std::vector<std::string> left;
    for (const Rule& rule : rules())
        if (!rule.isAboutHealthyDay && std::ranges::any_of(after.symptomsOf(rule), [](const Symptom& each) {
                return each.level == problem && !each.isEcho();
            }))
            left.emplace_back(rule.key);
    if (!left.empty())
        protection.remarks.push_back(
            fmt::format("Unless it is waived, Advice still finds {} in the result.", listed(left)));
}

} // namespace

std::string Protection::verdict() const {
    if (measures.empty())
        return fmt::format("No defence that Protect may set does better. Over {} trials, {} % of requests are served.",
                           trials, formatPercent(servedAfter));
    return fmt::format("Over {} trials, the share of requests served goes from {} % to {} %.", trials,
                       formatPercent(servedBefore), formatPercent(servedAfter));
}

Protection protect(const Scenario& scenario, HealthyDays& days, const Workers& workers) {
    beginStage(workers.supervisor, 0, 0);
    const auto [measures, ranOut] = searchForMeasures(scenario, days, workers);

    beginStage(workers.supervisor, 0.9, 0.9);
    Evidence before(scenario, days, workers);
    const Remedy all = settingsOf(before.system, measures);
    const std::unique_ptr<Evidence> after = before.with(all);
    Protection protection;
    addScores(protection, before, *after);
    Remedy told;
    for (std::size_t index = 0; index < measures.size(); ++index) {
        Remedy own = measures[index].settings;
        std::erase_if(own, [&](const Override& set) {
            return std::ranges::count(all, set) == 0 || std::ranges::count(told, set) > 0;
        });
        told = std::move(told) + own;
        if (!own.empty())
            protection.measures.push_back(
                {own, reasonFor(measures[index], *before.with(settingsOf(before.system, without(measures, index))),
                                *after)});
    }
    addWhatIsLeft(protection, *after);
    addProblemsLeft(protection, *after);
    if (ranOut)
        protection.remarks.emplace_back("The search reached its limit on work before it had tried everything. Run it "
                                        "again on the result to go on.");
    if (const std::string leftOut = describeLeftOut(before.trials.plan().leftOut); !leftOut.empty())
        protection.remarks.push_back(leftOut);
    return protection;
}

ScenarioFile withProtection(const ScenarioFile& file, const Protection& protection) {
    Remedy settings;
    std::vector<std::pair<Address, std::string>> reasons;
    for (const Protection::Measure& measure : protection.measures)
        for (const Override& set : measure.settings) {
            settings.push_back(set);
            reasons.emplace_back(set.address, measure.reason);
        }
    return withReasons(withSettingsFrom(file, 0, settings), reasons);
}

} // namespace lab
