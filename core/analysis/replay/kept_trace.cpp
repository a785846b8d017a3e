#include "core/analysis/replay/kept_trace.h"

namespace lab {

void Trace::tell(TraceListener& listener) const {
    for (const RequestRecord& request : requests)
        listener.follows(request);
    for (const Span& span : spans)
        listener.attemptEnded(span);
    for (const CallNote& remark : notes)
        listener.noted(remark);
    for (const RequestRecord& request : requests)
        listener.requestEnded(request);
    for (const BreakerSpell& spell : breakers)
        listener.breakerSpellEnded(spell);
}

bool TraceKeeper::follows(const RequestRecord& arriving) {
    requireRoomFor(std::ssize(trace.requests));
    trace.requests.push_back(arriving);
    return true;
}

void TraceKeeper::attemptEnded(const Span& span) {
    requireRoomFor(span.id);
    const auto place = static_cast<std::size_t>(span.id);
    while (trace.spans.size() <= place)
        trace.spans.emplace_back();
    trace.spans[place] = span;
}

void TraceKeeper::noted(const CallNote& remark) {
    requireRoomFor(std::ssize(trace.notes) / 2);
    trace.notes.push_back(remark);
}

void TraceKeeper::requestEnded(const RequestRecord& request) {
    trace.requests[static_cast<std::size_t>(request.id)] = request;
}

void TraceKeeper::requireRoomFor(std::int64_t count) const {
    if (count >= mostAttempts_)
        throw TooLarge();
}

} // namespace lab
