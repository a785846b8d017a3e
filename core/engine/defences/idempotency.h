#pragma once

#include "core/engine/defences/defence.h"

#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

namespace lab::engine {

/// The services where one user request has committed. An idempotency key is the callee's way to look this up.
class Commits : public boost::container::small_flat_set<std::uint16_t, 4> {};

/// The request has succeeded at a service that writes.
void commit(Simulation& sim, const Attempt& request);
/// Nothing more can commit for this user request.
void closeCommits(Simulation& sim, UserRequest& user);

} // namespace lab::engine
