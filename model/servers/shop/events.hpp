// What happens in the shop.
#pragma once
#include "model/servers/services.hpp"
#include "model/trace/event_kind.hpp"

namespace locklab::event {

// What has been committed.
struct ShopChanged {
  int stock = 0;
  int orders = 0;
  int product = 1;

  static constexpr Kind kKind{"shop-changed", Role::change};
  void write(auto& out) const {
    out.with("stock", stock).with("orders", orders).unless(1, "product", product);
  }
};

struct LockRowChanged {
  std::string key;
  std::optional<std::string> owner;  // none: the row is gone
  std::optional<ClientId> writer;

  static constexpr Kind kKind{"lock-row-changed", Role::change};
  void write(auto& out) const { out.with("key", key).with("owner", owner).with("writer", writer); }
  [[nodiscard]] Stored stored() const { return {kShop, key, owner, writer}; }
};

// The thread's connection has ended inside a transaction.
struct RolledBack {
  ThreadId thread;

  static constexpr Kind kKind{"rolled-back"};
  void write(auto& out) const { out.by(thread); }
};

// The run's first transaction is about to begin.
struct IsolationSet {
  Isolation level{};

  static constexpr Kind kKind{"isolation-set"};
  void write(auto& out) const { out.with("level", std::string(name(level))); }
};

// The read that is answered next sees a snapshot, where a locking read would see `newest`.
struct SnapshotRead {
  ThreadId thread;
  std::int64_t newest = 0;

  static constexpr Kind kKind{"snapshot-read"};
  void write(auto& out) const { out.by(thread).with("newest", newest); }
};

// The thread's transaction is rolled back to end a deadlock. If a call has closed the ring, it is told next.
struct Deadlocked {
  ThreadId thread;

  static constexpr Kind kKind{"deadlocked"};
  void write(auto& out) const { out.by(thread); }
};

// The shop has given up on a silent client.
struct ConnectionClosed {
  ThreadId thread;
  bool unnoticed = false;  // the thread's next call has a new connection, and does not fail

  static constexpr Kind kKind{"connection-closed", Role::step};
  void write(auto& out) const { out.by(thread).with("unnoticed", unnoticed); }
};

// Its connection has ended.
struct NamedLockFreed {
  ClientId client{};
  std::string name;

  static constexpr Kind kKind{"named-lock-freed"};
  void write(auto& out) const { out.with("client", client).with("name", name); }
};

using OfShop = std::tuple<ShopChanged, LockRowChanged, RolledBack, IsolationSet, SnapshotRead, Deadlocked,
                          ConnectionClosed, NamedLockFreed>;

}  // namespace locklab::event
