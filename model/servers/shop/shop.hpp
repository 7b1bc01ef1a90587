// The shop that the lock protects: a database with a row for each product, orders, and a table of locks.
//
// It behaves as MySQL does. A statement outside a transaction is a transaction of its own.
#pragma once
#include "model/servers/server.hpp"
#include "model/servers/shop/calls.hpp"
#include "model/servers/shop/lock_table.hpp"

namespace locklab {

struct ProductRow {
  std::int64_t stock = 0;
  std::optional<std::int64_t> fence;  // the highest seen
  std::int64_t version = 0;           // each sale raises it

  static void layout(auto& self, auto& way) { way(self.stock, self.fence, self.version); }
  bool operator==(const ProductRow&) const = default;
};

struct LockRow {
  std::string key;
  std::optional<std::string> owner;  // none only in a transaction, which deletes the row
  RequestId writer;

  static void layout(auto& self, auto& way) { way(self.key, self.owner, self.writer); }
  bool operator==(const LockRow&) const = default;
};

// What was committed at a transaction's first plain read, of all that its request can read.
struct ShopSnapshot {
  ProductRow row;
  int orders = 0;

  static void layout(auto& self, auto& way) { way(self.row, self.orders); }
  bool operator==(const ShopSnapshot&) const = default;
};

// What a thread has written and not committed, and what it sees.
struct Transaction {
  std::optional<ProductRow> row;
  int orders = 0;
  std::vector<LockRow> locks;
  std::optional<ShopSnapshot> snapshot;

  static void layout(auto& self, auto& way) { way(self.row, self.orders, self.locks, self.snapshot); }
  bool operator==(const Transaction&) const = default;
};

// A thread's connection. It is kept only while it differs from a new one.
struct ShopConnection {
  enum class Standing : std::uint8_t {
    idle,
    in_transaction,
    victim,               // of a deadlock, as its blocked call is about to learn
    lost,                 // its next call fails
    lost_in_transaction,  // its calls fail until the client ends the transaction
  };

  ThreadId thread;
  TransactionId id;
  Customer customer;
  Standing standing = Standing::idle;
  bool blocked = false;
  std::optional<Moment> droppable;  // from then on, while its client is paused or cut off
  Transaction transaction;
  std::vector<std::string> names;  // that it has locked, as often as it has

  [[nodiscard]] bool has_something_to_lose() const {
    return standing == Standing::in_transaction || !names.empty();
  }
  [[nodiscard]] bool client_is_in_transaction() const {
    return standing == Standing::in_transaction || standing == Standing::lost_in_transaction;
  }
  static void layout(auto& self, auto& way) {
    way(self.thread, self.id, self.customer, self.standing, self.blocked, self.transaction, self.names);
    way.moment(self.droppable, Timing::not_before);
  }
  bool operator==(const ShopConnection&) const = default;
};

struct Shop : ServerModel {
  static constexpr NodeId kId = kShop;
  static constexpr bool kPackedWithClients = true;

  std::vector<ProductRow> products;
  std::vector<Customer> orders;
  std::vector<LockRow> locks;
  bool unique_orders = false;
  std::optional<Isolation> isolation;  // from the run's first transaction on
  std::vector<ShopConnection> connections;
  shop::LockTable lock_table;

  // statements.cpp
  Served serve(const Call& call, const Sender& sender, CallContext& context);
  static std::optional<Millis> blocking_limit(const Call& call);

  // connections.cpp
  void on_thread_end(ThreadId thread, ServerContext& context);
  void on_time_out(ThreadId thread, const Call& call, ServerContext& context);
  void on_silence(ClientId client, bool silent, ServerContext& context);
  [[nodiscard]] bool has_session(ClientId client) const;
  void list_faults(NodeId id, const FaultScope& scope, std::vector<Option>& options) const;
  std::optional<Struck> take(const Choice& choice, ServerContext& context);
  void roll_back(ShopConnection& connection, ServerContext& context);

  // shop.cpp
  void begin(const Scenario& scenario) { products.assign(scenario.products, {.stock = scenario.stock}); }
  bool on_release(RequestId request);
  [[nodiscard]] bool is_entangled() const { return !connections.empty(); }
  [[nodiscard]] bool keeps_for(ThreadId thread, RequestId request, Timeline& time) const;
  void canonicalize(const Canonicalizer& canonicalizer);
  void sort_clients(const ClientOrder& order);
  void tell_changes(const Shop& before, EventSink& events) const;
  void copy_key(NodeId /*id*/, std::string_view key, const Shop& from, Moment /*alive_at*/) {
    copy_named(locks, from.locks, &LockRow::key, key);
    std::ranges::sort(locks, {}, &LockRow::key);
  }
  // Its figures are the stock and the orders, of all products.
  [[nodiscard]] Description describe(NodeId id) const;
  [[nodiscard]] Reply picture() const;

  [[nodiscard]] Isolation level() const { return isolation.value_or(Isolation::read_committed); }
  [[nodiscard]] int orders_for(std::uint8_t product) const;
  [[nodiscard]] int orders_by(const Customer& customer) const;

  static void layout(auto& self, auto& way) {
    way(self.products, self.orders, self.locks, self.unique_orders, self.isolation, self.connections,
        self.lock_table);
  }
  bool operator==(const Shop&) const = default;

 private:
  Served run(const shop::Statement& statement, ShopConnection& own, const Sender& sender,
             CallContext& context);
  // Gives whether the table of locks has changed.
  bool commit(ShopConnection& connection, ServerContext& context);
  ShopConnection* connection_of(ThreadId thread);
  void close(ShopConnection& connection, ServerContext& context);
  void forget_idle_connections();
};

// The request of this deal; see Scenario::deals.
inline Customer customer_of(RequestId request, int deal, const Scenario& scenario) {
  return {{request.client, request.serial},
          static_cast<std::uint8_t>(scenario.user_of(deal)),
          static_cast<std::uint8_t>(scenario.product_of(deal))};
}

}  // namespace locklab
