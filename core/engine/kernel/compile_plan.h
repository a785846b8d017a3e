#pragma once

#include "core/engine/kernel/inlining.h"

// Says where the compiler should cut the rules into pieces, so that they need not say it themselves. See inlining.h.
// Nothing here changes a result.

namespace lab::engine {

// NOLINTBEGIN(readability-redundant-declaration, readability-named-parameter)
LAB_STAGE void ringUntil(Simulation&, Time);

LAB_STAGE void timeOut(Simulation&, Attempt&);
LAB_STAGE void serveQueue(Simulation&, ThreadPool&);
LAB_STAGE void cutShort(Simulation&, Attempt&, Outcome, Finish);
LAB_STAGE void sendAttempt(Simulation&, Call&, const NextAttempt&);

LAB_RARE void endWait(Simulation&, Attempt&);

LAB_RARE void think(Simulation&, Source&);
LAB_RARE Call& newCall(Simulation&, const Caller&, const RouteStep&, Key);
LAB_RARE void awaitHandshake(Simulation&, Attempt&, bool, Time);
LAB_RARE void sendOnKeptConnection(Simulation&, Attempt&);
LAB_RARE void turnAway(Simulation&, Attempt&);
LAB_RARE void leak(Simulation&, Attempt&);
LAB_RARE void trickleReply(Simulation&, Attempt&);
LAB_RARE void deliverToCall(Call&, Awaited&);
LAB_RARE ThreadPool& pickAmongAll(ServiceState&, Key);
LAB_RARE void commit(Simulation&, const Attempt&);
LAB_RARE void closeCommits(Simulation&, UserRequest&);
LAB_RARE void cancel(Simulation&, Attempt&);
LAB_RARE void runFollowUps(Simulation&);
LAB_RARE void release(Simulation&, Call&);
LAB_RARE bool strikes(const IncidentPlan&, Attempt&);
LAB_RARE Time workUnderTrouble(const Simulation&, Attempt&, Time);
// NOLINTEND(readability-redundant-declaration, readability-named-parameter)

} // namespace lab::engine
