// The statements that the shop has. Each lasts as long as its words do.
#pragma once
#include <variant>

#include "model/servers/call.hpp"

namespace locklab::shop {

struct Begin {};
struct Commit {};
struct Rollback {};
struct ReadStock {
  std::optional<std::int64_t> fence;
};
// It sets the stock, and adds an order.
struct Sell {
  std::int64_t left = 0;
  std::optional<std::int64_t> fence;
};
// It lowers the stock, and adds an order.
struct Decrement {
  bool if_positive = false;
};
struct AddOrder {};
struct CountOrders {};
struct InsertLock {
  std::string_view key;
  std::string_view owner;
};
struct DeleteLock {
  std::string_view key;
  std::optional<std::string_view> owner;  // none: whoever has it
};

using Statement = std::variant<Begin, Commit, Rollback, ReadStock, Sell, Decrement, AddOrder, CountOrders,
                               InsertLock, DeleteLock>;

Statement statement_of(const Words& words);

template <class... Kinds>
bool is_any(const Statement& statement) {
  return (std::holds_alternative<Kinds>(statement) || ...);
}

// Whether the statement, which got this reply, changed something.
inline bool has_written(const Statement& statement, const Reply& reply) {
  if (is_any<Sell, AddOrder>(statement)) return reply.kind == Reply::Kind::status;
  return is_any<Decrement, InsertLock, DeleteLock>(statement) && reply == Reply::integer(1);
}

}  // namespace locklab::shop
