// What clients do. The newcomer's id is scenario.clients; setup() runs first, as kSetupClient.
#pragma once
#include "model/trace/event_kind.hpp"

namespace locklab::event {

struct Arrived {
  ThreadId thread;
  bool newcomer = false;
  int user = 0;  // from 1, where the scenario has users
  int product = 1;

  static constexpr Kind kKind{"arrived"};
  void write(auto& out) const {
    out.by(thread).with("newcomer", newcomer);
    out.unless(0, "user", user).unless(1, "product", product);
  }
};

struct Spawned {
  ThreadId thread;
  ThreadId parent;
  int line = 0;

  static constexpr Kind kKind{"spawned"};
  void write(auto& out) const { out.by(thread).with("parent", parent.slot + 1).with("line", line); }
};

// The thread is over, and with it its request if it served one. Its connections close.
struct Ended {
  ThreadId thread;
  std::string error;  // empty if it returned

  static constexpr Kind kKind{"ended"};
  void write(auto& out) const { out.by(thread).with("error", error); }
};

// acquire() returned a true value.
struct Entered {
  ThreadId thread;
  std::string key;
  bool shared = false;  // it is told again if this changes
  std::string task;     // as a probed program names it

  static constexpr Kind kKind{"entered"};
  void write(auto& out) const {
    out.by(thread).with("key", key).unless(false, "shared", shared).unless(std::string(), "task", task);
  }
};

// acquire() returned a false value, or raised.
struct Refused {
  ThreadId thread;

  static constexpr Kind kKind{"refused"};
  void write(auto& out) const { out.by(thread); }
};

// release() was called, or the request ended without it. A crash gives no Left.
struct Left {
  ThreadId thread;
  std::string key;

  static constexpr Kind kKind{"left"};
  void write(auto& out) const { out.by(thread).with("key", key); }
};

struct Slept {
  ThreadId thread;
  Millis duration{};  // as asked
  int line = 0;

  static constexpr Kind kKind{"slept"};
  void write(auto& out) const { out.by(thread).with("duration", duration).with("line", line); }
};

struct Woke {
  ThreadId thread;

  static constexpr Kind kKind{"woke"};
  void write(auto& out) const { out.by(thread); }
};

struct WorkBegan {
  ThreadId thread;
  int line = 0;

  static constexpr Kind kKind{"work-began"};
  void write(auto& out) const { out.by(thread).with("line", line); }
};

struct WorkEnded {
  ThreadId thread;

  static constexpr Kind kKind{"work-ended"};
  void write(auto& out) const { out.by(thread); }
};

struct Logged {
  ThreadId thread;
  std::string text;
  int line = 0;

  static constexpr Kind kKind{"logged"};
  void write(auto& out) const { out.by(thread).with("text", text).with("line", line); }
};

// Told once a property. `thread` did it, or never gets the lock. `other` is the one who was still inside,
// whose sale was overwritten, or whose key was deleted. A broken invariant has no thread, but its `message`.
struct Violated {
  Property property{};
  ThreadId thread;
  std::optional<ClientId> other;
  std::string message;
  // Of one who waits for ever: how long a turn of the loop takes. Zero if nothing happens any more.
  std::optional<Millis> period;
  bool late = false;  // stuck: the lock was still blocked when the time of --recovery was up

  static constexpr Kind kKind{"violated"};
  void write(auto& out) const {
    out.by(thread).with("property", property).with("other", other);
    out.unless(std::string(), "message", message).unless(false, "late", late);
  }
};

using OfClients = std::tuple<Arrived, Spawned, Ended, Entered, Refused, Left, Slept, Woke, WorkBegan,
                             WorkEnded, Logged, Violated>;

}  // namespace locklab::event
