// What happened in a run, in order. Events are made only when a run is recorded, never during a search.
// A `line` is a line of the design, or 0 where locklab's own request() or purchase() acted.
#pragma once
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/servers/call.hpp"
#include "model/servers/redis/keyspace.hpp"
#include "model/spec/vocabulary.hpp"
#include "model/support/ids.hpp"
#include "model/support/time.hpp"

namespace locklab {
namespace event {

// ---- Clients. The newcomer's id is scenario.clients; setup() runs first, as kSetupClient. ----

struct Arrived {
  ThreadId thread;
  bool newcomer = false;
  int user = 0;  // from 1, where the scenario has users
  int product = 1;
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
  bool shared = false;  // it is told again if this changes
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
  Millis duration{};  // as asked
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
// The order is Sent, perhaps Blocked, then Answered or Failed, then Received. A fault may lose the call
// or its reply, and then TimedOut takes the place of Received. A crash cuts it short.

struct Sent {
  ThreadId thread;
  Call call;
  int line = 0;
};
// The server has the call, and holds its answer back.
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
  std::optional<int> message;  // set if it was Abandoned, so that the reply goes to nobody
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

// The thread gives up on its call, and closes that connection.
struct TimedOut {
  ThreadId thread;
  Call call;
  int line = 0;
};
// The process has ended or crashed, and with it this subscription.
struct Unsubscribed {
  ThreadId thread;
  NodeId node{};
  std::string channel;
};
// A delayed request outlives its sender's time-out, or its sender. From now on it is known by this number.
struct Abandoned {
  ThreadId thread;
  NodeId node{};
  int message = 0;
};

// ---- Servers. Each change follows the event that caused it. ----

struct KeyChanged {
  NodeId node{};
  std::string key;
  std::optional<std::string> value;  // none: the key is gone; a collection is spelt for people
  std::optional<Instant> expires;    // the last instant at which it is alive
  std::optional<ClientId> writer;    // who wrote the value
  KeyType type = KeyType::string;
  Words items;  // of a collection: its elements, each followed by its value or score if it has one
};
// Told at the first instant when the key is gone. No KeyChanged repeats it.
struct KeyExpired {
  NodeId node{};
  std::string key;
  std::optional<ClientId> writer;
};
// What has been committed.
struct ShopChanged {
  int stock = 0;
  int orders = 0;
  int product = 1;
};
struct LockRowChanged {
  std::string key;
  std::optional<std::string> owner;  // none: the row is gone
  std::optional<ClientId> writer;
};
// The thread ended or crashed inside a transaction.
struct RolledBack {
  ThreadId thread;
};
struct ZnodeChanged {
  std::string path;
  std::optional<std::string> data;  // none: the znode is gone
  std::optional<ClientId> owner;    // of an ephemeral one
};
struct SessionExpired {
  ClientId client{};
};

// ---- Faults ----

struct WorkSlowed {
  ThreadId thread;
};
struct WorkRaised {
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
// The file on disk has every write so far, and will get no more.
struct DiskLagged {
  NodeId node{};
};
// With a downtime, the node is away until it has Recovered.
struct Restarted {
  NodeId node{};
};
struct Recovered {
  NodeId node{};
};
struct Evicted {
  NodeId node{};
  std::string key;
};
struct ClientClockJumped {
  ClientId client{};
  Millis amount{};
};
struct ServerClockJumped {
  NodeId node{};
  Millis amount{};
};

struct ClientClockDrifted {
  ClientId client{};
  Drift drift{};
};
struct ServerClockDrifted {
  NodeId node{};
  Drift drift{};
};
// Each of these two follows Answered.
struct ReplyLost {
  ThreadId thread;
  bool by_partition = false;
};
struct ReplyDelayed {
  ThreadId thread;
};
struct RequestDelayed {
  ThreadId thread;
  Call call;
  int line = 0;
};
// A partition keeps the call from its server.
struct RequestLost {
  ThreadId thread;
  Call call;
  int line = 0;
};
// `node` may be kZooKeeper.
struct Partitioned {
  ClientId client{};
  NodeId node{};
};
struct Healed {
  ClientId client{};
};

// ---- Judgement ----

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
};

}  // namespace event

struct Event {
  using What =
      std::variant<event::Arrived, event::Spawned, event::Ended, event::Entered, event::Refused, event::Left,
                   event::Slept, event::Woke, event::WorkBegan, event::WorkEnded, event::Logged, event::Sent,
                   event::Blocked, event::Answered, event::Failed, event::Received, event::KeyChanged,
                   event::KeyExpired, event::ShopChanged, event::WorkSlowed, event::Crashed, event::Paused,
                   event::Resumed, event::ReplicaLagged, event::Promoted, event::Restarted,
                   event::ClientClockJumped, event::ServerClockJumped, event::TimedOut, event::Abandoned,
                   event::Unsubscribed, event::LockRowChanged, event::RolledBack, event::ZnodeChanged,
                   event::SessionExpired, event::WorkRaised, event::DiskLagged, event::Recovered,
                   event::Evicted, event::ClientClockDrifted, event::ServerClockDrifted, event::ReplyLost,
                   event::ReplyDelayed, event::RequestDelayed, event::RequestLost, event::Partitioned,
                   event::Healed, event::Violated>;
  Instant at{};
  What what;
};

// Whether a reader counts the event as a step: a command, a shop call, a fault or an expiry.
bool is_step(const Event& event);
int count_steps(const std::vector<Event>& events);

// Watches a run as it is recorded, and may stand in for its servers.
class Observer {
 public:
  virtual ~Observer() = default;

  // The reply that the design's code will get. It is asked just before the Answered event is seen.
  virtual Reply answer(Instant /*at*/, const event::Answered& modelled) { return modelled.reply; }
  virtual void see(const Event& event) = 0;
};

}  // namespace locklab
