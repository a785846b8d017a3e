#include "core/analysis/results.h"
#include "core/export/advice_formats.h"
#include "core/scenario/edits.h"
#include "core/scenario/structure_edits.h"
#include "core/scenario/text.h"
#include "tests/support/random_scenario.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

#include <fmt/format.h>

using namespace lab;
using namespace lab::test;

class AdvicePropertiesTest : public QObject {
    Q_OBJECT

    HealthyDays days_;

    /// A system that mostly works, as the ones that people bring do, with some of its defences wrong.
    static ScenarioFile workingSystem(bool hasLuck) {
        const int services = pick(2, 4);
        std::string text = "duration = '20s'\n";
        for (int index = 0; index < services; ++index) {
            const int typical = oneOf(std::array{2, 10, 40});
            std::vector<std::string> calls;
            for (int callee = index + 1; callee < services; ++callee)
                if (callee == index + 1 || chance(30))
                    calls.push_back(fmt::format("'s{}'", callee));
            text += fmt::format("service.s{} = {{ latency = {}, calls = [{}], writes = {}{} }}\n", index,
                                hasLuck ? fmt::format("{{ p50 = '{}ms', p99 = '{}ms' }}", typical, 3 * typical)
                                        : fmt::format("'{}ms'", typical),
                                joined(calls, ", "), chance(15),
                                chance(50) ? fmt::format(", threads = {}", oneOf(std::array{2, 8, 30})) +
                                                 (chance(70) ? ", queue = 8" : "")
                                           : "");
        }
        text += fmt::format(
            "traffic.all = {{ to = 's0', {} }}\ntraffic.near = {{ to = 's0', every = '50ms', route.s0 = [] }}\n",
            hasLuck ? "rate = 20" : "every = '45ms'");
        if (chance(60))
            text += fmt::format("incident.x = {{ service = 's{}', {}, from = '5s', until = '15s' }}\n",
                                pick(1, services - 1),
                                oneOf(std::array{"kind = 'hang'", "kind = 'slow', factor = 20", "kind = 'unreachable'",
                                                 "kind = 'lost_reply'"}));
        ScenarioFile file = scenarioOf(text);
        for (const Link& link : Graph(file.scenario).links) {
            const auto timeout = [] { return oneOf(std::array<Time, 5>{30, 200, 500, 2'000, 60'000}) * millisecond; };
            if (chance(60))
                file = withSetting(file,
                                   addressOf(link, chance(50) ? &CallPolicy::readTimeout : &CallPolicy::totalTimeout),
                                   timeout());
            if (chance(20))
                file = withSetting(file, addressOf(link, &CallPolicy::retries), std::int64_t{2});
            if (chance(10))
                file = withSetting(file, addressOf(link, &CallPolicy::breakerWindow), std::int64_t{pick(1, 10)});
            if (chance(8))
                file = withSetting(file, addressOf(link, &CallPolicy::deferred), true);
        }
        return file;
    }

    static std::vector<double> healthySuccess(const ScenarioFile& file) {
        const TrialPlan plan(file.scenario);
        std::vector<double> served;
        for (const TrafficTally& tally :
             simulate(plan.stage(file.scenario, {}).scenario.world(Side::After), plan.graph).traffics)
            served.push_back(tally.percentServed());
        return served;
    }

private slots:
    void followingFixesEndsAndSparesTheHealthyDay() {
        QVERIFY(holdsFor(12, [&] {
            const ScenarioFile start = workingSystem(true);
            RC_LOG() << start.text;
            ScenarioFile file = start;
            for (int steps = 0;; ++steps) {
                RC_ASSERT(steps < 40);
                std::vector<Remedy> fixes;
                for (const Finding& finding : advise(file.scenario, days_, {}).findings) {
                    RC_ASSERT(finding.fix || !finding.whyNoFix.empty());
                    RC_ASSERT(!finding.isProblem() || finding.trial);
                    if (finding.fix)
                        fixes.push_back(finding.fix->settings);
                }
                if (fixes.empty())
                    break;
                file = withSettingsFrom(file, 0, oneOf(fixes));
            }
            const std::vector<double> before = healthySuccess(start);
            const std::vector<double> after = healthySuccess(file);
            for (std::size_t traffic = 0; traffic < before.size(); ++traffic)
                RC_ASSERT(after[traffic] >= before[traffic] - 0.1001);
        }));
    }

    void everyQuotedFigureIsWhatRunGives() {
        QVERIFY(holdsFor(40, [&] {
            const ScenarioFile file = chance(50) ? workingSystem(true) : randomScenario();
            RC_LOG() << file.text;
            for (const Finding& finding : advise(file.scenario, days_, {}, {.withFixes = false}).findings)
                for (const auto& [probe, label, figure] : finding.figures) {
                    const Trial trial = parseTrial(file.scenario.system, finding.trial.value_or(Trial()).name());
                    const Comparison table =
                        computeTables({file.scenario, withTrial({.all = true}, file.scenario, trial)}, Side::After, {})
                            .table;
                    const auto row = std::ranges::find(table.metrics, probe, &MetricRow::probe);
                    RC_ASSERT(row != table.metrics.end());
                    RC_ASSERT(row->after.value_or(0) == probe.metric->rounded(figure, 3));
                }
        }));
    }

    /// Luck is drawn by name, so only a system without any can give the very same figures.
    void renamingAServiceChangesNothing() {
        QVERIFY(holdsFor(12, [&] {
            const ScenarioFile file = workingSystem(false);
            RC_LOG() << file.text;
            const std::string name = chance(50) ? "a1" : "z1";
            const auto toldOf = [&](const ScenarioFile& each) {
                std::multiset<std::string> told;
                for (const Finding& finding : advise(each.scenario, days_, {}, {.withFixes = false}).findings)
                    for (const std::string& place : finding.places)
                        told.insert(
                            fmt::format("{} {} {}", finding.levelName(), finding.rule, replaced(place, name, "s1")));
                return told;
            };
            RC_ASSERT(toldOf(withRenamed(file, Section::Service, "s1", name)) == toldOf(file));
        }));
    }

    void adviceIsTheSameOnAnyNumberOfThreads() {
        QVERIFY(holdsFor(8, [&] {
            const ScenarioFile file = chance(50) ? workingSystem(true) : randomScenario();
            RC_LOG() << file.text;
            RC_ASSERT(toJson(advise(file.scenario, days_, {1})) == toJson(advise(file.scenario, days_, {3})));
        }));
    }
};

LAB_SUITE(AdvicePropertiesTest);
#include "advice_properties_test.moc"
