// What each statement does in the shop.
#include <fmt/core.h>

#include "model/servers/shop/calls.hpp"
#include "model/servers/shop/shop.hpp"

namespace locklab {
namespace {

// Runs a statement inside the transaction `own`. It gives no reply if it has to wait for a row.
class Executor {
 public:
  Executor(Shop& shop, Transaction& own, const Sender& sender, std::vector<Observation>& observations)
      : shop_(shop), own_(own), sender_(sender), observations_(observations) {}

  std::optional<Reply> operator()(const shop::ReadStock& read) {
    if (read.fence && row_is_taken()) return std::nullopt;
    if (auto refusal = pass_fence(read.fence)) return refusal;
    observations_.emplace_back(observed::ReadStock{own_.customer, own_.id()});
    return Reply::integer(row().stock);
  }

  std::optional<Reply> operator()(const shop::Sell& sell) {
    if (row_is_taken()) return std::nullopt;
    if (auto refusal = pass_fence(sell.fence)) return refusal;
    sell_one(sell.left, false);
    return Reply::status("OK");
  }

  std::optional<Reply> operator()(const shop::Decrement& decrement) {
    if (row_is_taken()) return std::nullopt;
    if (decrement.if_positive && row().stock <= 0) return Reply::integer(0);
    // Unsigned, so that a design which set the lowest possible stock wraps round as it would in Lua.
    sell_one(static_cast<std::int64_t>(static_cast<std::uint64_t>(row().stock) - 1), true);
    return Reply::integer(1);
  }

  std::optional<Reply> operator()(shop::AddOrder /*add*/) {
    ++own_.orders;
    return Reply::status("OK");
  }

  std::optional<Reply> operator()(shop::CountOrders /*count*/) const {
    return Reply::integer(shop_.orders_by(own_.customer) + own_.orders);
  }

  std::optional<Reply> operator()(const shop::InsertLock& insert) {
    if (lock_is_taken(insert.key)) return std::nullopt;
    return visible_lock(insert.key) != nullptr ? Reply::integer(0)
                                               : write_lock(insert.key, std::string(insert.owner));
  }

  std::optional<Reply> operator()(const shop::DeleteLock& erase) {
    if (lock_is_taken(erase.key)) return std::nullopt;
    const LockRow* lock = visible_lock(erase.key);
    if (lock == nullptr || (erase.owner && lock->owner != erase.owner)) return Reply::integer(0);
    observations_.emplace_back(observed::Deleted{sender_.request, sender_.releasing, lock->writer});
    return write_lock(erase.key, std::nullopt);
  }

  // Shop::serve() begins and ends the transaction.
  std::optional<Reply> operator()(shop::Begin /*begin*/) const { return Reply::status("OK"); }
  std::optional<Reply> operator()(shop::Commit /*commit*/) const { return Reply::status("OK"); }
  std::optional<Reply> operator()(shop::Rollback /*rollback*/) const { return Reply::status("OK"); }

 private:
  [[nodiscard]] const ProductRow& row() const {
    return own_.row ? *own_.row : shop_.products[own_.customer.product];
  }
  ProductRow& own_row() { return own_.row ? *own_.row : own_.row.emplace(row()); }

  [[nodiscard]] bool row_is_taken() const {
    return std::ranges::any_of(shop_.transactions, [this](const Transaction& other) {
      return &other != &own_ && other.row && other.customer.product == own_.customer.product;
    });
  }

  // The refusal, if the fence is out of date.
  std::optional<Reply> pass_fence(std::optional<std::int64_t> fence) {
    if (!fence) return std::nullopt;
    if (const std::int64_t seen = row().fence.value_or(*fence); *fence < seen)
      return Reply::failure(fmt::format("fence {} is stale: the shop has seen {}", *fence, seen));
    own_row().fence = fence;
    return std::nullopt;
  }

  void sell_one(std::int64_t left, bool relative) {
    own_row().stock = left;
    ++own_.orders;
    observations_.emplace_back(observed::WroteStock{own_.customer, own_.id(), relative});
  }

  static const LockRow* lock_in(const std::vector<LockRow>& rows, std::string_view key) {
    const auto found = std::ranges::find(rows, key, &LockRow::key);
    return found == rows.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool lock_is_taken(std::string_view key) const {
    return std::ranges::any_of(shop_.transactions, [&](const Transaction& other) {
      return &other != &own_ && lock_in(other.locks, key) != nullptr;
    });
  }

  [[nodiscard]] const LockRow* visible_lock(std::string_view key) const {
    const LockRow* pending = lock_in(own_.locks, key);
    if (pending == nullptr) return lock_in(shop_.locks, key);
    return pending->owner ? pending : nullptr;
  }

  Reply write_lock(std::string_view key, std::optional<std::string> owner) {
    std::erase_if(own_.locks, [&](const LockRow& lock) { return lock.key == key; });
    own_.locks.push_back({std::string(key), std::move(owner), own_.customer.request});
    return Reply::integer(1);
  }

  Shop& shop_;
  Transaction& own_;
  const Sender& sender_;
  std::vector<Observation>& observations_;
};

// Gives whether the table of locks has changed.
bool commit(Shop& shop, Transaction& done, std::vector<Observation>& observations) {
  if (done.row) {
    shop.products[done.customer.product] = *done.row;
    observations.emplace_back(observed::Committed{done.id()});
  }
  shop.orders.insert(shop.orders.end(), done.orders, done.customer);
  observations.insert(observations.end(), done.orders, observed::Ordered{done.customer});
  if (done.locks.empty()) return false;
  const std::vector<LockRow> before = shop.locks;
  for (LockRow& lock : done.locks) {
    std::erase_if(shop.locks, [&](const LockRow& old) { return old.key == lock.key; });
    if (lock.owner) shop.locks.push_back(std::move(lock));
  }
  return shop.locks != before;
}

}  // namespace

Served Shop::serve(const Call& call, const Sender& sender, CallContext& context) {
  const shop::Statement statement = shop::statement_of(call.words);
  const auto open = std::ranges::find(transactions, sender.thread, &Transaction::thread);
  const bool inside = open != transactions.end();
  Transaction alone{sender.thread, customer_of(sender.request, sender.deal, context.scenario)};
  Transaction& own = inside ? *open : alone;
  Served served{std::visit(Executor(*this, own, sender, context.observations), statement)};
  if (shop::is_any<shop::Begin>(statement)) {
    if (inside) return {Reply::error("a transaction is open already: commit it or roll it back first")};
    transactions.push_back(std::move(alone));
  } else if (shop::is_any<shop::Rollback>(statement)) {
    context.observations.emplace_back(observed::RolledBack{own.id()});
  } else if (!inside || shop::is_any<shop::Commit>(statement)) {
    served.wrote = commit(*this, own, context.observations);
  }
  if (inside && shop::is_any<shop::Commit, shop::Rollback>(statement)) transactions.erase(open);
  return served;
}

void Shop::on_thread_end(ThreadId thread, ServerContext& context) {
  const auto open = std::ranges::find(transactions, thread, &Transaction::thread);
  if (open == transactions.end()) return;
  context.observations.emplace_back(observed::RolledBack{open->id()});
  transactions.erase(open);
  context.tell<event::RolledBack>(thread);
}

}  // namespace locklab
