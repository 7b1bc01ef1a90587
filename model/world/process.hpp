// A client process and its threads, as plain values.
#pragma once
#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "model/lua/programs/programs.hpp"
#include "model/support/timeline.hpp"
#include "model/world/parts.hpp"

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
  std::optional<Moment> fault_ends;  // by then its delay or its slow work is over
  Reply reply;

  [[nodiscard]] bool alive() const { return wait != Wait::nothing; }
  [[nodiscard]] bool blocked() const { return wait == Wait::blocked || wait == Wait::blocked_for_ever; }
  // Its call is on the way to the server, or there, and has no answer yet.
  [[nodiscard]] bool calling() const {
    return wait == Wait::sending || wait == Wait::request_delayed || blocked();
  }
  [[nodiscard]] bool struck() const {
    return wait == Wait::working_slowly || wait == Wait::request_delayed || wait == Wait::reply_delayed ||
           wait == Wait::lost;
  }
  bool operator==(const Thread&) const = default;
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

// A pause holds back the end of such a fault too, unless that is up to the network alone.
inline Timing timing_of_fault(const Thread& thread, bool paused) {
  return paused && thread.wait != Wait::request_delayed ? Timing::compared : Timing::deadline;
}

struct Process {
  ProgramState program;
  std::vector<Thread> threads;
  bool paused = false;
  std::uint16_t cut_off = 0;               // a bit for each server that it cannot reach
  std::optional<Moment> resumes_by;        // under Scenario::fault_length
  std::optional<Moment> heals_by;          // likewise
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
  [[nodiscard]] bool acts_for(std::uint32_t serial) const {
    return std::ranges::any_of(threads, [&](const Thread& it) { return it.alive() && it.request == serial; });
  }
  [[nodiscard, gnu::always_inline]] bool has(Trait trait) const {
    switch (trait) {
      case Trait::running:
        return running();
      case Trait::wants_lock:
        return wants_lock();
      case Trait::racing:  // for the lock
        return wants_lock() && std::ranges::any_of(threads, [](const Thread& it) {
                 return it.wait == Wait::sending || it.wait == Wait::receiving;
               });
      case Trait::cut_off:
        return cut_off != 0;
      case Trait::visited:  // by a request
        return program.node != 0 || finished();
      case Trait::has_other_threads:  // than that of its first slot
        return threads.size() > 1 &&
               std::any_of(threads.begin() + 1, threads.end(), std::mem_fn(&Thread::alive));
      case Trait::troubled:  // by a fault that is no partition
        return paused || std::ranges::any_of(threads, &Thread::struck);
      default:
        return false;
    }
  }
  [[nodiscard]] bool is_silent_to(NodeId server) const { return paused || !reaches(server); }
  [[nodiscard]] bool reaches(NodeId server) const { return (cut_off >> index(server) & 1U) == 0; }

  static void layout(auto& self, auto& way) {
    way(self.program.node);
    way.symbols(self.program.symbols);
    way(self.paused);
    way.each(self.threads, [&](auto& thread) {
      way(thread.wait, thread.want, thread.orphaned, thread.fate, thread.server);
      way(thread.deal, thread.rounds_left, thread.request);
      way.moment(thread.due, timing_of(thread, self.paused));
      way.moment(thread.fault_ends, timing_of_fault(thread, self.paused));
      way.unless_default(thread.reply);
    });
    way(self.cut_off, self.drift, self.skew, self.requests_begun, self.tokens_made);
    way.moment(self.resumes_by, Timing::deadline);
    way.moment(self.heals_by, Timing::deadline);
    way.moment(self.monotonic_origin, Timing::measured);
  }
  bool operator==(const Process&) const = default;
};

}  // namespace locklab
