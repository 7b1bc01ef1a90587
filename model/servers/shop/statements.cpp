// What each statement does in the shop.
#include "model/servers/shop/calls.hpp"
#include "model/servers/shop/shop.hpp"

namespace locklab {
namespace {

using Insertion = shop::LockTable::Insertion;

// Runs a statement on the connection `own`. It gives no reply if it has to wait for a lock, and has then
// written nothing.
class Executor {
 public:
  Executor(Shop& shop, ShopConnection& own, const Sender& sender, ServerContext& context)
      : shop_(shop), own_(own), written_(own.transaction), sender_(sender), context_(context) {}

  std::optional<Reply> operator()(const shop::ReadStock& read) {
    if (!read.fence && !read.for_update) return read_stock(plainly_read_row());
    if (!lock_row(passes(read.fence))) return std::nullopt;
    if (!passes(read.fence)) return refusal(*read.fence);
    // An UPDATE that changes nothing leaves the snapshot as it was.
    if (read.fence && row().fence != read.fence) own_row().fence = read.fence;
    return read_stock(row());
  }

  std::optional<Reply> operator()(shop::ReadVersion /*read*/) {
    const std::int64_t version = plainly_read_row().version;
    if (version != row().version) context_.tell<event::SnapshotRead>(sender_.thread, row().version);
    return Reply::integer(version);
  }

  std::optional<Reply> operator()(const shop::Sell& sell) {
    const bool matches = passes(sell.fence) && sell.version.value_or(row().version) == row().version;
    if (!lock_row(matches)) return std::nullopt;
    if (!matches) return sell.version ? Reply::integer(0) : refusal(*sell.fence);
    return sell_one(sell.left, false, sell.fence, sell.version ? Reply::integer(1) : Reply::status("OK"));
  }

  std::optional<Reply> operator()(const shop::Decrement& decrement) {
    const bool matches = !decrement.if_positive || row().stock > 0;
    if (!lock_row(matches)) return std::nullopt;
    if (!matches) return Reply::integer(0);
    // Unsigned, so that a design which set the lowest possible stock wraps round as it would in Lua.
    const auto left = static_cast<std::int64_t>(static_cast<std::uint64_t>(row().stock) - 1);
    return sell_one(left, true, std::nullopt, Reply::integer(1));
  }

  std::optional<Reply> operator()(shop::AddOrder /*add*/) { return add_order(Reply::status("OK")); }

  std::optional<Reply> operator()(shop::CountOrders /*count*/) {
    const int newest = shop_.orders_by(own_.customer);
    const int seen = take_snapshot() ? written_.snapshot->orders : newest;
    if (seen != newest) context_.tell<event::SnapshotRead>(sender_.thread, newest + written_.orders);
    return Reply::integer(seen + written_.orders);
  }

  std::optional<Reply> operator()(shop::IndexOrders /*index*/) {
    if (sender_.thread.client != kSetupClient || !shop_.orders.empty() || !shop_.connections.empty())
      return Reply::error(std::string(shop::kIndexTooLate));
    shop_.unique_orders = true;
    return Reply::status("OK");
  }

  std::optional<Reply> operator()(const shop::InsertLock& insert) {
    const Insertion insertion = shop_.lock_table.lock_to_insert(
        own_.id, {shop::Table::locks, std::string(insert.key)}, visible_lock(insert.key) != nullptr);
    if (insertion == Insertion::waits) return std::nullopt;
    return insertion == Insertion::done ? write_lock(insert.key, std::string(insert.owner))
                                        : Reply::integer(0);
  }

  std::optional<Reply> operator()(const shop::DeleteLock& erase) {
    const LockRow* lock = visible_lock(erase.key);
    const bool matches = lock != nullptr && (!erase.owner || lock->owner == erase.owner);
    if (!shop_.lock_table.lock_to_change(own_.id, {shop::Table::locks, std::string(erase.key)},
                                         lock != nullptr, matches, shop_.level()))
      return std::nullopt;
    if (!matches) return Reply::integer(0);
    context_.observations.emplace_back(observed::Deleted{sender_.request, sender_.releasing, lock->writer});
    return write_lock(erase.key, std::nullopt);
  }

  std::optional<Reply> operator()(const shop::GetLock& get) {
    if (!shop_.lock_table.lock(own_.id, {shop::Table::names, std::string(get.name)})) return std::nullopt;
    own_.names.emplace_back(get.name);
    return Reply::integer(1);
  }

  std::optional<Reply> operator()(const shop::ReleaseLock& release) {
    const auto held = std::ranges::find(own_.names, release.name);
    if (held == own_.names.end()) return Reply::integer(0);
    own_.names.erase(held);
    if (std::ranges::count(own_.names, release.name) == 0)
      shop_.lock_table.unlock(own_.id, {shop::Table::names, std::string(release.name)});
    return Reply::integer(1);
  }

  std::optional<Reply> operator()(shop::Begin /*begin*/) {
    if (is_inside()) return Reply::error("a transaction is open already: commit it or roll it back first");
    if (!shop_.isolation) choose_isolation();
    own_.standing = ShopConnection::Standing::in_transaction;
    return Reply::status("OK");
  }
  // Shop::serve() commits whatever is in no transaction.
  std::optional<Reply> operator()(shop::Commit /*commit*/) {
    own_.standing = ShopConnection::Standing::idle;
    return Reply::status("OK");
  }
  std::optional<Reply> operator()(shop::Rollback /*rollback*/) {
    shop_.roll_back(own_, context_);
    return Reply::status("OK");
  }

 private:
  [[nodiscard]] bool is_inside() const { return own_.standing == ShopConnection::Standing::in_transaction; }

  // Only a transaction can tell the levels apart, so a design that has none is searched once.
  void choose_isolation() {
    const Isolations open = context_.scenario.isolations;
    const bool repeatable = open.has(Isolation::repeatable_read) &&
                            (!open.has(Isolation::read_committed) || context_.time.draw(0, 1) == 1);
    shop_.isolation = repeatable ? Isolation::repeatable_read : Isolation::read_committed;
    context_.tell<event::IsolationSet>(*shop_.isolation);
  }

  // The newest, which is what writes and locking reads see.
  [[nodiscard]] const ProductRow& row() const {
    return written_.row ? *written_.row : shop_.products[own_.customer.product];
  }
  ProductRow& own_row() { return written_.row ? *written_.row : written_.row.emplace(row()); }

  // Gives whether plain reads see one.
  bool take_snapshot() {
    if (!written_.snapshot && is_inside() && shop_.level() == Isolation::repeatable_read)
      written_.snapshot = {shop_.products[own_.customer.product], shop_.orders_by(own_.customer)};
    return written_.snapshot.has_value();
  }
  const ProductRow& plainly_read_row() {
    return take_snapshot() && !written_.row ? written_.snapshot->row : row();
  }

  Reply read_stock(const ProductRow& seen) {
    const bool stale = seen.stock != row().stock;
    if (stale) context_.tell<event::SnapshotRead>(sender_.thread, row().stock);
    context_.observations.emplace_back(observed::ReadStock{own_.customer, own_.id, stale});
    return Reply::integer(seen.stock);
  }

  bool lock_row(bool matches) {
    // Most statements are alone in the shop, and over before anyone could meet their lock.
    return shop_.connections.empty() ||
           shop_.lock_table.lock_to_change(own_.id,
                                           {shop::Table::products, std::to_string(own_.customer.product)},
                                           true, matches, shop_.level());
  }

  [[nodiscard]] bool passes(std::optional<std::int64_t> fence) const {
    return !fence || fence >= row().fence;
  }
  [[nodiscard]] Reply refusal(std::int64_t fence) const {
    return shop::stale_fence(fence, row().fence.value_or(fence));
  }

  std::optional<Reply> add_order(Reply added) {
    if (shop_.unique_orders) {
      const Customer& by = own_.customer;
      const shop::Row entry{shop::Table::orders, std::to_string(by.user),
                            by.user == 0 ? by.request : kNobody};
      const Insertion insertion =
          shop_.lock_table.lock_to_insert(own_.id, entry, shop_.orders_by(by) + written_.orders > 0);
      if (insertion == Insertion::waits) return std::nullopt;
      if (insertion == Insertion::duplicate) return Reply::failure(std::string(shop::kDuplicateOrder));
    }
    ++written_.orders;
    return added;
  }

  std::optional<Reply> sell_one(std::int64_t left, bool relative, std::optional<std::int64_t> fence,
                                const Reply& sold) {
    if (std::optional<Reply> ordered = add_order(sold); ordered != sold) return ordered;
    ProductRow& changed = own_row();
    changed = {left, fence ? fence : changed.fence, changed.version + 1};
    context_.observations.emplace_back(observed::WroteStock{own_.customer, own_.id, relative});
    return sold;
  }

  static const LockRow* lock_in(const std::vector<LockRow>& rows, std::string_view key) {
    const auto found = std::ranges::find(rows, key, &LockRow::key);
    return found == rows.end() ? nullptr : &*found;
  }

  [[nodiscard]] const LockRow* visible_lock(std::string_view key) const {
    const LockRow* pending = lock_in(written_.locks, key);
    if (pending == nullptr) return lock_in(shop_.locks, key);
    return pending->owner ? pending : nullptr;
  }

  Reply write_lock(std::string_view key, std::optional<std::string> owner) {
    std::erase_if(written_.locks, [&](const LockRow& lock) { return lock.key == key; });
    written_.locks.push_back({std::string(key), std::move(owner), own_.customer.request});
    return Reply::integer(1);
  }

  Shop& shop_;
  ShopConnection& own_;
  Transaction& written_;
  const Sender& sender_;
  ServerContext& context_;
};

// The reply, if what has become of the connection since its last call decides it.
std::optional<Reply> bad_news(ShopConnection& own, const shop::Statement& statement) {
  using enum ShopConnection::Standing;
  if (own.standing == idle || own.standing == in_transaction) return std::nullopt;
  const auto was = own.standing;
  if (was != lost_in_transaction || shop::is_boundary(statement)) own.standing = idle;
  if (was == victim) return Reply::failure(std::string(shop::kDeadlock));
  if (shop::is_any<shop::Rollback>(statement) ||
      (was == lost_in_transaction && shop::is_any<shop::Begin>(statement)))
    return std::nullopt;
  return Reply::failure(std::string(shop::kDisconnected));
}

}  // namespace

std::optional<Millis> Shop::blocking_limit(const Call& call) {
  const std::optional<WaitLimit> limit = shop::limit_of(shop::statement_of(call.words));
  return limit ? std::optional(limit->fixed) : std::nullopt;
}

Served Shop::serve(const Call& call, const Sender& sender, CallContext& context) {
  const shop::Statement statement = shop::statement_of(call.words);
  ShopConnection fresh{.thread = sender.connection,
                       .id = {sender.thread.client, sender.thread.slot},
                       .customer = customer_of(sender.request, sender.deal, context.scenario)};
  if (sender.silent) fresh.droppable = context.time.now() + context.scenario.timeout;
  ShopConnection* known = connection_of(sender.connection);
  ShopConnection& own = known != nullptr ? *known : fresh;

  Served served{bad_news(own, statement)};
  if (!served.reply) served = run(statement, own, sender, context);
  own.blocked = !served.reply;
  if (served.reply && own.standing == ShopConnection::Standing::idle) served.wrote = commit(own, context);
  served.wrote =
      served.wrote || (shop::is_any<shop::GetLock>(statement) && served.reply == Reply::integer(1));
  if (known == nullptr && (own.blocked || own.has_something_to_lose()))
    connections.push_back(std::move(fresh));
  forget_idle_connections();
  return served;
}

// InnoDB rolls back the lightest transaction of a deadlock, which depends on all else that each has done. Of
// those who wait for names the last is refused, and keeps its transaction.
Served Shop::run(const shop::Statement& statement, ShopConnection& own, const Sender& sender,
                 CallContext& context) {
  if (auto reply = std::visit(Executor(*this, own, sender, context), statement)) return {std::move(reply)};
  Served waiting = context.block(sender, shop::limit_of(statement), Reply::integer(0));
  const std::vector<TransactionId> ring = lock_table.deadlock_of(own.id);
  if (!waiting.reply && ring.empty()) return waiting;
  if (shop::is_any<shop::GetLock>(statement)) {
    lock_table.stop_waiting(own.id);
    return {waiting.reply.value_or(Reply::failure(std::string(shop::kNamesDeadlock)))};
  }
  const TransactionId chosen = ring[context.time.draw(0, std::ssize(ring) - 1)];
  ShopConnection& victim =
      chosen == own.id ? own : *std::ranges::find(connections, chosen, &ShopConnection::id);
  context.tell<event::Deadlocked>(victim.thread);
  roll_back(victim, context);
  if (chosen == own.id) return {Reply::failure(std::string(shop::kDeadlock))};
  victim.standing = ShopConnection::Standing::victim;
  waiting.freed_others = true;
  return waiting;
}

bool Shop::commit(ShopConnection& connection, ServerContext& context) {
  Transaction done = std::exchange(connection.transaction, {});
  lock_table.commit(connection.id);
  if (done.row) {
    products[connection.customer.product] = *done.row;
    context.observations.emplace_back(observed::Committed{connection.id});
  }
  orders.insert(orders.end(), done.orders, connection.customer);
  context.observations.insert(context.observations.end(), done.orders,
                              observed::Ordered{connection.customer});
  if (done.locks.empty()) return false;
  const std::vector<LockRow> before = locks;
  for (LockRow& lock : done.locks) {
    std::erase_if(locks, [&](const LockRow& old) { return old.key == lock.key; });
    if (lock.owner) locks.push_back(std::move(lock));
  }
  return locks != before;
}

}  // namespace locklab
