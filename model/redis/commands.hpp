// Redis's commands on one keyspace, with the replies of a real server.
//
// Replication and connections are the node's business, so a client's WAIT is only checked here.
#pragma once
#include <memory>
#include <optional>

#include "model/call.hpp"
#include "model/redis/keyspace.hpp"
#include "model/timeline.hpp"

namespace locklab {

class Scripts;

struct CommandContext {
  Timeline& time;
  Scripts& scripts;
  Millis skew{};  // how far this server's wall clock has jumped ahead
  RequestId sender = kNobody;
  bool waiting = false;  // mark as `awaited` each live key of another writer that the command touches

  // What the command did.
  bool wrote = false;                        // replicas would receive something, if only an expiry
  std::optional<RequestId> deleted_foreign;  // it deleted a live key whose value this other request wrote
  bool outwaited = false;                    // it found that an awaited key had expired
};

// Throws DesignMistake for a command that the model lacks, and for a script that passes its limits.
Reply run_command(Keyspace& keys, const Words& words, CommandContext& context);

struct WaitRequest {
  std::int64_t replicas = 0;
  Millis limit{};  // zero: for ever
};

// The arguments of a well-formed WAIT. For a malformed one, run_command gives the error reply.
std::optional<WaitRequest> as_wait(const Words& words);

}  // namespace locklab
