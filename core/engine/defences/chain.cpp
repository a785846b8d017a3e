#include "core/engine/defences/breaker.h"
#include "core/engine/defences/bulkhead.h"
#include "core/engine/defences/cache.h"
#include "core/engine/defences/deferral.h"
#include "core/engine/defences/fallback.h"
#include "core/engine/defences/fallback_service.h"
#include "core/engine/defences/hedge.h"
#include "core/engine/defences/reconcile.h"
#include "core/engine/defences/retry.h"
#include "core/engine/defences/time_left.h"

namespace lab::engine {
namespace {

struct KindOfDefence {
    bool (*isOn)(const CallPolicy&);
    std::unique_ptr<Defence> (*make)(Simulation&, LinkState&);
};

template <class Kind>
constexpr KindOfDefence kind{Kind::isOn, [](Simulation& sim, LinkState& link) -> std::unique_ptr<Defence> {
                                 return std::make_unique<Kind>(sim, link);
                             }};

/// Outermost first.
constexpr std::array kinds{kind<Deferral>, kind<Fallback>, kind<FallbackService>, kind<Cache>,   kind<Reconcile>,
                           kind<Retry>,    kind<Hedge>,    kind<TimeLeft>,        kind<Breaker>, kind<Bulkhead>};

} // namespace

bool isDefended(const CallPolicy& policy) {
    // TimeLeft is always on, and makeCall() asks its question itself.
    return std::ranges::any_of(
        kinds, [&](const KindOfDefence& each) { return each.isOn != TimeLeft::isOn && each.isOn(policy); });
}

void DefenceChain::follow(Simulation& sim, LinkState& link) {
    defences_.resize(kinds.size());
    outermost_ = innermost_ = nullptr;
    for (std::size_t place = 0; place < kinds.size(); ++place) {
        std::unique_ptr<Defence>& defence = defences_[place];
        if (!defence && kinds.at(place).isOn(link.plan->policy))
            defence = kinds.at(place).make(sim, link);
        if (!defence)
            continue;
        defence->outer_ = innermost_;
        (innermost_ ? innermost_->inner_ : outermost_) = defence.get();
        innermost_ = defence.get();
        defence->settingsChanged();
    }
}

void DefenceChain::start(Call& call) const {
    NextAttempt first;
    outermost_->called(call, first);
}

} // namespace lab::engine
