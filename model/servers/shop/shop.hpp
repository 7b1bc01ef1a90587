// The shop that the lock protects: a database with a row for each product, orders, and a table of locks.
//
// Transactions are read committed. A statement outside one is a transaction of its own.
#pragma once
#include "model/servers/server.hpp"

namespace locklab {

struct ProductRow {
  std::int64_t stock = 0;
  std::optional<std::int64_t> fence;  // the highest seen

  static void layout(auto& self, auto& way) { way(self.stock, self.fence); }
  bool operator==(const ProductRow&) const = default;
};

struct LockRow {
  std::string key;
  std::optional<std::string> owner;  // none only in a transaction, which deletes the row
  RequestId writer;

  static void layout(auto& self, auto& way) { way(self.key, self.owner, self.writer); }
  bool operator==(const LockRow&) const = default;
};

// What a thread has written and not committed. Others wait if they would write the same rows.
struct Transaction {
  ThreadId thread;
  Customer customer;
  std::optional<ProductRow> row;
  int orders = 0;
  std::vector<LockRow> locks;

  [[nodiscard]] TransactionId id() const { return {thread.client, thread.slot}; }
  static void layout(auto& self, auto& way) {
    way(self.thread, self.customer, self.row, self.orders, self.locks);
  }
  bool operator==(const Transaction&) const = default;
};

struct Shop : ServerModel {
  static constexpr NodeId kId = kShop;
  static constexpr bool kPackedWithClients = true;

  std::vector<ProductRow> products;
  std::vector<Customer> orders;
  std::vector<LockRow> locks;
  std::vector<Transaction> transactions;

  // statements.cpp
  Served serve(const Call& call, const Sender& sender, CallContext& context);
  void on_thread_end(ThreadId thread, ServerContext& context);

  // shop.cpp
  void begin(const Scenario& scenario) { products.assign(scenario.products, {.stock = scenario.stock}); }
  bool on_release(RequestId request);
  [[nodiscard]] bool is_entangled() const { return !transactions.empty(); }
  [[nodiscard]] bool keeps_for(ThreadId thread, RequestId request, Timeline& time) const;
  void canonicalize(const Canonicalizer& canonicalizer);
  void sort_clients(const ClientOrder& order);
  void tell_changes(const Shop& before, EventSink& events) const;
  // Its figures are the stock and the orders, of all products.
  [[nodiscard]] Description describe(NodeId id) const;
  [[nodiscard]] Reply picture() const;

  [[nodiscard]] int orders_for(std::uint8_t product) const;
  [[nodiscard]] int orders_by(const Customer& customer) const;

  static void layout(auto& self, auto& way) {
    way(self.products, self.orders, self.locks, self.transactions);
  }
  bool operator==(const Shop&) const = default;
};

// The request of this deal; see Scenario::deals.
inline Customer customer_of(RequestId request, int deal, const Scenario& scenario) {
  return {{request.client, request.serial},
          static_cast<std::uint8_t>(scenario.user_of(deal)),
          static_cast<std::uint8_t>(scenario.product_of(deal))};
}

}  // namespace locklab
