#include "model/servers/shop/shop.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/support/error.hpp"

namespace locklab {
namespace {

bool is_up_to_date(const Shop& shop, const Customer& customer) {
  return std::ranges::find(shop.up_to_date, customer) != shop.up_to_date.end();
}

// One statement, inside the transaction `own`. A function that gives no reply has to wait for a row.
class Statement {
 public:
  Statement(Shop& shop, Transaction& own, const Words& words, Shop::Outcome& outcome)
      : shop_(shop), own_(own), words_(words), outcome_(outcome) {}

  std::optional<Reply> run() {
    const std::string_view call = words_.front();
    if (call == "stock") return read_stock();
    if (call == "sell") return sell();
    if (call == "decrement") return decrement(false);
    if (call == "decrement_if_positive") return decrement(true);
    if (call == "add_order") return order(Reply::status("OK"));
    if (call == "insert_lock") return insert_lock();
    if (call == "delete_lock") return delete_lock();
    ensure(call == "orders", "the runtime makes only the calls that the shop has");
    return Reply::integer(shop_.orders_by(own_.customer) + own_.orders);
  }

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

  [[nodiscard]] bool knows_stock() const {
    return own_.changed_stock ? own_.knows_stock : !row().last_writer || is_up_to_date(shop_, own_.customer);
  }

  // The refusal, if the word at `place` is a fence that is out of date.
  std::optional<Reply> pass_fence(std::size_t place) {
    if (words_.size() <= place) return std::nullopt;
    const std::int64_t fence = std::stoll(words_[place]);
    if (const std::int64_t seen = row().fence.value_or(fence); fence < seen)
      return Reply::failure(fmt::format("fence {} is stale: the shop has seen {}", fence, seen));
    own_row().fence = fence;
    return std::nullopt;
  }

  void set_stock(std::int64_t stock, bool knowingly) {
    own_row().stock = stock;
    own_.changed_stock = true;
    own_.knows_stock = knowingly;
  }

  Reply order(Reply reply) {
    ++own_.orders;
    return reply;
  }

  std::optional<Reply> read_stock() {
    if (words_.size() > 1 && row_is_taken()) return std::nullopt;
    if (auto refusal = pass_fence(1)) return refusal;
    own_.knows_stock = own_.changed_stock;
    if (!is_up_to_date(shop_, own_.customer)) shop_.up_to_date.push_back(own_.customer);
    return Reply::integer(row().stock);
  }

  std::optional<Reply> sell() {
    if (row_is_taken()) return std::nullopt;
    if (auto refusal = pass_fence(2)) return refusal;
    if (!knows_stock()) own_.overwrote = row().last_writer;
    set_stock(std::stoll(words_[1]), true);
    return order(Reply::status("OK"));
  }

  std::optional<Reply> decrement(bool guarded) {
    if (row_is_taken()) return std::nullopt;
    if (guarded && row().stock <= 0) return Reply::integer(0);
    // Unsigned, so that a design which set the lowest possible stock wraps round as it would in Lua.
    set_stock(static_cast<std::int64_t>(static_cast<std::uint64_t>(row().stock) - 1), knows_stock());
    return order(Reply::integer(1));
  }

  [[nodiscard]] const LockRow* lock_in(const std::vector<LockRow>& rows) const {
    const auto found = std::ranges::find(rows, words_[1], &LockRow::key);
    return found == rows.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool lock_is_taken() const {
    return std::ranges::any_of(shop_.transactions, [this](const Transaction& other) {
      return &other != &own_ && lock_in(other.locks) != nullptr;
    });
  }

  [[nodiscard]] const LockRow* visible_lock() const {
    const LockRow* pending = lock_in(own_.locks);
    if (pending == nullptr) return lock_in(shop_.locks);
    return pending->owner ? pending : nullptr;
  }

  Reply write_lock(std::optional<std::string> owner) {
    std::erase_if(own_.locks, [this](const LockRow& lock) { return lock.key == words_[1]; });
    own_.locks.push_back({words_[1], std::move(owner), own_.customer.request});
    return Reply::integer(1);
  }

  std::optional<Reply> insert_lock() {
    if (lock_is_taken()) return std::nullopt;
    return visible_lock() != nullptr ? Reply::integer(0) : write_lock(words_[2]);
  }

  std::optional<Reply> delete_lock() {
    if (lock_is_taken()) return std::nullopt;
    const LockRow* lock = visible_lock();
    if (lock == nullptr || (words_.size() > 2 && lock->owner != words_[2])) return Reply::integer(0);
    if (lock->writer != own_.customer.request) outcome_.deleted_foreign = lock->writer;
    return write_lock(std::nullopt);
  }

  Shop& shop_;
  Transaction& own_;
  const Words& words_;
  Shop::Outcome& outcome_;
};

void commit(Shop& shop, Transaction& done, Shop::Outcome& outcome) {
  const Customer customer = done.customer;
  if (done.row) shop.products[customer.product] = *done.row;
  if (done.changed_stock) {
    shop.products[customer.product].last_writer = customer.request;
    std::erase_if(shop.up_to_date,
                  [&](const Customer& reader) { return reader.product == customer.product; });
    if (done.knows_stock) shop.up_to_date.push_back(customer);
  }
  shop.orders.insert(shop.orders.end(), done.orders, customer);
  for (LockRow& lock : done.locks) {
    std::erase_if(shop.locks, [&](const LockRow& old) { return old.key == lock.key; });
    if (lock.owner) shop.locks.push_back(std::move(lock));
  }
  outcome.ordered = done.orders > 0;
  outcome.overwrote = done.overwrote;
}

}  // namespace

Shop::Outcome Shop::run(const Words& words, ThreadId thread, Customer customer) {
  const std::string_view call = words.front();
  const auto open = std::ranges::find(transactions, thread, &Transaction::thread);
  const bool inside = open != transactions.end();
  Outcome outcome;
  if (call == "begin") {
    if (inside) return {Reply::error("a transaction is open already: commit it or roll it back first")};
    transactions.push_back({thread, customer});
    outcome.reply = Reply::status("OK");
  } else if (call == "commit" || call == "rollback") {
    if (inside && call == "commit") commit(*this, *open, outcome);
    roll_back(thread);
    outcome.reply = Reply::status("OK");
  } else if (inside) {
    outcome.reply = Statement(*this, *open, words, outcome).run();
  } else {
    Transaction alone{thread, customer};
    outcome.reply = Statement(*this, alone, words, outcome).run();
    commit(*this, alone, outcome);
  }
  return outcome;
}

bool Shop::roll_back(ThreadId thread) {
  return std::erase_if(transactions, [&](const Transaction& open) { return open.thread == thread; }) > 0;
}

int Shop::orders_for(std::uint8_t product) const {
  return static_cast<int>(std::ranges::count(orders, product, &Customer::product));
}

int Shop::orders_by(const Customer& customer) const {
  return static_cast<int>(std::ranges::count_if(orders, [&](const Customer& buyer) {
    return customer.user != 0 ? buyer.user == customer.user : buyer.request == customer.request;
  }));
}

}  // namespace locklab
