#include "core/analysis/replay/waterfall.h"

#include "core/analysis/replay/story.h"

#include <algorithm>
#include <fmt/format.h>

namespace lab {
namespace {

using Phase = Waterfall::Phase;
using Mark = Waterfall::Mark;

class Builder {
public:
    Builder(const RequestTrace& trace, const System& system, const Graph& graph, bool callerOnly)
        : trace_(trace), system_(system), graph_(graph), callerOnly_(callerOnly) {}

    Waterfall build() {
        addChildren(untraced, 0);
        return std::move(result_);
    }

private:
    Time since(Time time) {
        if (time == never)
            return never;
        result_.end = std::max(result_.end, time - trace_.request.arrived);
        return time - trace_.request.arrived;
    }

    void addBar(Phase phase, Time from, Time until, Time callerLeft = never) {
        if (from < std::min(until, callerLeft))
            result_.rows.back().bars.push_back({phase, since(from), since(std::min(until, callerLeft)), false});
        if (std::max(from, callerLeft) < until && !callerOnly_)
            result_.rows.back().bars.push_back({phase, since(std::max(from, callerLeft)), since(until), true});
    }

    void addFlag(Mark mark, Time at, std::string_view text) {
        if (at != never)
            result_.rows.back().flags.push_back({mark, since(at), std::string(text)});
    }

    void addChildren(std::int32_t parent, int depth) {
        constexpr std::size_t mostRows = 200;
        auto note = trace_.notes.begin();
        const auto addNotesUpTo = [&](Time time) {
            for (; note != trace_.notes.end() && note->from <= time && result_.rows.size() < mostRows; ++note)
                if (note->parent == parent && note->event != CallEvent::FallbackService)
                    addNote(*note, depth);
        };
        for (auto span = trace_.spans.upper_bound(parent); span != trace_.spans.end() && result_.rows.size() < mostRows;
             ++span) {
            if (span->second.parent != parent)
                continue;
            addNotesUpTo(span->second.sent);
            addSpan(span->second, depth);
            if (!callerOnly_ || depth == 0)
                addChildren(span->first, depth + 1);
        }
        addNotesUpTo(never);
    }

    void addNote(const CallNote& note, int depth) {
        result_.rows.push_back({graph_.links[note.link].callee, depth});
        if (note.isPause())
            addBar(note.event == CallEvent::Backoff    ? Phase::Backoff
                   : note.event == CallEvent::Fallback ? Phase::Fallback
                                                       : Phase::Waiting,
                   note.from, note.until);
        addFlag(Mark::Note, note.event == CallEvent::Pending ? note.from : note.until, nameOf(note.event));
        if (note.event == CallEvent::Backoff && note.from == note.until)
            result_.rows.pop_back();
    }

    void addSpan(const Span& span, int depth) {
        std::string label = graph_.services[span.service];
        if (!callerOnly_ && span.arrived != never && (span.replica > 0 || system_.host(label).replicas > 1))
            label += fmt::format(" #{}", span.replica + 1);
        if (span.standsIn)
            label += ", fallback";
        if (span.retry > 0)
            label += fmt::format(", retry {}", span.retry);
        if (span.hedge || span.deferred)
            label += span.hedge ? ", hedge" : ", deferred";
        result_.rows.push_back({label, depth});
        if (isTimeout(span.ending))
            addFlag(Mark::Timer, span.left, callerOnly_ ? "timeout" : nameOf(span.ending));
        if (callerOnly_) {
            addBar(Phase::Waiting, span.sent, span.left);
            return;
        }
        addBar(Phase::Acquire, span.sent, std::min(span.acquired, span.left));
        addBar(span.reused ? Phase::Resending : Phase::Handshake, span.acquired, std::min(span.arrived, span.left));
        addBar(Phase::Queue, span.arrived, std::min(span.started, span.finished), span.left);
        addBar(Phase::Work, span.started, std::min(span.workEnded, span.finished), span.left);
        addBar(Phase::Waiting, span.workEnded, span.finished, span.left);
        addFlag(Mark::Commit, span.committed, "committed");
        if (span.ending == Ending::ConnectionReset)
            addFlag(Mark::Failure, span.left, nameOf(span.ending));
        if (span.finish > Finish::CallFailed)
            addFlag(Mark::Failure, span.finished, nameOf(span.finish));
        else if (span.wasHitBy(IncidentKind::LostReply) && succeeded(span.outcome))
            addFlag(Mark::Failure, span.finished, "reply lost");
        if (span.started != never && span.released > span.finished)
            addFlag(Mark::Failure, span.finished, "slot leaked");
    }

    const RequestTrace& trace_;
    const System& system_;
    const Graph& graph_;
    bool callerOnly_;
    Waterfall result_;
};

} // namespace

Waterfall waterfallOf(const RequestTrace& request, const World& world, const Graph& graph, bool callerOnly) {
    const System system = world.at(request.request.arrived);
    Waterfall waterfall = Builder(request, system, graph, callerOnly).build();
    waterfall.deadline = system.traffics.at(graph.traffics[request.request.traffic]).deadline;
    waterfall.sentence = storyOf(request, graph, callerOnly);
    return waterfall;
}

} // namespace lab
