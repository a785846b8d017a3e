#pragma once

#include "core/engine/record/trace.h"

#include <optional>

namespace lab {

/// One user request and everything that it set off.
struct RequestTrace {
    RequestRecord request;
    std::map<std::int32_t, Span> spans{}; ///< By id, which is what `parent` names.
    std::vector<CallNote> notes{};
    std::optional<std::uint64_t> earlier{}; ///< The keys of its neighbours in its traffic.
    std::optional<std::uint64_t> later{};
};

/// A request by its key, or else the first of a traffic from some time.
struct RequestQuery {
    std::optional<std::uint64_t> key{};
    std::size_t traffic = 0;
    Time from = 0;
};

class RequestFinder : public TraceListener {
public:
    /// Thrown once there is nothing more to hear, which ends the run.
    struct Found : std::exception {};

    explicit RequestFinder(RequestQuery query) : query_(query) {}

    bool follows(const RequestRecord& arriving) override;
    void attemptEnded(const Span& span) override;
    void noted(const CallNote& remark) override;
    void requestEnded(const RequestRecord& request) override;

    std::optional<RequestTrace> found;

private:
    RequestQuery query_;
    std::vector<std::optional<std::uint64_t>> latest_; ///< By traffic.
    bool ended_ = false;
};

/// The requests whose entry service took longest, which are the ones worth a look.
class SlowestRequests : public TraceListener {
public:
    SlowestRequests(std::size_t traffics, Time duration) : stretch_(duration / 200 + 1), byTraffic_(traffics) {}

    void attemptEnded(const Span& span) override;
    /// Of one traffic or of all, among those that had ended a moment before `by`. One that never ends counts on
    /// arrival.
    std::optional<std::uint64_t> of(std::optional<std::size_t> traffic, Time by) const;

private:
    struct Candidate {
        Time took = -1;
        std::int32_t span = 0;
        std::uint64_t key = 0;

        /// Of two that tie, the earlier is the one to show.
        bool operator<(const Candidate& other) const {
            return took < other.took || (took == other.took && span > other.span);
        }
    };

    Time stretch_;
    std::vector<std::vector<Candidate>> byTraffic_; ///< Then by the stretch in which it ended.
};

} // namespace lab
