#pragma once

#include "core/engine/trace.h"

#include <deque>
#include <vector>

namespace lab {

/// What has been kept of a run. Requests and spans are in order of their ids, and notes in order of time.
struct Trace {
    std::deque<RequestRecord> requests;
    std::deque<Span> spans;
    std::deque<CallNote> notes;
    std::vector<BreakerSpell> breakers;

    /// As the run would have, though in another order.
    void tell(TraceListener& listener) const;
};

/// Keeps everything.
class TraceKeeper : public TraceListener {
public:
    struct TooLarge : std::exception {};

    /// Past about this many attempts it throws TooLarge, which ends the run.
    explicit TraceKeeper(std::int64_t mostAttempts = unlimited) : mostAttempts_(mostAttempts) {}

    void attemptEnded(const Span& span) override;
    void noted(const CallNote& remark) override;
    void requestEnded(const RequestRecord& request) override;
    void breakerSpellEnded(const BreakerSpell& spell) override { trace.breakers.push_back(spell); }
    bool follows(const RequestRecord& arriving) override;

    Trace trace;

private:
    void requireRoomFor(std::int64_t count) const;

    std::int64_t mostAttempts_;
};

} // namespace lab
