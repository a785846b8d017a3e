#include "core/analysis/replay/story.h"

#include "core/scenario/text.h"

#include <fmt/format.h>

namespace lab {
namespace {

class Narrator {
public:
    Narrator(const RequestTrace& trace, const Graph& graph, bool callerOnly)
        : trace_(trace), graph_(graph), callerOnly_(callerOnly) {}

    std::string tell() {
        const RequestRecord& request = trace_.request;
        if (succeeded(request.outcome))
            tellSuccess();
        else
            tellFailureBelow(untraced, request.answered);
        if (!callerOnly_)
            tellCommits();
        return joined(clauses_, "; ") + ".";
    }

private:
    std::string at(Time time) const { return describeDuration(time - trace_.request.arrived); }
    const std::string& callerOf(std::size_t link) const { return graph_.links[link].caller; }
    const std::string& calleeOf(std::size_t link) const { return graph_.links[link].callee; }

    void tellSuccess() {
        const RequestRecord& request = trace_.request;
        std::string clause =
            fmt::format("{} was {} in {}", graph_.traffics[request.traffic],
                        request.outcome == Outcome::Served ? "served" : "answered, degraded,", at(request.answered));
        Time longest = (request.answered - request.arrived) / 3;
        std::string mostly;
        int repeats = 0;
        const auto consider = [&](Time from, Time until, std::string_view doing, const Span& span) {
            if (until <= request.answered && until - from > longest && !span.deferred) {
                longest = until - from;
                mostly = fmt::format(", of which {} was {} {}", describeDuration(longest), doing, calleeOf(span.link));
            }
        };
        for (const auto& [index, span] : trace_.spans) {
            consider(span.sent, span.acquired, "waiting for a connection to", span);
            if (span.acquired != never)
                consider(span.acquired, span.arrived, span.reused ? "sending it again to" : "connecting to", span);
            consider(span.arrived, span.started, "waiting for a thread at", span);
            consider(span.started, span.workEnded, "work at", span);
            if (span.wasHitBy(IncidentKind::Trickle))
                consider(span.workEnded, span.finished, "a trickled reply from", span);
            repeats += span.retry > 0 || span.hedge ? 1 : 0;
        }
        for (const CallNote& note : trace_.notes)
            if (note.isPause() && note.until <= request.answered && note.until - note.from > longest) {
                longest = note.until - note.from;
                mostly = fmt::format(", of which {} was a {} for {}", describeDuration(longest), nameOf(note.event),
                                     calleeOf(note.link));
            }
        if (repeats > 0)
            clause += fmt::format(" with {} extra attempt{}", repeats, repeats == 1 ? "" : "s");
        clauses_.push_back(clause + (callerOnly_ ? "" : mostly));
        tellStandIns();
    }

    void tellStandIns() {
        for (const auto& [index, span] : trace_.spans)
            if (span.standsIn && !span.deferred && span.ending == Ending::Reply && succeeded(span.outcome) &&
                clauses_.size() < 3)
                clauses_.push_back(
                    fmt::format("{} fell back to {}, which answered", callerOf(span.link), calleeOf(span.link)));
        std::map<std::size_t, std::vector<std::string>> standIns;
        for (const CallNote& note : trace_.notes)
            if (note.event == CallEvent::Fallback || note.event == CallEvent::StaleHit ||
                note.event >= CallEvent::Pending)
                if (standIns[note.link].size() < 2)
                    standIns[note.link].emplace_back(nameOf(note.event));
        for (const auto& [link, events] : standIns)
            if (clauses_.size() < 3)
                clauses_.push_back(fmt::format("for {}, {}", calleeOf(link), joined(events, ", then ")));
    }

    /// Finds the call of this span that ended it at `time`, or that it still waits for.
    void tellFailureBelow(std::int32_t parent, Time time) {
        const CallNote* refusal = nullptr;
        for (const CallNote& note : trace_.notes)
            if (note.parent == parent && note.until == time && note.event != CallEvent::NoRetryToken &&
                note.event <= CallEvent::CachedError && note.event != CallEvent::CacheHit &&
                note.event != CallEvent::StaleHit && (note.event != CallEvent::Backoff || note.from != time))
                refusal = &note;
        const std::pair<const std::int32_t, Span>* decisive = nullptr;
        for (const auto& entry : trace_.spans) {
            const Span& span = entry.second;
            const bool answered = span.ending == Ending::Reply && succeeded(span.outcome);
            if (span.parent == parent && span.left == time && !span.deferred && !answered &&
                span.ending != Ending::Abandoned)
                decisive = &entry;
        }
        if (refusal && (!decisive || refusal->event != CallEvent::Backoff)) {
            const bool ranOut = refusal->event == CallEvent::Backoff || refusal->event == CallEvent::Fallback;
            clauses_.push_back(fmt::format("{} got nothing from {} at {}: {}{}", callerOf(refusal->link),
                                           calleeOf(refusal->link), at(time), ranOut ? "time ran out during the " : "",
                                           nameOf(refusal->event)));
        } else if (decisive) {
            if (decisive->second.standsIn)
                clauses_.push_back(fmt::format("{} fell back to {}", callerOf(decisive->second.link),
                                               calleeOf(decisive->second.link)));
            tellAttempt(decisive->first, decisive->second);
        } else {
            clauses_.push_back(
                fmt::format("{} ended as {}", graph_.traffics[trace_.request.traffic], nameOf(trace_.request.outcome)));
        }
    }

    void tellAttempt(std::int32_t index, const Span& span) {
        const std::string& callee = calleeOf(span.link);
        const std::string tries = span.retry > 0 ? fmt::format(" after {} attempts", span.retry + 1) : "";
        if (isTimeout(span.ending)) {
            clauses_.push_back(fmt::format("{} gave up on {} at {}{}{}", callerOf(span.link), callee, at(span.left),
                                           tries, callerOnly_ ? "" : fmt::format(" ({})", nameOf(span.ending))));
            if (!callerOnly_)
                tellTruth(span);
        } else if (span.finish == Finish::FoundClosed || span.ending == Ending::ConnectionReset) {
            clauses_.push_back(fmt::format("{} failed at {}{}, on a kept connection that {} had {}",
                                           callerOf(span.link), at(span.left), tries, graph_.hostOf(callee),
                                           span.finish == Finish::FoundClosed ? "just closed for being idle"
                                                                              : "closed by restarting"));
        } else if (span.finish == Finish::WorkTimeout && span.finished == span.left) {
            clauses_.push_back(fmt::format("{} ended it at {}{}: its work timeout", callee, at(span.left), tries));
        } else if (span.finish == Finish::CallFailed ||
                   (span.left == never && span.workEnded != never && span.finished == never)) {
            tellFailureBelow(index, span.finished);
        } else if (span.left == never) {
            clauses_.push_back(fmt::format("{} waits for {} for ever", callerOf(span.link), callee));
            if (!callerOnly_)
                tellTruth(span);
        } else {
            clauses_.push_back(fmt::format("{} {} it at {}{}: {}", callee,
                                           span.outcome == Outcome::Rejected ? "rejected" : "failed", at(span.left),
                                           tries, nameOf(span.finish)));
        }
    }

    /// What the callee was really doing.
    void tellTruth(const Span& span) {
        const std::string& callee = calleeOf(span.link);
        if (span.acquired == never)
            clauses_.push_back(
                fmt::format("every connection to {} was in use, so it was never sent", graph_.hostOf(callee)));
        else if (span.finish == Finish::Cancelled)
            clauses_.push_back(
                fmt::format("{} cancelled it then{}", callee, span.started == never ? ", in its queue" : ""));
        else if (span.arrived == never)
            clauses_.push_back(callee + " never got the request");
        else if (span.started == never)
            clauses_.push_back(callee + " never had a thread for it");
        else if (span.wasHitBy(IncidentKind::LostReply) && succeeded(span.outcome))
            clauses_.push_back(fmt::format("{} finished at {} and its reply was lost", callee, at(span.finished)));
        else if (span.finished == never)
            clauses_.push_back(callee + " never finishes");
        else if (span.started > span.left)
            clauses_.push_back(fmt::format("{} still had it queued, and worked on it for nobody from {} to {}", callee,
                                           at(span.started), at(span.finished)));
        else if (span.finished == span.left)
            clauses_.push_back(callee + " stopped then too");
        else if (span.committed != span.finished)
            clauses_.push_back(fmt::format("{} went on {} until {}", callee,
                                           span.trueState == TrueState::Completed ? "trickling its reply" : "working",
                                           at(span.finished)));
    }

    void tellCommits() {
        std::map<std::size_t, std::vector<std::string>> commits;
        for (const auto& [index, span] : trace_.spans)
            if (span.committed != never)
                commits[span.service].push_back(at(span.committed));
        for (auto& [service, times] : commits) {
            const std::size_t count = times.size();
            times.resize(std::min<std::size_t>(count, 3));
            if (count > 1 || !succeeded(trace_.request.outcome))
                clauses_.push_back(fmt::format("{} committed its write {}at {}", graph_.services[service],
                                               count == 1   ? ""
                                               : count == 2 ? "twice, "
                                                            : fmt::format("{} times, ", count),
                                               listed(times)));
        }
    }

    const RequestTrace& trace_;
    const Graph& graph_;
    bool callerOnly_;
    std::vector<std::string> clauses_;
};

} // namespace

std::string storyOf(const RequestTrace& request, const Graph& graph, bool callerOnly) {
    return Narrator(request, graph, callerOnly).tell();
}

} // namespace lab
