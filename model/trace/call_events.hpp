// The way of a call. A thread has one at a time, and a connection of its own to each node.
//
// The order is Sent, perhaps Blocked, then Answered or Failed, then Received. A fault may lose the call or
// its reply, and then TimedOut takes the place of Received. A crash cuts it short.
#pragma once
#include "model/servers/call.hpp"
#include "model/trace/event_kind.hpp"

namespace locklab::event {

struct Sent {
  ThreadId thread;
  Call call;
  int line = 0;

  static constexpr Kind kKind{"sent"};
  void write(auto& out) const { out.by(thread).call(call).with("line", line); }
};

// The server has the call, and holds its answer back.
struct Blocked {
  ThreadId thread;
  Call call;
  int line = 0;

  static constexpr Kind kKind{"blocked"};
  void write(auto& out) const { out.by(thread).call(call).with("line", line); }
};

struct Answered {
  ThreadId thread;
  Call call;
  Reply reply;
  int line = 0;
  bool was_blocked = false;
  std::optional<int> message;  // set if it was Abandoned, so that the reply goes to nobody

  static constexpr Kind kKind{"answered", Role::step};
  void write(auto& out) const {
    out.by(thread).call(call).with("reply", reply);
    out.with("was_blocked", was_blocked).with("line", line);
    if (message) out.with("message", *message + 1);
  }
};

// The connection was lost, so no server answers this call.
struct Failed {
  ThreadId thread;
  Call call;
  std::string cause;
  int line = 0;

  static constexpr Kind kKind{"failed", Role::step};
  void write(auto& out) const { out.by(thread).call(call).with("cause", cause).with("line", line); }
};

struct Received {
  ThreadId thread;
  Reply reply;

  static constexpr Kind kKind{"received"};
  void write(auto& out) const { out.by(thread).with("reply", reply); }
};

// The thread gives up on its call, and closes that connection.
struct TimedOut {
  ThreadId thread;
  Call call;
  int line = 0;

  static constexpr Kind kKind{"timed-out"};
  void write(auto& out) const { out.by(thread).call(call).with("line", line); }
};

// A delayed request outlives its sender's time-out, or its sender. From now on it is known by this number.
struct Abandoned {
  ThreadId thread;
  NodeId node{};
  int message = 0;

  static constexpr Kind kKind{"abandoned"};
  void write(auto& out) const { out.by(thread).with("node", node).with("message", message + 1); }
};

using OfCalls = std::tuple<Sent, Blocked, Answered, Failed, Received, TimedOut, Abandoned>;

}  // namespace locklab::event
