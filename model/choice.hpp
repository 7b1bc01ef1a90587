// What a scheduler decides. A run is a list of choices with their times, and nothing else.
#pragma once
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/ids.hpp"
#include "model/time.hpp"
#include "model/vocabulary.hpp"

namespace locklab {

enum class Move : std::uint8_t {
  // The next thing that `thread` waits for happens.
  arrive,       // its next request begins
  execute,      // its call reaches the server and runs; or the server ends a blocked call
  receive,      // it sees the reply
  wake,         // its sleep ends, or it tries a freed mutex
  finish_work,  // its work() ends

  // Faults, and their ends.
  slow_work,     // thread
  crash,         // thread.client
  pause,         // thread.client
  resume,        // thread.client
  lag,           // node, replica: the replica receives nothing more; this begins a failover
  promote,       // node, replica: the master dies and the replica takes its place
  restart,       // node
  client_clock,  // thread.client, amount
  server_clock,  // node, amount

  // Tests of liveness.
  take_turns,  // only first: no fault strikes, and requests come one straight after another
  newcomer,    // only last: faults are over, and a fresh client keeps trying
};

// Fields that the move does not use are zero.
struct Choice {
  Move move{};
  ThreadId thread{};
  NodeId node{};
  std::uint8_t replica = 0;
  Millis amount{};
  bool operator==(const Choice&) const = default;
};

// A move's name, and the fields of a Choice that it uses.
struct MoveForm {
  std::string_view name;
  bool client = false;
  bool thread = false;
  bool node = false;
  bool replica = false;
  bool amount = false;
};

// None for a number that is no move.
std::optional<MoveForm> form_of(Move move);

inline std::string_view name(Move move) { return form_of(move).value_or(MoveForm{}).name; }
inline bool names_client(Move move) { return form_of(move).value_or(MoveForm{}).client; }

// The fault that a move is part of.
constexpr std::optional<Fault> fault_of(Move move) {
  switch (move) {
    case Move::slow_work:
      return Fault::slow_work;
    case Move::crash:
      return Fault::crash;
    case Move::pause:
    case Move::resume:
      return Fault::pause;
    case Move::lag:
    case Move::promote:
      return Fault::failover;
    case Move::restart:
      return Fault::restart;
    case Move::client_clock:
      return Fault::client_clock;
    case Move::server_clock:
      return Fault::server_clock;
    case Move::arrive:
    case Move::execute:
    case Move::receive:
    case Move::wake:
    case Move::finish_work:
    case Move::take_turns:
    case Move::newcomer:
      break;
  }
  return std::nullopt;
}

struct TimedChoice {
  Instant at{};
  Choice choice;
  std::vector<std::int64_t> draws;  // what random() gave during this choice
  bool operator==(const TimedChoice&) const = default;
};

using Schedule = std::vector<TimedChoice>;

}  // namespace locklab
