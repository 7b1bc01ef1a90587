// All that a World consists of, as plain values. The rules that change it are in world.cpp and the
// *_rules.cpp files.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/lua/programs/programs.hpp"
#include "model/servers/redis/node.hpp"
#include "model/servers/shop/shop.hpp"
#include "model/servers/zookeeper/zookeeper.hpp"
#include "model/spec/scenario.hpp"

namespace locklab {

// What a thread waits for, and what its `due` means.
enum class Wait : std::uint8_t {
  nothing,           // the slot is free
  sibling,           // another thread of its process
  sending,           // its call to reach the server, by `due`
  blocked,           // the server to give up on its call, at `due`
  blocked_for_ever,  // the same, with no limit
  receiving,         // its reply, by `due`
  request_delayed,   // its call to reach the server, and gives up at `due`
  reply_delayed,     // its reply, and gives up at `due`
  lost,              // nothing that will come, and gives up at `due`
  sleeping,          // `due` exactly
  dozing,            // `due` or any time after; see Approximation::oversleeps
  working,           // the end of its work, by `due`
  working_slowly,    // the end of its work, at `due` or any time after
};

// What a fault has in store for the reply to a call.
enum class ReplyFate : std::uint8_t { arrives, lost, delayed };

// Whether a thread is waiting for the lock.
enum class Want : std::uint8_t {
  nothing,
  arrived,  // it serves a request that has yet to ask for the lock, or to get it through another thread
  looked,   // the same, but it has seen that the lock is taken
  asked,    // it is in acquire(), or its last one was refused
};

struct Thread {
  Wait wait = Wait::nothing;
  Want want = Want::nothing;
  bool orphaned = false;  // sending: the node has died since the call was made
  ReplyFate fate = ReplyFate::arrives;
  NodeId server{};                // of its call
  std::uint16_t deal = 0;         // gives the user and product of its request; see Scenario::deals
  std::uint16_t rounds_left = 0;  // requests that this slot has yet to begin
  std::uint16_t request = 0;      // the serial of the request in whose name it acts
  Moment due;
  Reply reply;
  std::array<Connection, kMaxNodes> connections{};

  [[nodiscard]] bool alive() const { return wait != Wait::nothing; }
  // Its call is on the way to the server, or there, and has no answer yet.
  [[nodiscard]] bool calling() const {
    return wait == Wait::sending || wait == Wait::request_delayed || wait == Wait::blocked ||
           wait == Wait::blocked_for_ever;
  }
  bool operator==(const Thread&) const = default;
};

// Each user buys each product in turn. Users count from 1, and are 0 if each request has its own.
inline int user_of(const Thread& thread, const Scenario& scenario) {
  return scenario.users > 0 ? thread.deal % scenario.users + 1 : 0;
}
inline int product_of(const Thread& thread, const Scenario& scenario) {
  return scenario.users > 0 ? thread.deal / scenario.users : thread.deal;
}

// How a stored moment bears on what happens next.
enum class Timing : std::uint8_t {
  none,
  deadline,    // something must happen by then
  exact,       // something happens just then
  not_before,  // something may happen from then on
  compared,    // it matters only whether it has passed
  measured,    // a design may measure from it
};

// How the thread's `due` bears on its next choice. Without a window it has no choice now.
// A pause also holds back a call that has not left yet. Only a server that is blocking one goes on.
inline Timing timing_of(const Thread& thread, bool paused) {
  switch (thread.wait) {
    case Wait::sending:
    case Wait::receiving:
      return paused ? Timing::none : Timing::deadline;
    case Wait::working:
      return paused ? Timing::compared : Timing::deadline;
    case Wait::request_delayed:
    case Wait::reply_delayed:
    case Wait::lost:
    case Wait::sleeping:
      return paused ? Timing::compared : Timing::exact;
    case Wait::dozing:
    case Wait::working_slowly:
      return paused ? Timing::compared : Timing::not_before;
    case Wait::blocked:
      return Timing::exact;
    case Wait::nothing:
    case Wait::sibling:
    case Wait::blocked_for_ever:
      break;
  }
  return Timing::none;
}

struct Hold {
  std::uint16_t request = 0;
  bool shared = false;
  std::string key;
  Words shown;  // for an invariant: the lock's token and fence
  bool operator==(const Hold&) const = default;
};

struct Process {
  ProgramState program;
  std::vector<Thread> threads;
  std::vector<Hold> holds;
  bool paused = false;
  std::uint16_t cut_off = 0;               // a bit for each server that it cannot reach
  Drift drift{};                           // of its wall clock
  Millis skew{};                           // how far its wall clock has jumped ahead
  std::optional<Moment> monotonic_origin;  // when it first read that clock
  std::uint16_t requests_begun = 0;
  int tokens_made = 0;

  [[nodiscard]] bool running() const { return std::ranges::any_of(threads, &Thread::alive); }
  [[nodiscard]] bool wants_lock() const {
    return std::ranges::any_of(threads, [](const Thread& it) { return it.want != Want::nothing; });
  }
  // It will never run again.
  [[nodiscard]] bool finished() const {
    return std::ranges::none_of(threads, [](const Thread& it) { return it.alive() || it.rounds_left > 0; });
  }
  [[nodiscard]] int requests(const Scenario& scenario) const;  // that have begun and not ended
  [[nodiscard]] bool reaches(NodeId server) const { return (cut_off >> index(server) & 1U) == 0; }
  bool operator==(const Process&) const = default;
};

enum class Phase : std::uint8_t {
  fresh,      // no choice has been made
  open,       // anything may happen
  turns,      // no fault, and one request straight after another: the test of no-progress
  aftermath,  // faults are over, and newcomers may keep coming: the test of stuck
  recovery,   // faults are long over, and one newcomer must get the lock promptly: the other test of stuck
  served,     // the test is over, and so is the run
};

// How a request has fared on its way to the lock.
struct Effort {
  int setbacks = 0;  // refusals, sleeps and calls that blocked
  int calls = 0;
  bool operator==(const Effort&) const = default;
};

// A refused newcomer's threads that take so many more steps are taken to have no end.
inline constexpr int kMostStepsLeftOver = 12;

// The client that tests whether the lock is stuck. It is one more than the scenario has.
struct Newcomer {
  enum class Answer : std::uint8_t { none, refused, granted };

  Answer answer = Answer::none;  // of its request's last acquire()
  bool wrote = false;            // some server may have one of its tokens
  int steps_left_over =
      0;  // that its other threads have taken since it was refused, up to kMostStepsLeftOver
  // Phase::recovery only.
  Effort effort;
  std::optional<Moment> rivals_until;  // it is late, which only a rival that gets the lock by then excuses
  bool operator==(const Newcomer&) const = default;
};

// A reading of a clock, which a design knows by a symbol while a search keeps times open.
struct SymbolicTime {
  Symbol symbol = 0;
  Moment moment;
  bool spelt = false;  // it is in texts too, so no other spelt symbolic time has the same time
  bool operator==(const SymbolicTime&) const = default;
};

// A delayed Redis command whose sender has given up on it.
struct RequestInFlight {
  std::uint8_t message = 0;
  ThreadId thread;
  RequestId request;
  NodeId node{};
  Words words;
  bool releasing = false;
  int line = 0;

  // The sender has a new one by now.
  [[nodiscard]] ThreadId connection() const { return {kNobody.client, message}; }
  bool operator==(const RequestInFlight&) const = default;
};

struct State {
  Phase phase = Phase::fresh;
  int faults_left = 0;
  std::vector<Process> processes;  // the clients, and after them the newcomer
  std::vector<Node> nodes;
  Shop shop;
  ZooKeeper zookeeper;
  std::vector<ThreadId> blocked;  // whose calls wait for some other call, the earliest first
  std::vector<RequestInFlight> in_flight;
  std::optional<Moment> next_turn;  // turns: when the next request must arrive
  // With Scenario::recovery, while no fault is in progress and nobody is inside: when that time is up.
  std::optional<Moment> recovered_at;
  Newcomer newcomer;
  bool users_seen = false;  // a design has read lock.user, which tells clients apart
  Symbol symbols_made = 0;
  std::vector<SymbolicTime> symbolic_times;

  // Whether a server keeps something for a client, so that the client's end or crash is felt there.
  [[nodiscard]] bool entangled() const;
  [[nodiscard]] bool somebody_wants_lock() const {
    return std::ranges::any_of(processes, &Process::wants_lock);
  }
  // No fault is in progress, unless it is a partition.
  [[nodiscard]] bool calm() const;
  bool operator==(const State&) const = default;
};

}  // namespace locklab
