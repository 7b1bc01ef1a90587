// What a node's calls and its strangers share.
#pragma once
#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/server.hpp"

namespace locklab {

inline OpenValues open_values(const CallContext& context, int line) {
  return {{context.open_times, context.approximation.estimates, line}, context.symbols, context.guards};
}

// Adds to CallContext::writes_seen. It throws Unrepresentable if a stranger could not do the same.
void note_write(const Keyspace& before, const std::vector<Words>& commands, ClientId client,
                CallContext& context);

}  // namespace locklab
