// What a scheduler decides. A run is a list of choices with their times, and nothing else.
#pragma once
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

#include "model/spec/vocabulary.hpp"
#include "model/support/ids.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

// In the order of kMoveForms.
enum class Move : std::uint8_t {
  // The next thing that a thread waits for happens.
  arrive,       // its next request begins
  execute,      // its call reaches the server and runs; or the server ends a blocked call
  receive,      // it sees the reply
  time_out,     // it gives up on its call
  wake,         // its sleep ends, or it tries a freed mutex
  finish_work,  // its work() ends

  // Faults of a client, and their ends.
  slow_work,
  raise,
  crash,
  pause,
  resume,
  client_clock,
  client_drift,
  cancel,

  // Faults of a node.
  lag,       // the replica receives nothing more; this begins a failover
  promote,   // the master dies and the replica takes its place
  lag_disk,  // the file on disk, a snapshot or a journal, receives nothing more
  restart,
  recover,  // its downtime is over
  server_clock,
  server_drift,
  evict,        // a draw says which key
  cut_replica,  // the replica loses its link to the master; this begins a split brain
  split,        // it is promoted, and the old master lives on
  repoint,      // a replica leaves the old master for the new one
  demote,       // the old master becomes a replica

  // Faults of the network. Those that strike a reply take the place of `execute`.
  lose_reply,
  delay_reply,
  delay_request,
  deliver,    // a request whose sender has given up runs after all
  partition,  // the client is cut off from the node, or from that one too
  cut_reply,  // the same, between a command and its reply
  heal,
  expire_session,    // ZooKeeper gives up on a silent client
  drop_connection,   // a silent client loses its connection to ZooKeeper, and not its session
  remove_container,  // ZooKeeper deletes an empty parent; a draw says which
  close_connection,  // the shop gives up on a silent client's thread

  stranger,  // one of the clients that a proof for any number leaves out writes to the node

  setup,  // only first, and never open: it holds the draws of setup()
  look,   // nothing happens but that the world is judged, since keys expire between steps

  // Tests of liveness.
  take_turns,  // only first: no fault strikes, and requests come one straight after another
  recovery,    // the time of --recovery is up, and one newcomer arrives
  newcomer,    // faults are over, and newcomers may keep coming
};

// Fields that the move does not use are zero.
struct Choice {
  Move move{};
  ThreadId thread{};
  NodeId node{};
  std::uint8_t replica = 0;
  std::uint8_t message = 0;
  Drift drift{};
  Millis amount{};

  // Drivers look choices up at every step.
  bool operator==(const Choice& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};
static_assert(std::has_unique_object_representations_v<Choice>);

// Whose rules say when a move is open, and what it does.
enum class Rules : std::uint8_t { thread, client_fault, network_fault, server, stranger, judge };

// A move's name, its rules, the fault that it is part of, and the fields of a Choice that it uses.
struct MoveForm {
  std::string_view name;
  Rules rules = Rules::thread;
  std::optional<Fault> fault;
  bool ends_fault = false;
  bool runs_call = false;
  bool optional = false;       // it is no fault, yet may never come, so nobody can count on it
  bool follows_fault = false;  // a server does it to a client that a fault has silenced
  bool may_widen = false;      // see World::widens_fault
  bool client = false;
  bool thread = false;  // and its client
  bool node = false;
  bool replica = false;
  bool message = false;
  bool drift = false;
  bool amount = false;
};

inline constexpr auto kMoveForms = std::to_array<MoveForm>({
    {.name = "arrive", .thread = true},
    {.name = "execute", .runs_call = true, .thread = true},
    {.name = "receive", .thread = true},
    {.name = "time-out", .thread = true},
    {.name = "wake", .thread = true},
    {.name = "finish-work", .thread = true},
    {.name = "slow-work", .rules = Rules::client_fault, .fault = Fault::slow_work, .thread = true},
    {.name = "raise", .rules = Rules::client_fault, .fault = Fault::exception, .thread = true},
    {.name = "crash", .rules = Rules::client_fault, .fault = Fault::crash, .client = true},
    {.name = "pause", .rules = Rules::client_fault, .fault = Fault::pause, .client = true},
    {.name = "resume",
     .rules = Rules::client_fault,
     .fault = Fault::pause,
     .ends_fault = true,
     .client = true},
    {.name = "client-clock",
     .rules = Rules::client_fault,
     .fault = Fault::client_clock,
     .client = true,
     .amount = true},
    {.name = "client-drift",
     .rules = Rules::client_fault,
     .fault = Fault::client_clock,
     .client = true,
     .drift = true},
    {.name = "cancel", .rules = Rules::client_fault, .fault = Fault::cancel, .thread = true},
    {.name = "lag",
     .rules = Rules::server,
     .fault = Fault::failover,
     .may_widen = true,
     .node = true,
     .replica = true},
    {.name = "promote", .rules = Rules::server, .fault = Fault::failover, .node = true, .replica = true},
    {.name = "lag-disk", .rules = Rules::server, .fault = Fault::restart, .node = true},
    {.name = "restart", .rules = Rules::server, .fault = Fault::restart, .may_widen = true, .node = true},
    {.name = "recover", .rules = Rules::server, .fault = Fault::restart, .ends_fault = true, .node = true},
    {.name = "server-clock",
     .rules = Rules::server,
     .fault = Fault::server_clock,
     .node = true,
     .amount = true},
    {.name = "server-drift",
     .rules = Rules::server,
     .fault = Fault::server_clock,
     .node = true,
     .drift = true},
    {.name = "evict", .rules = Rules::server, .fault = Fault::eviction, .node = true},
    {.name = "cut-replica",
     .rules = Rules::server,
     .fault = Fault::split_brain,
     .may_widen = true,
     .node = true,
     .replica = true},
    {.name = "split", .rules = Rules::server, .fault = Fault::split_brain, .node = true, .replica = true},
    {.name = "repoint", .rules = Rules::server, .optional = true, .node = true},
    {.name = "demote", .rules = Rules::server, .fault = Fault::split_brain, .ends_fault = true, .node = true},
    {.name = "lose-reply",
     .rules = Rules::network_fault,
     .fault = Fault::lost_reply,
     .runs_call = true,
     .thread = true},
    {.name = "delay-reply",
     .rules = Rules::network_fault,
     .fault = Fault::delay,
     .runs_call = true,
     .thread = true},
    {.name = "delay-request", .rules = Rules::network_fault, .fault = Fault::delay, .thread = true},
    {.name = "deliver",
     .rules = Rules::network_fault,
     .fault = Fault::delay,
     .ends_fault = true,
     .runs_call = true,
     .message = true},
    {.name = "partition",
     .rules = Rules::network_fault,
     .fault = Fault::partition,
     .may_widen = true,
     .client = true,
     .node = true},
    {.name = "cut-reply",
     .rules = Rules::network_fault,
     .fault = Fault::partition,
     .runs_call = true,
     .thread = true},
    {.name = "heal",
     .rules = Rules::network_fault,
     .fault = Fault::partition,
     .ends_fault = true,
     .client = true},
    {.name = "expire-session", .rules = Rules::server, .follows_fault = true, .client = true},
    {.name = "drop-connection", .rules = Rules::server, .optional = true, .client = true},
    {.name = "remove-container", .rules = Rules::server, .optional = true},
    {.name = "close-connection", .rules = Rules::server, .follows_fault = true, .thread = true},
    {.name = "stranger", .rules = Rules::stranger, .optional = true, .node = true},
    {.name = "setup", .rules = Rules::judge},
    {.name = "look", .rules = Rules::judge},
    {.name = "take-turns", .rules = Rules::judge},
    {.name = "recovery", .rules = Rules::judge},
    {.name = "newcomer", .rules = Rules::judge},
});
static_assert(kMoveForms.size() == static_cast<std::size_t>(Move::newcomer) + 1);

constexpr const MoveForm& form_of(Move move) { return kMoveForms[static_cast<std::size_t>(move)]; }
constexpr std::string_view name(Move move) { return form_of(move).name; }
constexpr bool names_client(Move move) { return form_of(move).client || form_of(move).thread; }
constexpr std::optional<Fault> fault_of(Move move) { return form_of(move).fault; }
// Whether the move is a fault, or a further stroke of one, and not its end.
constexpr bool is_stroke(Move move) { return form_of(move).fault && !form_of(move).ends_fault; }
constexpr bool begins_test(Move move) { return move >= Move::take_turns; }

// An open choice, with the times at which it may be taken.
struct Option {
  Choice choice;
  std::optional<Moment> earliest;
  std::optional<Moment> latest;  // time cannot pass this while the choice is open
};

constexpr bool is_optional(const Option& option) { return form_of(option.choice.move).optional; }

// Built in place: to copy an Option just after it was made field by field stalls the processor.
[[gnu::always_inline]] inline Option& offer(std::vector<Option>& options, Choice choice) {
  Option& option = options.emplace_back();
  option.choice = choice;
  return option;
}

// A clock that runs fast by `size`, and one that runs slow.
inline void offer_drifts(std::vector<Option>& options, Choice choice, Drift size) {
  if (size == Drift{}) return;
  for (const int sign : {1, -1}) {
    choice.drift = static_cast<Drift>(sign * static_cast<int>(size));
    offer(options, choice);
  }
}

struct TimedChoice {
  Instant at{};
  Choice choice;
  std::vector<std::int64_t> draws;  // what random() gave during this choice, and what else was left to chance
  bool operator==(const TimedChoice&) const = default;
};

using Schedule = std::vector<TimedChoice>;

}  // namespace locklab
