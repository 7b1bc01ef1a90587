// What happened in a run, in order. Events are made only when a run is retold, never during a search.
// A `line` is a line of the design, or 0 where locklab's own request() or purchase() acted.
#pragma once
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/call.hpp"
#include "model/ids.hpp"
#include "model/time.hpp"
#include "model/vocabulary.hpp"

namespace locklab {
namespace event {

// ---- Clients. The newcomer's id is scenario.clients; setup() runs first, as kSetupClient. ----

struct Arrived {
  ThreadId thread;
  bool newcomer = false;
};
struct Spawned {
  ThreadId thread;
  ThreadId parent;
  int line = 0;
};
// The thread is over, and with it its request if it served one. Its connections close.
struct Ended {
  ThreadId thread;
  std::string error;  // empty if it returned
};
// acquire() returned a true value.
struct Entered {
  ThreadId thread;
  std::string key;
};
// acquire() returned a false value, or raised.
struct Refused {
  ThreadId thread;
};
// release() was called, or the request ended without it. A crash gives no Left.
struct Left {
  ThreadId thread;
  std::string key;
};
struct Slept {
  ThreadId thread;
  Millis duration{};  // as asked; an idle process may oversleep
  int line = 0;
};
struct Woke {
  ThreadId thread;
};
struct WorkBegan {
  ThreadId thread;
  int line = 0;
};
struct WorkEnded {
  ThreadId thread;
};
struct Logged {
  ThreadId thread;
  std::string text;
  int line = 0;
};

// ---- Calls. A thread has one at a time, and a connection of its own to each node. ----
// The order is Sent, perhaps Blocked, then Answered or Failed, then Received. A crash cuts it short.

struct Sent {
  ThreadId thread;
  Call call;
  int line = 0;
};
// The server has the command (WAIT), and holds its answer back.
struct Blocked {
  ThreadId thread;
  Call call;
  int line = 0;
};
struct Answered {
  ThreadId thread;
  Call call;
  Reply reply;
  int line = 0;
  bool was_blocked = false;
};
// The connection was lost, so no server answers this call.
struct Failed {
  ThreadId thread;
  Call call;
  std::string cause;
  int line = 0;
};
struct Received {
  ThreadId thread;
  Reply reply;
};

// ---- Servers. Each change follows the event that caused it. ----

struct KeyChanged {
  NodeId node{};
  std::string key;
  std::optional<std::string> value;  // none: the key is gone
  std::optional<Instant> expires;    // the last instant at which it is alive
  std::optional<ClientId> writer;    // who wrote the value
};
// Told at the first instant when the key is gone. No KeyChanged repeats it.
struct KeyExpired {
  NodeId node{};
  std::string key;
  std::optional<ClientId> writer;
};
struct ShopChanged {
  int stock = 0;
  int orders = 0;
};

// ---- Faults ----

struct WorkSlowed {
  ThreadId thread;
};
struct Crashed {
  ClientId client{};
};
struct Paused {
  ClientId client{};
};
struct Resumed {
  ClientId client{};
};
// The replica has every write so far, and will get no more.
struct ReplicaLagged {
  NodeId node{};
  int replica = 0;
};
// The master died. The replica took its place, with fresh replicas of its own.
struct Promoted {
  NodeId node{};
  int replica = 0;
};
struct Restarted {
  NodeId node{};
};
struct ClientClockJumped {
  ClientId client{};
  Millis amount{};
};
struct ServerClockJumped {
  NodeId node{};
  Millis amount{};
};

// ---- Judgement ----

// Told once a property. `thread` did it, or never gets the lock. `other` is the one who was still inside,
// whose sale was overwritten, or whose key was deleted.
struct Violated {
  Property property{};
  ThreadId thread;
  std::optional<ClientId> other;
};

}  // namespace event

struct Event {
  using What =
      std::variant<event::Arrived, event::Spawned, event::Ended, event::Entered, event::Refused, event::Left,
                   event::Slept, event::Woke, event::WorkBegan, event::WorkEnded, event::Logged, event::Sent,
                   event::Blocked, event::Answered, event::Failed, event::Received, event::KeyChanged,
                   event::KeyExpired, event::ShopChanged, event::WorkSlowed, event::Crashed, event::Paused,
                   event::Resumed, event::ReplicaLagged, event::Promoted, event::Restarted,
                   event::ClientClockJumped, event::ServerClockJumped, event::Violated>;
  Instant at{};
  What what;
};

// Whether a reader counts the event as a step: a command, a shop call, a fault or an expiry.
bool is_step(const Event& event);
int count_steps(const std::vector<Event>& events);

// Watches a run as it is retold, and may stand in for its servers.
class Observer {
 public:
  virtual ~Observer() = default;

  // The reply that the design's code will get. It is asked just before the Answered event is seen.
  virtual Reply answer(Instant /*at*/, const event::Answered& modelled) { return modelled.reply; }
  virtual void see(const Event& event) = 0;
};

}  // namespace locklab
