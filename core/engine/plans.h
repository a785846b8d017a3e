#pragma once

#include "core/engine/random.h"
#include "core/scenario/system.h"

// A plan is one version of some settings, ready to use. A timed change makes a new one, and work in flight keeps the
// old.

namespace lab::engine {

struct LinkState;
struct ServiceState;

/// One call of a route. A route is an array of them that ends with one that has no link.
struct RouteStep {
    LinkState* link = nullptr;
    Key salt = 0; ///< The callee's name, and which call to that callee this is.
    bool nextIsParallel = false;
};

struct CallPlan {
    bool isDefended; ///< A defence other than a timeout is on.
    CallPolicy policy;
    Sampler fallback;
    RouteStep fallbackTo;
};

/// A part's plan holds its host's settings too.
struct ServicePlan {
    Service settings;
    Sampler work;
    Sampler handshake;
};

struct IncidentPlan {
    Incident settings;
    Sampler latency;
    Key key;
    ServiceState* service; ///< Null for a surge.
};

} // namespace lab::engine
