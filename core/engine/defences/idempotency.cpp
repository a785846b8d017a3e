#include "core/engine/rules.h"

namespace lab::engine {

void commit(Simulation& sim, const Attempt& request) {
    UserRequest& user = *request.caller.user;
    if (!user.commits)
        user.commits = &sim.commits.take();
    const bool isFirst = user.commits->insert(request.link->callee->index).second;
    if (isFirst || !request.policy().idempotencyKey)
        Recorder::committed(request, !isFirst, sim.now);
}

void closeCommits(Simulation& sim, UserRequest& user) {
    for (const std::uint16_t service : *user.commits)
        Recorder::lastCommitted(user, sim.services[service]);
    sim.commits.give(*user.commits);
}

} // namespace lab::engine
