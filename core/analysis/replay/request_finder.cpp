#include "core/analysis/replay/request_finder.h"

#include <utility>

namespace lab {
namespace {

constexpr std::size_t mostItems = 5000;

} // namespace

bool RequestFinder::follows(const RequestRecord& arriving) {
    if (found) {
        if (!found->later && arriving.traffic == found->request.traffic)
            found->later = arriving.key;
        if (found->later && ended_)
            throw Found();
        return false;
    }
    latest_.resize(std::max<std::size_t>(latest_.size(), arriving.traffic + 1U));
    if (query_.key ? arriving.key == *query_.key
                   : arriving.traffic == query_.traffic && arriving.arrived >= query_.from)
        found = RequestTrace{.request = arriving, .earlier = latest_[arriving.traffic]};
    latest_[arriving.traffic] = arriving.key;
    return found.has_value();
}

/// Of too many, it keeps the first that were sent, and the client's own.
void RequestFinder::attemptEnded(const Span& span) {
    if (!found || span.request != found->request.key)
        return;
    found->spans.emplace(span.id, span);
    if (found->spans.size() <= mostItems)
        return;
    const auto last = std::find_if(found->spans.rbegin(), found->spans.rend(),
                                   [](const auto& entry) { return entry.second.parent != untraced; });
    if (last != found->spans.rend())
        found->spans.erase(last->first);
}

void RequestFinder::noted(const CallNote& remark) {
    if (found && remark.request == found->request.key && found->notes.size() < mostItems)
        found->notes.insert(std::ranges::upper_bound(found->notes, remark.from, {}, &CallNote::from), remark);
}

void RequestFinder::requestEnded(const RequestRecord& request) {
    if (!found || request.key != found->request.key)
        return;
    found->request = request;
    ended_ = true;
}

void SlowestRequests::attemptEnded(const Span& span) {
    if (span.parent != untraced)
        return;
    const Time end = std::max(span.left, span.arrived == never ? 0 : span.finished);
    constexpr Time lastStretch = 400;
    std::vector<Candidate>& stretches = byTraffic_[span.traffic];
    const auto stretch =
        static_cast<std::size_t>(std::min(lastStretch, (end == never ? span.requestArrived : end) / stretch_));
    stretches.resize(std::max(stretches.size(), stretch + 1));
    stretches[stretch] = std::max(stretches[stretch],
                                  Candidate{end == never ? never : end - span.requestArrived, span.id, span.request});
}

std::optional<std::uint64_t> SlowestRequests::of(std::optional<std::size_t> traffic, Time by) const {
    Candidate slowest;
    for (std::size_t each = 0; each < byTraffic_.size(); ++each)
        for (std::size_t stretch = 0; stretch < byTraffic_[each].size() && std::cmp_less(stretch, by / stretch_);
             ++stretch)
            if (traffic.value_or(each) == each)
                slowest = std::max(slowest, byTraffic_[each][stretch]);
    return slowest.took < 0 ? std::nullopt : std::optional(slowest.key);
}

} // namespace lab
