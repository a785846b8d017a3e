#include "core/lessons/judge.h"

#include "core/advice/rules.h"
#include "core/analysis/metrics.h"
#include "core/scenario/input_error.h"
#include "core/scenario/path.h"
#include "core/scenario/text.h"
#include "core/scenario/value_text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace lab {
namespace {

using Arguments = std::vector<std::string>;
constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// One kind of term. `takes` has a letter for each argument: s a subject and m its metric, p a path, l a link,
/// t a traffic, r a rule, q a question, w any word.
struct TermKind {
    std::string_view name;
    std::string_view takes;
    bool isDuration;
    double (*read)(Judge& judge, const Arguments& arguments, std::size_t seed);
};

double milliseconds(Time time) {
    return time == never ? noNumber : inMilliseconds(time);
}

std::optional<Link> linkNamed(const Graph& graph, const std::string& name) {
    const auto found = std::ranges::find(graph.links, name, &Link::name);
    return found == graph.links.end() ? std::nullopt : std::optional(*found);
}

Link linkOf(const Judge& judge, const Arguments& arguments) {
    return linkNamed(judge.graph, arguments[0]).value_or(Link());
}

template <Judge::Day Which>
double metric(Judge& judge, const Arguments& arguments, std::size_t seed) {
    return probeOf(judge.graph, arguments[0], arguments[1]).read(judge.run(Which, seed)).value_or(missing);
}

double saved(Judge& judge, const Arguments& arguments, std::size_t seed) {
    const std::size_t traffic = judge.graph.trafficIndex(arguments[0]);
    const auto lost = [&](Judge::Day day) {
        const TrafficTally& tally = judge.run(day, seed).traffics[traffic];
        return static_cast<double>(tally.offered() - tally.successes());
    };
    return lost(Judge::Day::Before) == 0 ? missing : 100 * (1 - lost(Judge::Day::After) / lost(Judge::Day::Before));
}

double numberOf(const Setting& setting, const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? 1 : 0;
    if (const auto* route = std::get_if<Route>(&value))
        return static_cast<double>(route->size());
    if (setting.type() == ValueType::Name)
        return missing;
    return toScalar(value) / (setting.range.unit == "ms" ? 1e6 : 1);
}

double setting(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    const Address address = parseAddress(judge.after, arguments[0]);
    return numberOf(*address.setting, valueAt(judge.after, address));
}

double healthyP99(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    return milliseconds(judge.healthyDay()->replyP99(linkOf(judge, arguments)));
}

double cut(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    return 100 * judge.limitedDay()->cutShare(linkOf(judge, arguments));
}

template <Time ChainBudget::* Figure>
double worstCase(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    return milliseconds(budgetOf(judge.after, arguments[0], judge.healthyDay().get()).*Figure);
}

double left(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    const ChainBudget chain = budgetOf(judge.after, arguments[0], judge.healthyDay().get());
    const auto segment = std::ranges::find(chain.segments, arguments[1], &BudgetSegment::name);
    return segment == chain.segments.end() ? missing : milliseconds(segment->allowed);
}

double problems(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    const advice::Rule& rule = *std::ranges::find(advice::rules(), arguments[0], &advice::Rule::key);
    return static_cast<double>(
        std::ranges::count(judge.evidence().symptomsOf(rule), advice::problem, &advice::Symptom::level));
}

std::string answerTo(const Judge& judge, const std::string& id) {
    const auto found = judge.work.coursework.answers.find(id);
    return found == judge.work.coursework.answers.end() ? "" : found->second;
}

/// The number of the chosen option counted from 1, or the typed number without its unit.
double answer(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    const std::string text = answerTo(judge, arguments[0]);
    const Question& question = *judge.lesson.findQuestion(arguments[0]);
    if (const auto chosen = std::ranges::find(question.choices, text); chosen != question.choices.end())
        return static_cast<double>(chosen - question.choices.begin() + 1);
    const std::string digits(trimmed(text.substr(0, text.find_last_of("0123456789") + 1)));
    const std::optional<double> decimal = parseNumber(replaced(digits, ",", "."));
    const std::optional<double> grouped = parseNumber(replaced(digits, ",", ""));
    if (!decimal || !grouped || digits.size() < 5 || digits[digits.size() - 4] != ',')
        return decimal.value_or(grouped.value_or(missing));
    // 2,364 has two readings, and the student is given the better one.
    double wanted = *decimal;
    fillTerms(question.worked, [&](const Term& term) {
        wanted = term.name == "answer" ? wanted : judge.valueOf(term, 0);
        return "";
    });
    return std::abs(*grouped - wanted) < std::abs(*decimal - wanted) ? *grouped : *decimal;
}

double words(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    double count = 0;
    bool inWord = false;
    for (const char letter : answerTo(judge, arguments[0])) {
        const bool visible = static_cast<unsigned char>(letter) > ' ';
        count += visible && !inWord ? 1 : 0;
        inWord = visible;
    }
    return count;
}

double mentions(Judge& judge, const Arguments& arguments, std::size_t /*seed*/) {
    const std::string text = lowered(answerTo(judge, arguments[0]));
    const Path wanted = parsePath(replaced(lowered(arguments[1]), "|", "."));
    return static_cast<double>(
        std::ranges::count_if(wanted, [&](const std::string& word) { return text.find(word) != std::string::npos; }));
}

double step(Judge& judge, const Arguments& /*arguments*/, std::size_t /*seed*/) {
    return static_cast<double>(judge.work.coursework.step);
}

constexpr std::array termKinds = std::to_array<TermKind>({
    {"before", "sm", false, metric<Judge::Day::Before>},
    {"after", "sm", false, metric<Judge::Day::After>},
    {"healthy", "sm", false, metric<Judge::Day::Healthy>},
    {"saved", "t", false, saved},
    {"set", "p", false, setting},
    {"p99", "l", true, healthyP99},
    {"cut", "l", false, cut},
    {"worst", "t", true, worstCase<&ChainBudget::course>},
    {"budgeted", "t", true, worstCase<&ChainBudget::clipped>},
    {"bound", "t", true, worstCase<&ChainBudget::bound>},
    {"left", "tw", true, left},
    {"problems", "r", false, problems},
    {"answer", "q", false, answer},
    {"words", "q", false, words},
    {"mentions", "qw", false, mentions},
    {"step", "", false, step},
});

const TermKind& kindOf(const Term& term) {
    for (const TermKind& kind : termKinds)
        if (kind.name == term.name && !term.isWord)
            return kind;
    std::vector<std::string> names;
    names.reserve(termKinds.size());
    for (const TermKind& kind : termKinds)
        names.push_back(fmt::format("{}()", kind.name));
    throw InputError(fmt::format("there is no term {}{}", term.name, suggestion(term.name, names)));
}

bool dependsOnLuck(const Term& term) {
    return term.name == "before" || term.name == "after" || term.name == "healthy" || term.name == "saved";
}

bool isPercentage(const Term& term, const Graph& graph) {
    if (!term.name.empty() && kindOf(term).takes == "sm")
        return probeOf(graph, term.arguments[0], term.arguments[1]).metric->isPercentage();
    return term.name == "saved" || term.name == "cut";
}

bool isAboutAnswers(const Condition& condition) {
    return !condition.left.name.empty() && kindOf(condition.left).takes.starts_with('q');
}

} // namespace

Judge::Judge(const Lesson& judged, ScenarioFile staged, HealthyDays& days, Supervisor* supervisor)
    : lesson(judged), work(std::move(staged)), graph(work.scenario), after(work.scenario.finalAfter()), days_(days),
      supervisor_(supervisor) {}

const Run& Judge::run(Day day, std::size_t seed) {
    if (const auto known = runs_.find({day, seed}); known != runs_.end())
        return known->second;
    World world = (day == Day::Healthy ? work.scenario.healthy() : work.scenario)
                      .world(day == Day::Before ? Side::Before : Side::After);
    world.system.seed += static_cast<std::int64_t>(seed);
    return runs_[{day, seed}] = simulate(world, graph, {.supervisor = supervisor_});
}

advice::Evidence& Judge::evidence() {
    if (!evidence_)
        evidence_ = std::make_unique<advice::Evidence>(work.scenario, days_, Workers{1, supervisor_});
    return *evidence_;
}

double Judge::valueOf(const Term& term, std::size_t seed) {
    return term.name.empty() ? term.factor : term.factor * kindOf(term).read(*this, term.arguments, seed);
}

bool Judge::holds(const std::vector<Condition>& conditions) {
    return std::ranges::all_of(conditions, [&](const Condition& condition) {
        if (condition.right.isWord) {
            const Setting& compared = *parseAddress(after, condition.left.arguments[0]).setting;
            return condition.compare(valueOf(condition.left, 0),
                                     numberOf(compared, parseValue(compared, condition.right.name)));
        }
        // A figure that the student reads off the screen belongs to the seed on screen.
        const bool everySeed =
            (dependsOnLuck(condition.left) || dependsOnLuck(condition.right)) && !isAboutAnswers(condition);
        for (std::size_t seed = 0; seed < (everySeed ? seeds : 1); ++seed)
            if (!condition.compare(valueOf(condition.left, seed), valueOf(condition.right, seed)))
                return false;
        return true;
    });
}

bool Judge::isMet(const Goal& goal) {
    return holds(goal.conditions) && (std::ranges::all_of(goal.conditions, isAboutAnswers) || !healthyCallsCut());
}

std::optional<std::string> Judge::healthyCallsCut() {
    const std::shared_ptr<const HealthyDay> day = limitedDay();
    const Link& worst =
        *std::ranges::max_element(graph.links, {}, [&](const Link& link) { return day->cutShare(link); });
    if (day->cutShare(worst) <= 0.01)
        return std::nullopt;
    return fmt::format("Your limits cut {} % of healthy calls from {} to {}, whose p99 is {}. No goal counts until "
                       "that is 1 % or less.",
                       formatPercent(100 * day->cutShare(worst)), worst.caller, worst.callee,
                       describeDuration(healthyDay()->replyP99(worst)));
}

std::string Judge::fill(const std::string& text) {
    return fillTerms(text, [&](const Term& term) -> std::string {
        if (term.name == "set" && term.factor == 1) {
            const Address address = parseAddress(after, term.arguments[0]);
            return describeValue(*address.setting, valueAt(after, address));
        }
        const double value = valueOf(term, 0);
        if (!std::isfinite(value))
            return std::isnan(value) ? "none" : "unbounded";
        if (!term.name.empty() && kindOf(term).isDuration)
            return describeDuration(toTime(value * 1e6));
        return isPercentage(term, graph) ? formatPercent(value) : formatNumber(value, std::abs(value) < 100 ? 1 : 0);
    });
}

void requireValidTerm(const Term& term, const Scenario& scenario, const Graph& graph,
                      const std::vector<std::string>& questionIds) {
    if (term.name.empty())
        return;
    const std::string_view takes = kindOf(term).takes;
    if (term.arguments.size() != takes.size())
        throw InputError(fmt::format("{}() takes {} arguments", term.name, takes.size()));
    const std::string first = takes.empty() ? "" : term.arguments[0];
    if (takes == "sm")
        probeOf(graph, first, term.arguments[1]);
    if (takes == "p")
        parseAddress(scenario.system, first);
    const bool known = takes.starts_with('l')   ? linkNamed(graph, first).has_value()
                       : takes.starts_with('t') ? scenario.system.traffics.contains(first)
                       : takes.starts_with('r') ? std::ranges::count(advice::rules(), first, &advice::Rule::key) > 0
                                                : !takes.starts_with('q') || std::ranges::count(questionIds, first) > 0;
    if (!known)
        throw InputError(fmt::format("{}() does not know \"{}\"", term.name, first));
}

} // namespace lab
