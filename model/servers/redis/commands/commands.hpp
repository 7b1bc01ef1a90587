// Redis's commands on one keyspace, with the replies of a real server.
//
// Replication and waiting are the node's business, so a blocking command only says that it would block.
#pragma once
#include <memory>
#include <optional>

#include <functional>
#include "model/open/arithmetic.hpp"
#include "model/open/text_guards.hpp"
#include "model/servers/call.hpp"
#include "model/servers/redis/clock.hpp"
#include "model/servers/redis/keyspace.hpp"
#include "model/servers/redis/memory.hpp"
#include "model/support/symbol_table.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

class Scripts;

// What Redis needs of an exhaustive search, which keeps times open and may rename tokens.
struct OpenValues {
  Arithmetic arithmetic;
  SymbolTable& symbols;
  const TextGuards& guards;
  bool tests_liveness = false;
};

struct CommandContext {
  Timeline& time;
  Scripts& scripts;
  ServerMemory& memory;
  ServerClock clock;
  RequestId sender = kNobody;
  ThreadId connection;
  bool waiting = false;        // mark as `awaited` each live key of another writer that the command touches
  OpenValues* open = nullptr;  // null in a run at known times
  bool loads_scripts = true;   // a search leaves that out until a script is named

  bool makes_locks = false;  // the keys that it makes are a lock's
  bool notes_touchers = false;
  bool has_strangers = false;  // any number of whom may have subscribed

  // Gives those that have the connection's earlier writes, for a WAIT that cannot block. Without it there are
  // none.
  std::function<int()> count_replicas;

  // What the command did.
  bool met_lock = false;           // it touched a live key of a lock
  bool wrote = false;              // replicas would receive something, if only an expiry
  std::vector<RequestId> deleted;  // the writers of the live values and members that it deleted
  bool outwaited = false;          // it found that an awaited key had expired
  bool named_script = false;       // its reply depended on which scripts are loaded
  bool spelled_token = false;      // it looked inside a token, or sorted by one, so tokens cannot be renamed
  std::vector<Words> writes;       // where there are strangers: the plain commands that wrote
  // It has nothing to give yet, and blocks for this long; zero: for ever. The reply is that of the time-out.
  std::optional<Millis> blocks_for;
  std::optional<Moment> blocks_until;  // in its place, if that time is open
};

// Throws DesignMistake for a command that the model lacks, and for a script that passes its limits.
Reply run_command(Keyspace& keys, const Words& words, CommandContext& context);

// Removes the key, if it is there, as a server that is short of memory does.
void evict(Keyspace& keys, ServerMemory& memory, const std::string& key);

struct WaitRequest {
  std::int64_t replicas = 0;
  Millis limit{};  // zero: for ever
};

// WAIT, BLPOP and the like.
bool may_block(const Words& words);

// The arguments of a well-formed WAIT. For a malformed one, run_command gives the error reply.
std::optional<WaitRequest> as_wait(const Words& words);

}  // namespace locklab
