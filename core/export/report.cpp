#include "core/export/report.h"

#include "core/analysis/baseline.h"
#include "core/analysis/worst_case.h"
#include "core/export/advice_formats.h"
#include "core/lessons/marking.h"
#include "core/lessons/staging.h"
#include "core/scenario/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

std::string bounded(Time time) {
    return time == never ? "unbounded" : describeDuration(time);
}

Sheet timeoutSheet(const Baseline& baseline, const HealthyDay& limitedDay) {
    Sheet sheet{{"call", "healthy p99", "read", "connect", "total", "limit ÷ p99", "margin", "healthy calls cut"}};
    for (const Link& link : baseline.plan.links) {
        const CallPolicy& policy = baseline.system.policy(link);
        const LinkTally* tally = baseline.healthy->find(link);
        const Time limit = std::min(policy.limit(), baseline.system.workTimeoutAt(link.callee));
        // A total timeout covers the wait for a connection too.
        const bool coversPool =
            tally && limit != never && limit == policy.totalTimeout && longestAcquire(baseline.system, link) > 0;
        const Time healthyP99 = limit < policy.limit()
                                    ? baseline.healthy->workP99(link)
                                    : std::max(baseline.healthy->replyP99(link),
                                               coversPool ? tally->samples().totals.percentile(p99).value_or(0) : 0);

        const bool limited = limit != never;
        const LinkTally* cut = limitedDay.find(link);
        const bool cutByPool = cut && 2 * cut->acquireTimeouts() > cut->timeouts() + cut->workTimeoutReplies;
        if (!limited && !baseline.isService(link.caller))
            continue;
        const Time margin = limited ? limit - healthyP99 : 0;
        sheet.rows.push_back(
            {link.caller + " → " + link.callee, describeDuration(healthyP99), describeDuration(policy.readTimeout),
             describeDuration(policy.connectTimeout), describeDuration(policy.totalTimeout),
             limited && healthyP99 > 0 ? formatNumber(inSeconds(limit) / inSeconds(healthyP99), 1) +
                                             (limit < policy.limit() ? " (work timeout)" : "")
                                       : "",
             limited ? (margin < 0 ? "−" : "") + describeDuration(std::abs(margin)) : "",
             formatPercent(100 * limitedDay.cutShare(link), 2) + (cutByPool ? " % (acquire timeout)" : " %")});
    }
    return sheet;
}

Sheet connectionSheet(const Baseline& baseline) {
    Sheet sheet{
        {"between", "connections", "acquire timeout", "the caller closes idle ones after", "the callee does after"}};
    for (const auto& [hosts, policy] : baseline.system.calls)
        if (policy.connections != unlimited)
            sheet.rows.push_back({hosts.caller + " → " + hosts.callee, formatCount(policy.connections),
                                  describeDuration(policy.acquireTimeout), describeDuration(policy.connectionIdle),
                                  describeDuration(baseline.system.services.at(hosts.callee).keepalive)});
    return sheet;
}

Sheet calleeLimitSheet(const Baseline& baseline) {
    Sheet sheet{{"service", "part of", "healthy p99 on a thread", "work timeout", "cancels"}};
    for (const std::string& name : baseline.healthy->graph.services)
        if (const Service service = baseline.system.withHost(name); service.workTimeout != never || service.cancels)
            sheet.rows.push_back({name, service.partOf,
                                  describeDuration(baseline.healthy->workP99(baseline.system, name)),
                                  describeDuration(service.workTimeout), service.cancels ? "yes" : "no"});
    return sheet;
}

void addUnlessEmpty(Report& report, const std::string& heading, const Sheet& sheet) {
    if (!sheet.rows.empty())
        report.blocks.insert(report.blocks.end(), {Report::Heading{heading}, sheet});
}

Sheet worstCaseSheet(const Baseline& baseline) {
    Sheet sheet{{"traffic", "the client's limit", "own work + read timeouts", "with the budget", "fits", "true bound"}};
    for (const std::string& traffic : baseline.plan.graph.traffics) {
        const ChainBudget chain = budgetOf(baseline.system, traffic, baseline.healthy.get());
        const char* fits = chain.deadline == never           ? "no limit"
                           : chain.course <= chain.deadline  ? "yes"
                           : chain.clipped <= chain.deadline ? "by clipping"
                                                             : "no";
        sheet.rows.push_back({chain.traffic, describeDuration(chain.deadline), bounded(chain.course),
                              bounded(chain.clipped), fits,
                              bounded(chain.bound) + (chain.bound == never ? ": " + chain.whyUnbounded : "")});
    }
    return sheet;
}

void addCoursework(Report& report, const ScenarioFile& file, const Lesson& lesson, HealthyDays& days) {
    Sheet rubric{{"rubric point", "met"}};
    for (const Verdict& verdict : markRubric(lesson, file, days))
        rubric.rows.push_back({verdict.text, verdict.met ? "yes" : "not yet"});
    if (!rubric.rows.empty())
        report.blocks.insert(report.blocks.end(), {Report::Heading{"Rubric", true}, rubric});
    Judge judge(lesson, file, days);
    Sheet answers{{"question", "answer"}};
    for (const Step& step : lesson.steps)
        for (const Question& question : step.questions) {
            const auto answer = file.coursework.answers.find(question.id);
            answers.rows.push_back({judge.fill(question.prompt),
                                    answer == file.coursework.answers.end() ? "(not answered)" : answer->second});
        }
    addUnlessEmpty(report, "Justification, in the student's words", answers);
}

void addTrials(Report& report, const ScenarioFile& file, HealthyDays& days, const Workers& workers) {
    const Breakage breakage = breakEverything(file.scenario, workers);
    report.blocks.insert(report.blocks.end(),
                         {Report::Heading{"Break it: each service under each fault", true},
                          Report::Paragraph{std::string(gridKey) + " " + describeLeftOut(breakage.leftOut)},
                          gridOf(breakage)});
    Sheet advice{{"level", "where", "finding"}};
    for (const Finding& finding : advise(file.scenario, days, workers, {file.waivers, false}).findings)
        advice.rows.push_back({finding.levelName(), finding.places[0],
                               finding.message + (finding.whyNoFix.empty() ? "" : " Waived: " + finding.whyNoFix)});
    addUnlessEmpty(report, "What the lab still finds", advice);
}

std::string commandFor(const TableOptions& options) {
    std::string command = "timeout-lab run scenario.toml";
    command += options.healthy ? " --healthy" : "";
    command += options.trial ? " --trial " + shellWord(options.trial->name()) : "";
    command += options.range.from > 0 ? " --from " + formatDuration(options.range.from) : "";
    command += options.range.until != never ? " --until " + formatDuration(options.range.until) : "";
    return command + (options.all ? " --all" : "");
}

} // namespace

Report reportOf(const ScenarioFile& file, const Comparison& table, const TableOptions& options, const Lesson* lesson,
                HealthyDays& days, Supervisor* supervisor) {
    using Heading = Report::Heading;
    using Paragraph = Report::Paragraph;
    const Baseline baseline(file.scenario, days, supervisor);
    Report report{file.title.empty() ? "Timeout Lab report" : file.title};
    Comparison figures{table.metrics, {}, table.seeds};
    std::erase_if(figures.metrics, [](const MetricRow& row) { return row.isZero() && row.probe.metric->unit.empty(); });
    report.blocks = {
        Heading{"Before and after"},
        Paragraph{fmt::format(
            "Requests that arrived from {} to {}{}.", describeDuration(options.range.from),
            describeDuration(std::min(options.range.until, scenarioFor(file.scenario, options).system.duration)),
            options.healthy ? ", on a healthy day with every incident turned off"
            : options.trial ? ", " + baseline.plan.stage(file.scenario, *options.trial).when
                            : "")},
        sheetOf(figures, 2),
        Report::Figure{Report::Chart::OverTime,
                       "Pool occupancy, latency and outcomes over time. Before is on the left, After on the right."},
        Report::Figure{Report::Chart::Tails, "The latency tails of successful requests."}};
    if (baseline.healthy->run.stoppedEarly)
        report.blocks.emplace_back(
            Paragraph{"This system is overloaded on a healthy day. With its limits lifted the work piles up without "
                      "end, so the p99s below measure that pile and not the calls."});
    if (const Sheet timeouts = timeoutSheet(baseline, *days.limited(baseline.system, supervisor));
        !timeouts.rows.empty())
        report.blocks.insert(
            report.blocks.end(),
            {Heading{"Each timeout and the p99 behind it", true},
             Paragraph{fmt::format("The settings are those that After ends with. Each p99 is measured on a simulated "
                                   "healthy day, over up to {} calls.",
                                   formatCount(healthyCalls))},
             timeouts});
    addUnlessEmpty(report, "Kept connections", connectionSheet(baseline));
    addUnlessEmpty(report, "Services that stop their own work", calleeLimitSheet(baseline));
    report.blocks.insert(
        report.blocks.end(),
        {Heading{"The worst case against the deadline"}, worstCaseSheet(baseline),
         Paragraph{"The true bound is the longest until the client has its answer and the services that it called have "
                   "stopped."},
         Report::Figure{Report::Chart::Budget, "The longest chain, with every call taking its whole timeout."}});
    addTrials(report, file, days, {0, supervisor});
    if (lesson)
        addCoursework(report, file, *lesson, days);
    if (const std::optional<std::string> changed = lesson ? findTampering(*lesson, file) : std::nullopt)
        report.blocks.insert(
            report.blocks.begin(),
            {Heading{"This is not the lesson's world"},
             Paragraph{fmt::format(
                 "The file differs from the lesson in {}. The figures and charts below are of the edited file, so they "
                 "do not show that the lesson's problem is solved. The rubric is marked on the lesson's own world.",
                 *changed)}});
    Sheet settings{{"setting", "unit", "before", "after"}};
    for (const SettingRow& row : table.settings)
        settings.rows.push_back({row.name, row.unit, row.before, row.after});
    report.blocks.insert(report.blocks.end(), {Heading{"To reproduce it", true}, settings,
                                               Paragraph{"Save this as scenario.toml, and run: " + commandFor(options)},
                                               Report::Listing{file.text}});
    return report;
}

} // namespace lab
