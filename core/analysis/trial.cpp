#include "core/analysis/trial.h"

#include "core/scenario/input_error.h"
#include "core/scenario/path.h"
#include "core/scenario/stated_limits.h"
#include "core/scenario/text.h"

#include <fmt/format.h>
#include <span>

namespace lab {
namespace {

constexpr double slowdown = 10;
constexpr double failingShare = 0.3;

struct TrialWords {
    std::string_view key;
    std::string_view heading;
    std::string_view when; ///< {0} is the service, and {1} how long its fault takes.
};

constexpr std::array trialWords = std::to_array<TrialWords>({
    {"healthy", "", "on a healthy day"},
    {"no_incident", "", "with the incidents off"},
    {"incident", "", "in the scenario's own incident"},
    {"no_fault", "", "with nothing broken"},
    {"hang", "hangs", "when {0} hangs"},
    {"slow", "10 × slower", "when {0} is 10 × slower"},
    {"near_timeout", "near its timeout", "when {0} takes {1}, just under its limit"},
    {"errors", "fails 30 %", "when {0} fails 30 % of its calls"},
    {"unreachable", "unreachable", "when {0} is unreachable"},
    {"stall", "stalls", "when {0} hangs for {1}"},
});
static_assert(trialWords.size() == static_cast<std::size_t>(Trial::Kind::Stall) + 1);

const TrialWords& wordsOf(Trial::Kind kind) {
    return trialWords.at(static_cast<std::size_t>(kind));
}

bool isAboutTraffic(const Override& set) {
    return set.address.setting->isWorld() && set.address.setting->section() == Section::Traffic;
}

/// With no incident, and every setting as it ends up. Only the traffic keeps its timetable.
Scenario settled(const Scenario& scenario, Time duration) {
    Scenario result = scenario.healthy();
    std::ranges::stable_sort(result.changes, {}, &Change::at);
    for (Change& change : result.changes) {
        for (const Override& set : change.sets)
            if (!isAboutTraffic(set))
                result.set(set.address, set.value);
        std::erase_if(change.sets, std::not_fn(isAboutTraffic));
        change.restart.clear();
    }
    result.dropEmptyChanges();
    for (auto& [name, traffic] : result.system.traffics)
        traffic.until = traffic.until >= scenario.system.duration ? never : traffic.until;
    result.system.duration = duration;
    return result;
}

/// The shortest timeout on the service's own work, or else the shortest deadline of those who need it.
Time limitOn(const System& after, const TrialPlan& plan, const std::string& service) {
    Time limit = never;
    for (const Link& link : plan.links)
        if (after.isHitWith(link.callee, service))
            limit = std::min({limit, after.policy(link).limit(), after.workTimeoutAt(link.callee)});
    if (limit != never)
        return limit;
    for (std::size_t traffic = 0; traffic < plan.graph.traffics.size(); ++traffic)
        if (plan.needs(traffic, service))
            limit = std::min(limit, after.traffics.at(plan.graph.traffics[traffic]).deadline);
    return limit;
}

Time inRoundSeconds(double seconds) {
    return std::max(second, roundedDuration(toTime(std::min(seconds, 86'400.0) * 1e9), 2) / second * second);
}

} // namespace

std::string Trial::name() const {
    return (breaksService() ? service + ":" : "") + std::string(keyOf(kind));
}

std::string_view keyOf(Trial::Kind kind) {
    return wordsOf(kind).key;
}

std::string_view headingOf(Trial::Kind kind) {
    return wordsOf(kind).heading;
}

Trial parseTrial(const System& system, std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const std::string key = replaced(lowered(trimmed(text.substr(colon + 1))), "-", "_");
    const auto* words = std::ranges::find(trialWords, key, &TrialWords::key);
    Trial trial{static_cast<Trial::Kind>(words - trialWords.begin())};
    if (words == trialWords.end() || trial.breaksService() != (colon != std::string_view::npos)) {
        std::vector<std::string> faults;
        for (const TrialWords& each : std::span(trialWords).subspan(static_cast<std::size_t>(Trial::Kind::Hang)))
            faults.emplace_back(each.key);
        throw InputError("a trial is healthy, incident or SERVICE:FAULT, where the fault is " + listed(faults, "or"));
    }
    if (trial.breaksService()) {
        trial.service = text.substr(0, colon);
        requireOwner(system, addressOf(&Service::threads, trial.service));
    }
    return trial;
}

TrialPlan::TrialPlan(const Scenario& scenario, const TrialSize& size)
    : graph(scenario), ownLength_(scenario.system.duration) {
    const System after = scenario.finalAfter();
    for (const auto& [name, traffic] : after.traffics) {
        std::vector<std::string> callers = servicesReached(after, name);
        std::set<std::string>& reach = reach_.emplace_back(callers.begin(), callers.end());
        for (const std::string& service : callers)
            reach.insert(after.hostOf(service));
        const double rate = std::max(traffic.peakRequestRate(), scenario.system.traffics.at(name).peakRequestRate());
        const std::map<Link, double> crossings = crossingsPerRequest(after, name);
        callers.insert(callers.begin(), name);
        for (const std::string& caller : callers)
            for (const std::string& callee : calleesOf(after, name, caller))
                if (const Link link{caller, callee};
                    (after.policy(link).share > 0 || isOnlyAFallback(after, link)) && rates_.emplace(link, 0).second)
                    links.push_back(link);
        for (const auto& [link, perRequest] : crossings)
            if (perRequest > 0) {
                rates_[link] += perRequest * rate;
                attemptRate_ += perRequest * rate;
            }
    }
    chooseLengths(scenario, after, size);
    chooseServices(after);
}

void TrialPlan::chooseLengths(const Scenario& scenario, const System& after, const TrialSize& size) {
    bool ramps = false;
    bool hasTimetable = !settled(scenario, ownLength_).changes.empty();
    double rarest = noNumber;
    for (const auto& [name, traffic] : after.traffics) {
        ramps = ramps || traffic.rampTo != noNumber;
        hasTimetable = hasTimetable || traffic.until < ownLength_ || traffic.start > size.shortestFault / 5;
        if (traffic.until >= ownLength_ && traffic.requestRate() > 0)
            rarest = std::min(rarest, traffic.requestRate());
    }
    const double attemptRate = std::max(attemptRate_, 1e-9);
    const double healthySeconds = std::min(size.healthyRequests / rarest, size.healthyAttempts / attemptRate);
    healthyLength_ = ramps || healthySeconds <= inSeconds(ownLength_)
                         ? ownLength_
                         : std::max(ownLength_, inRoundSeconds(healthySeconds));
    if (hasTimetable || ramps) {
        faultEnd_ = ownLength_;
        return;
    }
    double wanted = std::max(inSeconds(size.usualFault), size.faultRequests / rarest);
    for (const auto& [link, rate] : rates_)
        wanted = rate > 0 ? std::max(wanted, size.faultRequests / 10 / rate) : wanted;
    const double seconds = std::min(wanted, size.faultAttempts / attemptRate);
    const Time length = std::max(seconds < 1 ? 0 : inRoundSeconds(seconds), std::min(size.shortestFault, ownLength_));
    // A cache needs time to fill before it can help.
    const bool hasCache = std::ranges::any_of(links, [&](const Link& link) { return after.policy(link).hasCache(); });
    faultStart_ = hasCache ? length / 2 : 0;
    faultEnd_ = faultStart_ + length;
}

void TrialPlan::chooseServices(const System& after) {
    std::map<std::string, double> exposure;
    const auto expose = [&](const std::string& service, double rate) {
        if (exposure.emplace(service, 0).second)
            services.push_back(service);
        exposure[service] += rate;
    };
    for (const Link& link : links) {
        expose(link.callee, rateOf(link));
        if (after.hostOf(link.callee) != link.callee)
            expose(after.hostOf(link.callee), rateOf(link));
    }
    std::ranges::stable_sort(services, std::greater(), [&](const std::string& name) { return exposure.at(name); });
    const double affordable = limits::trialWork / (everyFault.size() * costOf(Trial::Kind::Hang));
    const auto kept = static_cast<std::size_t>(std::clamp(affordable, 1.0, 1e6));
    if (kept < services.size()) {
        leftOut.assign(services.begin() + static_cast<std::ptrdiff_t>(kept), services.end());
        services.resize(kept);
    }
}

double TrialPlan::costOf(Trial::Kind kind) const {
    // Setting a run up costs as much for each link as this many attempts do.
    constexpr double perLink = 200;
    const Time length = kind == Trial::Kind::Healthy  ? healthyLength_
                        : kind < Trial::Kind::NoFault ? ownLength_
                                                      : faultEnd_;
    return attemptRate_ * inSeconds(length) + perLink * static_cast<double>(graph.links.size());
}

Staging TrialPlan::stage(const Scenario& scenario, const Trial& trial) const {
    const std::string when(wordsOf(trial.kind).when);
    if (trial.kind == Trial::Kind::Incident)
        return {scenario, {}, scenario.system.incidents.empty() ? "in the scenario as it is written" : when};
    if (trial.kind == Trial::Kind::NoIncident)
        return {scenario.healthy(), {}, when};
    if (trial.kind == Trial::Kind::Healthy)
        return {settled(scenario, healthyLength_), {}, when};
    Staging staging{settled(scenario, faultEnd_), {faultStart_}, when};
    if (trial.breaksService())
        breakService(staging, trial);
    return staging;
}

void TrialPlan::breakService(Staging& staging, const Trial& trial) const {
    const System after = staging.scenario.finalAfter();
    Incident fault{.service = trial.service, .traffic = {}, .kind = IncidentKind::Hang, .from = faultStart_};
    Time takes = 0;
    if (trial.kind == Trial::Kind::Stall) {
        takes = (faultEnd_ - faultStart_) / 2;
        fault.until = faultStart_ + std::max<Time>(1, takes);
    } else if (trial.kind == Trial::Kind::Slow) {
        fault.kind = IncidentKind::Slow;
        fault.factor = slowdown;
    } else if (trial.kind == Trial::Kind::NearTimeout) {
        const Time limit = limitOn(after, *this, trial.service);
        if (limit == never)
            throw InputError(fmt::format("{} on a call to {}", noLimit, trial.service));
        fault.kind = IncidentKind::Slow;
        fault.latency = Latency::fixed(takes = limit / 10 * 9);
    } else if (trial.kind == Trial::Kind::Errors) {
        fault.kind = IncidentKind::Errors;
        fault.share = failingShare;
    } else if (trial.kind == Trial::Kind::Unreachable) {
        fault.kind = IncidentKind::Unreachable;
    }
    auto& incidents = staging.scenario.system.incidents;
    incidents["trial"] = fault;
    staging.when = fmt::format(fmt::runtime(staging.when), trial.service, describeDuration(takes));

    // A service that only stands in for another is not called until that one fails.
    if (std::ranges::any_of(
            links, [&](const Link& link) { return after.isHitWith(link.callee, trial.service) && rateOf(link) > 0; }))
        return;
    std::vector<std::string> down;
    for (const Link& link : links) {
        std::vector<std::string> tried = after.fallbacksOf(link);
        tried.insert(tried.begin(), link.callee);
        if (const auto victim = std::ranges::find(tried, trial.service);
            down.empty() && victim != tried.end() && rateOf(link) > 0)
            down.assign(tried.begin(), victim);
    }
    for (const std::string& service : down)
        incidents[fmt::format("trial {}", incidents.size())] = {
            .service = service, .traffic = {}, .kind = IncidentKind::Refused, .from = faultStart_};
    if (!down.empty())
        staging.when += " while it stands in for " + listed(down);
}

} // namespace lab
