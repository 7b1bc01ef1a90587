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
  bool for_update = false;
};
struct ReadVersion {};
// It sets the stock, and adds an order.
struct Sell {
  std::int64_t left = 0;
  std::optional<std::int64_t> fence;
  std::optional<std::int64_t> version;  // only if the row still has this one
};
// It lowers the stock, and adds an order.
struct Decrement {
  bool if_positive = false;
};
struct AddOrder {};
struct CountOrders {};
// It makes the unique index on the orders' users.
struct IndexOrders {};
struct InsertLock {
  std::string_view key;
  std::string_view owner;
};
struct DeleteLock {
  std::string_view key;
  std::optional<std::string_view> owner;  // none: whoever has it
};
struct GetLock {
  std::string_view name;
  std::optional<WaitLimit> limit;
};
struct ReleaseLock {
  std::string_view name;
};

using Statement = std::variant<Begin, Commit, Rollback, ReadStock, ReadVersion, Sell, Decrement, AddOrder,
                               CountOrders, IndexOrders, InsertLock, DeleteLock, GetLock, ReleaseLock>;

// Why one fails.
inline constexpr std::string_view kDeadlock = "deadlock: the transaction was rolled back";
inline constexpr std::string_view kNamesDeadlock = "deadlock: the named lock was refused";
inline constexpr std::string_view kDuplicateOrder = "duplicate key: the user has an order";
inline constexpr std::string_view kDisconnected = "the connection to the shop was lost";
inline constexpr std::string_view kIndexTooLate =
    "db.unique_orders() makes an index: call it in setup(), before any order, transaction or named lock";
Reply stale_fence(std::int64_t fence, std::int64_t seen);

Statement statement_of(const Words& words);

template <class... Kinds>
bool is_any(const Statement& statement) {
  return (std::holds_alternative<Kinds>(statement) || ...);
}

inline bool is_boundary(const Statement& statement) { return is_any<Begin, Commit, Rollback>(statement); }

inline std::optional<WaitLimit> limit_of(const Statement& statement) {
  const auto* get = std::get_if<GetLock>(&statement);
  return get != nullptr ? get->limit : std::nullopt;
}

// Whether the statement, which got this reply, changed something.
inline bool has_written(const Statement& statement, const Reply& reply) {
  return is_any<Sell, Decrement, AddOrder, InsertLock, DeleteLock>(statement) &&
         (reply.kind == Reply::Kind::status || reply == Reply::integer(1));
}

}  // namespace locklab::shop
