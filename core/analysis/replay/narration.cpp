#include "core/analysis/replay/narration.h"

#include "core/analysis/plain_words.h"
#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab {
namespace {

std::string_view amountOf(double percent) {
    return percent == 100 ? "all" : percent > 50 ? "most" : "some";
}

/// Reads the last few seconds of one world, and puts each thing that it finds into a clause.
class StageReader {
public:
    StageReader(const Stage& stage, const Graph& graph, const Surroundings& around, Time now)
        : stage_(stage), graph_(graph), around_(around), now_(now), recent_(stage.series, now),
          pool_(graph.services[stage.series.focus.service]), traffic_(graph.traffics[stage.series.focus.traffic]),
          threads_(times(stage.system.services.at(pool_).threads, stage.system.services.at(pool_).replicas)),
          busy_(recent_.mean(stage.series.busyThreads())) {}

    bool isFull() const { return recent_.wasFull(stage_.system.services.at(pool_)); }
    bool isInTrouble() const {
        return recent_.successRate() ? *recent_.successRate() < 99 : isFull() && stage_.pool.waiting > 0;
    }
    double successRate() const { return recent_.successRate().value_or(isInTrouble() ? 0 : 100); }

    /// Why things are as they are.
    std::string situation() const {
        const std::string incident = openIncident();
        const std::optional<std::size_t> holder = holderOfThreads();
        if (!isFull() && incident.empty() && !isInTrouble())
            return calm();
        if (!isFull()) {
            const std::string waits = holder && !incident.empty() && !around_.dependencyOver(*holder)->incidents.empty()
                                          ? fmt::format(", and threads of {} wait on {}", pool_, waitedOn(*holder))
                                          : "";
            return incident.empty() ? withCause(fate())
                                    : fmt::format("{}{}{} {}", incident, waits,
                                                  isInTrouble()                ? (waits.empty() ? ", and" : ";")
                                                  : recent_.stillWaiting() > 0 ? ";"
                                                                               : ", but",
                                                  fate());
        }
        const bool fullPoolRejects = recent_.mean(stage_.series.turnedAway) > 0 && commonestLoss() == Outcome::Rejected;
        const std::string result = (!isInTrouble() ? ", but " : fullPoolRejects ? ", so " : ", and ") + fate();
        const auto following = [&](std::string sentence) {
            if (incident.empty())
                return sentence;
            sentence[0] = static_cast<char>(std::toupper(sentence[0]));
            return incident + ". " + sentence;
        };
        if (recent_.mean(stage_.series.leakedThreads) > busy_ / 2)
            return following(fmt::format("threads that were never given back fill {}{}", pool_, result));
        if (!holder)
            return following(fmt::format("the {} of {} {} busy{}{}", threadsText(), pool_,
                                         threads_ == 1 ? "is" : "are all", backlog(), result));
        const auto& users = around_.dependencyOver(*holder)->traffics;
        if (std::ranges::count(users, stage_.series.focus.traffic) > 0 || !isInTrouble())
            return following(fmt::format("requests waiting on {} fill the {} of {}{}", waitedOn(*holder), threadsText(),
                                         pool_, result));
        return following(fmt::format("{} requests waiting on {} fill the {} of {}{}, though they never call {}",
                                     users.size() == 1 ? "the " + graph_.traffics[users[0]] : "other",
                                     waitedOn(*holder), threadsText(), pool_, result, calleeOf(*holder)));
    }

    /// "browse requests are served", "most browse requests are turned away".
    std::string fate() const {
        const std::string requests = traffic_ + " requests";
        if (!recent_.successRate())
            return isInTrouble() ? requests + " wait in the queue"
                                 : fmt::format("no {} request has been answered lately", traffic_);
        if (const std::int64_t waiting = recent_.stillWaiting(); waiting > 0 && !isInTrouble())
            return fmt::format("about {} {} have had no answer for {}, though those that get one are served",
                               formatCount(waiting), requests, describeDuration(TimeSeries::longWait));
        if (!isInTrouble()) {
            const double degraded = recent_.percentOf({Outcome::Degraded}).value_or(0);
            return isFull()         ? requests + " have been served so far"
                   : degraded < 1   ? requests + " are served"
                   : degraded <= 99 ? requests + " are served, some with a degraded answer"
                                    : requests + " get a degraded answer";
        }
        const Outcome loss = commonestLoss();
        const double share = recent_.percentOf({loss}).value_or(0);
        return fmt::format("{} {} {}", amountOf(share), requests,
                           loss == Outcome::Rejected
                               ? (turnsAnyAway() ? "are turned away" : "are turned away elsewhere")
                           : loss == Outcome::Timeout ? "time out"
                           : loss == Outcome::Failed  ? "fail"
                                                      : "are never answered");
    }

    /// The defence that is doing most at the pool, of those that `other` has not got. Or nothing.
    std::string defenceAtWork(const StageReader& other, bool deadlinesDiffer) const {
        std::pair<bool, double> most{false, 0};
        std::string clause;
        // Its own calls say more about the pool than its callers do.
        for (const bool outgoing : {true, false})
            for (const auto& entry : stage_.series.calls) {
                const Link& link = graph_.links[entry.first];
                const CallSeries& call = entry.second;
                if ((graph_.hostOf(link.caller) == pool_) != outgoing ||
                    (!outgoing && !clause.empty() && !around_.dependencies.empty()))
                    continue;
                const CallPolicy own = stage_.system.withHosts(link);
                const CallPolicy theirs = other.stage_.system.withHosts(link);
                const Service callee = stage_.system.withHost(link.callee);
                const Service theirCallee = other.stage_.system.withHost(link.callee);
                const auto consider = [&](bool differs, Curve CallSeries::* curve, const auto& say) {
                    const std::pair weight(other.recent_.mean(other.stage_.series.call(entry.first).*curve) == 0,
                                           recent_.mean(call.*curve));
                    if (differs && weight.second > 0 && weight > most) {
                        most = weight;
                        clause = say();
                    }
                };
                consider(deadlinesDiffer || own.limit() != theirs.limit() ||
                             own.connectTimeout != theirs.connectTimeout || own.acquireTimeout != theirs.acquireTimeout,
                         &CallSeries::timeouts, [&] { return givingUp(link, call); });
                consider(callee.workTimeout != theirCallee.workTimeout && callee.workTimeout != never,
                         &CallSeries::workTimeouts, [&] {
                             return fmt::format("{} ends its own work after {}", link.callee,
                                                describeDuration(callee.workTimeout));
                         });
                consider(callee.cancels != theirCallee.cancels, &CallSeries::cancellations,
                         [&] { return fmt::format("{} stops work when its caller leaves", link.callee); });
                consider(own.fallbackTo != theirs.fallbackTo && !own.fallbackTo.empty(), &CallSeries::standIns,
                         [&] { return fmt::format("{} answers when {} fails", own.fallbackTo, link.callee); });
                consider(own.hedgeAfter != theirs.hedgeAfter, &CallSeries::hedges,
                         [&] { return fmt::format("a slow call to {} is raced by a second copy", link.callee); });
                consider(own != theirs, &CallSeries::breakerRefusals,
                         [&] { return fmt::format("an open breaker stops calls to {}", link.callee); });
                consider(own.bulkhead != theirs.bulkhead, &CallSeries::bulkheadRefusals,
                         [&] { return fmt::format("a bulkhead caps the calls waiting on {}", link.callee); });
            }
        return clause;
    }

    /// A further sentence, if another traffic is in trouble: the watched one's success is not the whole story.
    std::string aside(const StageReader* before) const {
        const std::optional<std::size_t> worst = recent_.worstOtherTraffic();
        if (!worst || isInTrouble())
            return "";
        const double lost = recent_.percentLost(*worst);
        const bool worse = before && lost > before->recent_.percentLost(*worst) + 5;
        return fmt::format(" {} {} {} requests {}fail.", worse ? "The price:" : "But", amountOf(lost),
                           graph_.traffics[*worst], before && !worse ? "still " : "");
    }

    /// Calls keep the timeout that they began with.
    bool hasCallsFromBeforeTheirLimit() const {
        return std::ranges::any_of(stage_.pool.running, [&](const Occupant& occupant) {
            const Wait& wait = occupant.wait;
            return occupant.state == Occupant::State::Waiting && !wait.trickling && wait.connected != never &&
                   wait.ends > now_ &&
                   std::min(wait.ends, now_) - wait.connected >
                       plus(stage_.system.policy(graph_.links[wait.link]).limit(), stage_.series.horizon / 200);
        });
    }

    std::string openIncident() const {
        std::vector<std::string> open;
        for (const auto& [name, incident] : stage_.system.incidents)
            if (incident.kind == IncidentKind::Flush
                    ? TimeRange{incident.from, incident.from + recent_.period()}.contains(now_)
                    : incident.window().contains(now_))
                open.push_back(describeIncident(incident));
        return open.size() > 2 ? fmt::format("{}, among {} incidents", open[0], open.size()) : listed(open);
    }

private:
    const std::string& calleeOf(std::size_t link) const { return graph_.links[link].callee; }

    std::string waitedOn(std::size_t link) const {
        const CallSeries& call = stage_.series.call(link);
        const std::string& host = graph_.hostOf(calleeOf(link));
        if (2 * recent_.mean(call.awaitingConnection) > recent_.mean(call.waiting))
            return "a connection to " + host;
        return host == pool_ ? fmt::format("{}, which needs one of the same threads,", calleeOf(link)) : calleeOf(link);
    }

    /// With no incident on, the trouble may lie in the connections.
    std::string withCause(const std::string& fate) const {
        for (const auto& [link, call] : stage_.series.calls) {
            const Link& ends = graph_.links[link];
            if (recent_.mean(call.closedConnections) > 0)
                return fmt::format("{} sends on connections that {} has just closed for being idle, and {}",
                                   ends.caller, graph_.hostOf(ends.callee), fate);
            if (2 * recent_.mean(call.handshakesCutShort) > recent_.mean(call.timeouts))
                return fmt::format("{} gives up on new connections to {} before they are open, and {}", ends.caller,
                                   graph_.hostOf(ends.callee), fate);
            if (recent_.mean(call.awaitingConnection) >= 1)
                return fmt::format("calls wait for a connection to {}, and {}", graph_.hostOf(ends.callee), fate);
        }
        return fate;
    }

    std::string threadsText() const {
        return threads_ == unlimited ? "threads" : threads_ == 1 ? "one thread" : formatCount(threads_) + " threads";
    }

    /// The wait is an average, which says so unless it is the limit itself.
    std::string givingUp(const Link& link, const CallSeries& call) const {
        const Time wait = toTime(1e9 * recent_.mean(call.secondsToTimeouts) / recent_.mean(call.timeouts));
        const Time limit = stage_.system.policy(link).limit();
        const bool isLimit = limit != never && std::abs(wait - limit) <= limit / 20;
        return fmt::format("{} up on {} after {}",
                           stage_.system.services.contains(link.caller) ? link.caller + " gives" : "clients give",
                           link.callee,
                           isLimit ? describeDuration(limit)
                                   : "about " + describeDuration(roundedDuration(wait, wait < second ? 1 : 2)));
    }

    bool turnsAnyAway() const {
        return recent_.mean(stage_.series.turnedAway) > 0 ||
               std::ranges::any_of(stage_.series.calls, [&](const auto& entry) {
                   return recent_.mean(entry.second.breakerRefusals) + recent_.mean(entry.second.bulkheadRefusals) > 0;
               });
    }

    Outcome commonestLoss() const {
        return std::ranges::max({Outcome::Rejected, Outcome::Timeout, Outcome::Failed, Outcome::Stuck}, {},
                                [&](Outcome outcome) { return recent_.rateOf(outcome); });
    }

    /// The dependency that most of the busy threads wait on.
    std::optional<std::size_t> holderOfThreads() const {
        const auto waitingOn = [&](const Surroundings::Dependency& each) {
            return recent_.mean(stage_.series.call(each.link).waiting);
        };
        const auto most = std::ranges::max_element(around_.dependencies, {}, waitingOn);
        return most != around_.dependencies.end() && waitingOn(*most) > busy_ / 2 ? std::optional(most->link)
                                                                                  : std::nullopt;
    }

    std::string backlog() const {
        const bool retried = std::ranges::any_of(around_.visitors, [&](const Surroundings::Visitor& visitor) {
            return recent_.mean(stage_.series.call(visitor.link).retries) > 0;
        });
        return recent_.mean(stage_.series.queued) < 1 ? ""
               : retried                              ? ", retries add to its queue"
                                                      : ", others wait in its queue";
    }

    std::string calm() const {
        std::vector<std::string> names;
        names.reserve(around_.visitors.size());
        for (const Surroundings::Visitor& visitor : around_.visitors)
            names.push_back(graph_.traffics[visitor.traffic]);
        const std::string who =
            names.size() > 3 ? fmt::format("{} kinds of request", names.size()) : listed(names) + " requests";
        if (names.empty())
            return fmt::format("no request comes to {}", pool_);
        return fmt::format("{} {} {} of {}. Each holds one until it is answered", who,
                           names.size() > 1 ? "share the" : "use the", threadsText(), pool_);
    }

    const Stage& stage_;
    const Graph& graph_;
    const Surroundings& around_;
    Time now_;
    Recent recent_;
    const std::string& pool_;
    const std::string& traffic_;
    std::int64_t threads_;
    double busy_;
};

/// How After differs from Before at the playhead.
struct Differences {
    Differences(const Scenario& scenario, const std::vector<Address>& foremost, const System& before,
                const System& after, const Graph& graph, Time now) {
        std::vector<Address> changed;
        std::ranges::transform(scenario.after, std::back_inserter(changed), &Override::address);
        for (const Change& change : scenario.changes) {
            std::ranges::transform(change.sets, std::back_inserter(changed), &Override::address);
            if (!change.restart.empty() && change.at <= now)
                restarted = change.restart;
        }
        std::ranges::stable_sort(changed, {}, [&](const Address& each) { return std::ranges::find(foremost, each); });
        for (const Address& address : changed) {
            if (address.setting->isWorld() || valueAt(before, address) == valueAt(after, address))
                continue;
            inDeadlines = inDeadlines || address.is(&Traffic::deadline) || address.is(&Service::budget) ||
                          address.is(&Service::reserve);
            if (names.size() > mostNamed)
                continue;
            if (std::string name = distinctLabelOf(after, graph, address); std::ranges::count(names, name) == 0)
                names.push_back(std::move(name));
        }
    }

    /// Says what differs, and leaves open which part of it does the work.
    std::string inWords() const {
        if (names.empty())
            return restarted.empty() ? "with the same settings by now" : "since the restart of " + restarted;
        return names.size() > mostNamed
                   ? fmt::format("with your changes to {}, {} and more", names[0], names[1])
                   : fmt::format("with your change{} to {}", names.size() > 1 ? "s" : "", listed(names));
    }

    static constexpr std::size_t mostNamed = 2;
    std::vector<std::string> names; ///< One more than are named, at most.
    bool inDeadlines = false;
    std::string restarted;
};

std::string contrast(const StageReader& before, const StageReader& after, const Differences& differences) {
    const std::string defence = after.defenceAtWork(before, differences.inDeadlines);
    if (after.hasCallsFromBeforeTheirLimit())
        return "calls that began before your change keep their old limit, and still hold their threads";
    const char* link = after.isInTrouble() == after.isFull() ? "and" : "but";
    if (defence.empty())
        return differences.inWords() + ", " +
               (after.isFull()    ? fmt::format("the threads are all busy, {} ", link)
                : before.isFull() ? fmt::format("threads are free, {} ", link)
                                  : "") +
               after.fate() +
               (after.isInTrouble() && after.successRate() > before.successRate() + 5
                    ? ", though more are served than in Before"
                    : "");
    if (before.isFull() && !after.isFull())
        return fmt::format("{}. Threads come free again, {} {}", defence, link, after.fate());
    if (after.isFull())
        return fmt::format("{}, but the threads {}fill up, {} {}", defence, before.isFull() ? "still " : "",
                           after.isInTrouble() ? "and" : "though", after.fate());
    const bool harmless = !before.isInTrouble() && after.openIncident().empty();
    return fmt::format("{}{}, and {}", defence, harmless ? " though no incident is on" : "", after.fate());
}

} // namespace

Narration narrate(const Scenario& scenario, const std::vector<Address>& foremost, const Stage& before,
                  const Stage& after, const Graph& graph, const Surroundings& around, Time now) {
    const StageReader first(before, graph, around, now);
    const StageReader other(after, graph, around, now);
    const Differences differences(scenario, foremost, before.system, after.system, graph, now);
    const bool same =
        differences.names.empty() && differences.restarted.empty() && first.successRate() == other.successRate();
    return {first.situation() + "." + first.aside(nullptr),
            same ? "the same, since no setting differs yet."
                 : contrast(first, other, differences) + "." + other.aside(&first),
            same && (first.isInTrouble() || first.isFull())};
}

} // namespace lab
