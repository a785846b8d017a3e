#pragma once

#include "core/engine/record/trace.h"

#include <boost/container/deque.hpp>
#include <vector>

namespace lab {

/// A standard deque allocates for every few spans, which costs a fifth of a large run.
template <class Record>
using Blocks =
    boost::container::deque<Record, void, boost::container::deque_options_t<boost::container::block_size<256>>>;

/// What has been kept of a run. Requests and spans are in order of their ids, and notes as they were told.
struct Trace {
    Blocks<RequestRecord> requests;
    Blocks<Span> spans;
    Blocks<CallNote> notes;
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
