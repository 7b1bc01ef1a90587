// All that a World consists of, as plain values. The rules that change it are in world.cpp and the
// *_rules.cpp files.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/lua/programs.hpp"
#include "model/redis/node.hpp"
#include "model/scenario.hpp"
#include "model/shop.hpp"

namespace locklab {

// What a thread waits for, and what its `due` means.
enum class Wait : std::uint8_t {
  nothing,           // the slot is free
  sibling,           // another thread of its process
  sending,           // its call to reach the server, by `due`
  blocked,           // the server to give up on its call, at `due`
  blocked_for_ever,  // the same, with no limit
  receiving,         // its reply, by `due`
  sleeping,          // `due` exactly
  dozing,            // `due` or any time after
  working,           // the end of its work, by `due`
  working_slowly,    // the end of its work, at `due` or any time after
};

struct Thread {
  Wait wait = Wait::nothing;
  bool orphaned = false;          // sending: the node has died since the call was made
  std::uint16_t rounds_left = 0;  // requests that this slot has yet to begin
  std::uint16_t request = 0;      // the serial of the request in whose name it acts
  Moment due;
  Reply reply;
  std::array<Connection, kMaxNodes> connections{};

  [[nodiscard]] bool alive() const { return wait != Wait::nothing; }
  bool operator==(const Thread&) const = default;
};

// How a stored moment bears on what happens next.
enum class Timing : std::uint8_t {
  none,
  deadline,    // something must happen by then
  exact,       // something happens just then
  not_before,  // something may happen from then on
  compared,    // it matters only whether it has passed
  stamp,       // a design may measure from it
};

// How the thread's `due` bears on its next choice. Without a window it has no choice now.
Timing timing_of(const Thread& thread, bool paused);

struct Hold {
  std::uint16_t request = 0;
  std::string key;
  bool operator==(const Hold&) const = default;
};

struct Process {
  ProgramState program;
  std::vector<Thread> threads;
  std::vector<Hold> holds;
  bool paused = false;
  Millis skew{};                           // how far its wall clock has jumped ahead
  std::optional<Moment> monotonic_origin;  // when it first read that clock
  std::uint16_t requests_begun = 0;
  int tokens_made = 0;

  [[nodiscard]] bool running() const;   // it has a live thread
  [[nodiscard]] bool finished() const;  // it will never run again
  bool operator==(const Process&) const = default;
};

enum class Phase : std::uint8_t {
  fresh,      // no choice has been made
  open,       // anything may happen
  turns,      // no fault, and one request straight after another: the test of no-progress
  aftermath,  // faults are over and a newcomer keeps trying: the test of stuck
  served,     // that test is passed, and the run is over
};

// A reading of a clock, which a design knows by an atom while a search keeps times open.
struct Stamp {
  Atom atom = 0;
  Moment moment;
  bool spelt = false;  // it is in texts too, so no other spelt stamp has the same time
  bool operator==(const Stamp&) const = default;
};

struct State {
  Phase phase = Phase::fresh;
  int faults_left = 0;
  std::vector<Process> processes;  // the clients, and after them the newcomer
  std::vector<Node> nodes;
  Shop shop;
  std::optional<Moment> next_turn;  // turns: when the next request must arrive
  bool newcomer_refused = false;
  bool users_seen = false;  // a design has read lock.user, which tells clients apart
  Atom atoms_made = 0;
  std::vector<Stamp> stamps;

  bool operator==(const State&) const = default;
};

}  // namespace locklab
