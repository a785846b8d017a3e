#include "core/engine/rules.h"

namespace lab::engine {

void sendUserRequests(Simulation& sim, Source& source) {
    TrafficState& traffic = *source.traffic;
    const Traffic& settings = *traffic.settings;
    if (source.isUser())
        sim.arrivals.cancel(source);
    source.lastArrival = sim.now;
    source.unanswered = settings.batch;
    traffic.sent += settings.batch;
    for (std::int64_t left = settings.batch; left > 0; --left) {
        source.lastRequest = keyOf(source.key, source.sent++);
        UserRequest& user = sim.users.take(source, traffic.index, source.lastRequest, sim.now);
        if (left == 1 && !source.isUser())
            scheduleStream(sim, traffic, user.key);
        sim.recorder.userArrived(user);
        const Caller client{&user, &user, plus(sim.now, settings.deadline), 0, 0, Budget::Enforce};
        makeCall(sim, client, traffic.entry, user.key);
        // Each request of a batch meets the system as the one before it left it.
        if (left > 1)
            nested<deliverAnswers>(sim);
    }
}

void answerUser(Simulation& sim, UserRequest& user, Outcome outcome) {
    user.outcome = outcome;
    user.answered = sim.now;
    Recorder::userAnswered(user);
    Source& source = *user.source;
    if (!source.isUser())
        return;
    source.traffic->usersTurnedAway += outcome == Outcome::Rejected ? 1 : 0;
    if (--source.unanswered == 0)
        think(sim, source);
}

} // namespace lab::engine
