// The faults of clients and of the network. A server's own are in its folder.
#pragma once
#include "model/servers/call.hpp"
#include "model/trace/event_kind.hpp"

namespace locklab::event {

struct WorkSlowed {
  ThreadId thread;

  static constexpr Kind kKind{"work-slowed", Role::step, Fault::slow_work};
  void write(auto& out) const { out.by(thread); }
};

struct WorkRaised {
  ThreadId thread;

  static constexpr Kind kKind{"work-raised", Role::step, Fault::exception};
  void write(auto& out) const { out.by(thread); }
};

struct Crashed {
  ClientId client{};

  static constexpr Kind kKind{"crashed", Role::step, Fault::crash};
  void write(auto& out) const { out.with("client", client); }
};

struct Paused {
  ClientId client{};

  static constexpr Kind kKind{"paused", Role::step, Fault::pause};
  void write(auto& out) const { out.with("client", client); }
};

struct Resumed {
  ClientId client{};

  static constexpr Kind kKind{"resumed"};
  void write(auto& out) const { out.with("client", client); }
};

struct ClientClockJumped {
  ClientId client{};
  Millis amount{};

  static constexpr Kind kKind{"client-clock-jumped", Role::step, Fault::client_clock};
  void write(auto& out) const { out.with("client", client).with("amount", amount); }
};

struct ClientClockDrifted {
  ClientId client{};
  Drift drift{};

  static constexpr Kind kKind{"client-clock-drifted", Role::step, Fault::client_clock};
  void write(auto& out) const { out.with("client", client).with("drift", drift); }
};

// Each of these two follows Answered.
struct ReplyLost {
  ThreadId thread;
  bool by_partition = false;

  static constexpr Kind kKind{"reply-lost", Role::step, Fault::lost_reply};
  void write(auto& out) const { out.by(thread).with("by_partition", by_partition); }
};

struct ReplyDelayed {
  ThreadId thread;

  static constexpr Kind kKind{"reply-delayed", Role::step, Fault::delay};
  void write(auto& out) const { out.by(thread); }
};

struct RequestDelayed {
  ThreadId thread;
  Call call;
  int line = 0;

  static constexpr Kind kKind{"request-delayed", Role::step, Fault::delay};
  void write(auto& out) const { out.by(thread).call(call).with("line", line); }
};

// A partition keeps the call from its server.
struct RequestLost {
  ThreadId thread;
  Call call;
  int line = 0;

  static constexpr Kind kKind{"request-lost", Role::step};
  void write(auto& out) const { out.by(thread).call(call).with("line", line); }
};

// `node` may be any server that a partition can hide.
struct Partitioned {
  ClientId client{};
  NodeId node{};

  static constexpr Kind kKind{"partitioned", Role::step, Fault::partition};
  void write(auto& out) const { out.with("client", client).with("node", node); }
};

struct Healed {
  ClientId client{};

  static constexpr Kind kKind{"healed"};
  void write(auto& out) const { out.with("client", client); }
};

// Its wait raises. If that was for a Redis command, the connection closes once the command has run.
struct Cancelled {
  ThreadId thread;
  std::optional<NodeId> node;  // of that connection

  static constexpr Kind kKind{"cancelled", Role::step, Fault::cancel};
  void write(auto& out) const { out.by(thread).with("node", node); }
};

using OfFaults =
    std::tuple<WorkSlowed, WorkRaised, Crashed, Paused, Resumed, ClientClockJumped, ClientClockDrifted,
               ReplyLost, ReplyDelayed, RequestDelayed, RequestLost, Partitioned, Healed, Cancelled>;

}  // namespace locklab::event
