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

// The thread ended or crashed inside a transaction.
struct RolledBack {
  ThreadId thread;

  static constexpr Kind kKind{"rolled-back"};
  void write(auto& out) const { out.by(thread); }
};

using OfShop = std::tuple<ShopChanged, LockRowChanged, RolledBack>;

}  // namespace locklab::event
