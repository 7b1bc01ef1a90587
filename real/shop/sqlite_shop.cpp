#include "real/shop/sqlite_shop.hpp"

#include "model/support/overloaded.hpp"

namespace locklab::real {
namespace {

constexpr const char* kSqliteSchema = R"(
  CREATE TABLE products (id INTEGER PRIMARY KEY, stock INTEGER NOT NULL, fence INTEGER, version INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, product INTEGER, user INTEGER, client TEXT, at_ms INTEGER);
  CREATE INDEX orders_by_user ON orders (user);
  CREATE TABLE locks (key TEXT PRIMARY KEY, owner TEXT NOT NULL);
  PRAGMA temp_store = MEMORY;
  CREATE TEMP TABLE new_products (id INTEGER PRIMARY KEY, stock, fence, version, connection);
  CREATE TEMP TABLE new_orders (product, user, client, at_ms, connection);
  CREATE TEMP TABLE new_locks (key TEXT PRIMARY KEY, owner TEXT, connection);
  CREATE TEMP TABLE snapshots (connection INTEGER PRIMARY KEY, stock, fence, version, orders);
)";

using Insertion = shop::LockTable::Insertion;

std::int64_t integer_in(const Sqlite::Value& value) { return std::get<std::int64_t>(value); }

constexpr std::int64_t kNumbersAClient = 1 << 16;
TransactionId owner_id(std::int64_t connection) {
  return {static_cast<ClientId>(connection / kNumbersAClient), static_cast<std::uint16_t>(connection)};
}

}  // namespace

SqliteShop::SqliteShop() : sql_(kSqliteSchema) {}

void SqliteShop::clear(int products, std::int64_t stock) {
  for (const char* sql : {"DELETE FROM products", "DELETE FROM orders", "DELETE FROM locks",
                          "DELETE FROM new_products", "DELETE FROM new_orders", "DELETE FROM new_locks",
                          "DELETE FROM snapshots", "DROP INDEX IF EXISTS one_order_a_user"})
    sql_.run(sql);
  for (int id = 1; id <= products; ++id)
    sql_.run("INSERT INTO products VALUES (?1, ?2, NULL, 0)", {id, stock});
  lock_table_ = {};
  names_.clear();
  waiting_.clear();
  victims_.clear();
}

bool SqliteShop::is_unused() { return sql_.run("SELECT 1 FROM orders LIMIT 1").empty(); }

// ---- Waiting ----

void SqliteShop::start(const Request& request) {
  settle();
  waiting_.push_back(request);
  advance(Request(request));
}

void SqliteShop::settle() {
  while (std::exchange(stirred_, false)) {
    for (const Request& request : waiting_) {
      const Progress progress = advance(Request(request));
      stirred_ = progress != Progress::waits;
      if (progress == Progress::deadlocked) return;
      if (progress == Progress::moved) break;
    }
  }
}

// A deadlock lasts until the schedule has named its victim. With no schedule, it is the last who came.
SqliteShop::Progress SqliteShop::advance(const Request& request) {
  const std::int64_t connection = request.buyer.connection;
  if (std::optional<Reply> reply = run(request)) {
    finish(connection, std::move(*reply));
    return Progress::moved;
  }
  const std::vector<TransactionId> ring = lock_table_.deadlock_of(owner_id(connection));
  const std::optional<WaitLimit> limit = shop::limit_of(request.statement());
  const bool tries_once = limit && limit->fixed == Millis{0};
  if (ring.empty() && !tries_once) return Progress::waits;
  if (shop::is_any<shop::GetLock>(request.statement())) {
    lock_table_.stop_waiting(owner_id(connection));
    finish(connection, tries_once ? Reply::integer(0) : Reply::failure(std::string(shop::kNamesDeadlock)));
    return Progress::moved;
  }
  if (!follows_schedule_) victims_ = {connection};
  if (victims_.empty() || std::ranges::count(ring, owner_id(victims_.front())) == 0)
    return Progress::deadlocked;
  const std::int64_t victim = victims_.front();
  victims_.erase(victims_.begin());
  roll_back(victim);
  finish(victim, Reply::failure(std::string(shop::kDeadlock)));
  return Progress::moved;
}

void SqliteShop::finish(std::int64_t connection, Reply reply) {
  waiting_.remove_if([&](const Request& it) { return it.buyer.connection == connection; });
  answer(connection, std::move(reply));
  if (!is_in_transaction(connection)) commit(connection);
  stirred_ = true;
}

void SqliteShop::stop_waiting(std::int64_t connection) {
  lock_table_.stop_waiting(owner_id(connection));
  finish(connection, Reply::integer(0));
}

void SqliteShop::disconnect(std::int64_t connection) {
  const auto is_its = [&](const auto& held) { return held.first == connection; };
  const bool was_waiting =
      waiting_.remove_if([&](const Request& it) { return it.buyer.connection == connection; }) > 0;
  if (!was_waiting && !is_in_transaction(connection) && std::ranges::none_of(names_, is_its)) return;
  roll_back(connection);
  for (const auto& held : names_) {
    if (is_its(held)) lock_table_.unlock(owner_id(connection), {shop::Table::names, held.second});
  }
  std::erase_if(names_, is_its);
  stirred_ = true;
}

// ---- Statements ----

std::optional<Reply> SqliteShop::run(const Request& request) {
  using Outcome = std::optional<Reply>;
  const Buyer& buyer = request.buyer;
  const Reply ok = Reply::status("OK");
  const auto less_one = [](std::int64_t stock) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(stock) - 1);
  };
  return std::visit(
      Overloaded{
          [&](shop::Begin) -> Outcome { return ok; },
          [&](shop::Commit) -> Outcome { return ok; },
          [&](shop::Rollback) -> Outcome {
            roll_back(buyer.connection);
            return ok;
          },
          [&](shop::IndexOrders) -> Outcome {
            sql_.run("CREATE UNIQUE INDEX IF NOT EXISTS one_order_a_user ON orders (user)");
            return ok;
          },
          [&](shop::AddOrder) { return place_order(request, ok); },
          [&](shop::CountOrders) -> Outcome { return Reply::integer(orders_of(buyer, false)); },
          [&](shop::ReadVersion) -> Outcome {
            return Reply::integer(integer_in(product_row(buyer, false)[2]));
          },
          [&](const shop::ReadStock& it) -> Outcome {
            if (it.fence || it.for_update) return update_product({it.fence}, request);
            return Reply::integer(integer_in(product_row(buyer, false)[0]));
          },
          [&](const shop::Sell& it) {
            return update_product({it.fence, it.version, false, [&](std::int64_t) { return it.left; },
                                   it.version ? Reply::integer(1) : ok},
                                  request);
          },
          [&](const shop::Decrement& it) {
            return update_product({.if_positive = it.if_positive, .left = less_one}, request);
          },
          [&](const shop::InsertLock& it) { return insert_lock(it, buyer.connection); },
          [&](const shop::DeleteLock& it) { return delete_lock(it, buyer.connection); },
          [&](const shop::GetLock& it) -> Outcome {
            if (!lock_table_.lock(owner_id(buyer.connection), {shop::Table::names, std::string(it.name)}))
              return std::nullopt;
            names_.emplace(buyer.connection, it.name);
            return Reply::integer(1);
          },
          [&](const shop::ReleaseLock& it) -> Outcome {
            return release_name(std::string(it.name), buyer.connection);
          },
      },
      request.statement());
}

void SqliteShop::take_snapshot(const Buyer& buyer) {
  if (isolation() != Isolation::repeatable_read || !is_in_transaction(buyer.connection)) return;
  sql_.run(
      "INSERT OR IGNORE INTO snapshots SELECT ?1, stock, fence, version, "
      "(SELECT count(*) FROM orders WHERE user = ?3) FROM products WHERE id = ?2",
      {buyer.connection, buyer.product, buyer.user});
}

// Its stock, fence and version.
std::vector<Sqlite::Value> SqliteShop::product_row(const Buyer& buyer, bool newest) {
  if (!newest) take_snapshot(buyer);
  return sql_.run(
      "SELECT stock, fence, version, 0 FROM new_products WHERE id = ?1 AND connection = ?2 "
      "UNION ALL SELECT stock, fence, version, 1 FROM snapshots WHERE connection = ?2 AND NOT ?3 "
      "UNION ALL SELECT stock, fence, version, 2 FROM products WHERE id = ?1 ORDER BY 4",
      {buyer.product, buyer.connection, newest ? 1 : 0})[0];
}

std::int64_t SqliteShop::orders_of(const Buyer& buyer, bool newest) {
  if (!newest) take_snapshot(buyer);
  return integer_in(sql_.run(
      "SELECT coalesce((SELECT orders FROM snapshots WHERE connection = ?2 AND NOT ?3), "
      "(SELECT count(*) FROM orders WHERE user = ?1)) + count(*) FROM new_orders WHERE connection = ?2",
      {buyer.user, buyer.connection, newest ? 1 : 0})[0][0]);
}

std::optional<Reply> SqliteShop::update_product(const Update& update, const Request& request) {
  const Buyer& buyer = request.buyer;
  const std::vector<Sqlite::Value> row = product_row(buyer, true);
  const std::int64_t stock = integer_in(row[0]);
  const std::int64_t version = integer_in(row[2]);
  const Sqlite::Value fence = update.fence ? Sqlite::Value(*update.fence) : row[1];
  const bool matches =
      fence >= row[1] && update.version.value_or(version) == version && (stock > 0 || !update.if_positive);
  if (!lock_table_.lock_to_change(owner_id(buyer.connection),
                                  {shop::Table::products, std::to_string(buyer.product)}, true, matches,
                                  isolation()))
    return std::nullopt;
  if (!matches)
    return update.fence ? shop::stale_fence(*update.fence, integer_in(row[1])) : Reply::integer(0);

  std::optional<Reply> reply = update.left ? place_order(request, update.sold) : Reply::integer(stock);
  if (update.left ? reply == update.sold : fence != row[1]) {
    sql_.run("REPLACE INTO new_products VALUES (?1, ?2, ?3, ?4, ?5)",
             {buyer.product, update.left ? update.left(stock) : stock, fence, version + (update.left ? 1 : 0),
              buyer.connection});
  }
  return reply;
}

std::optional<Reply> SqliteShop::place_order(const Request& request, Reply reply) {
  const Buyer& buyer = request.buyer;
  if (has_unique_orders()) {
    const Insertion insertion = lock_table_.lock_to_insert(owner_id(buyer.connection),
                                                           {shop::Table::orders, std::to_string(buyer.user)},
                                                           orders_of(buyer, true) > 0);
    if (insertion == Insertion::waits) return std::nullopt;
    if (insertion == Insertion::duplicate) return Reply::failure(std::string(shop::kDuplicateOrder));
  }
  sql_.run(
      "INSERT INTO new_orders VALUES (?1, ?2, ?3, ?4, ?5)",
      {buyer.product, buyer.user, buyer.client, request.at.time_since_epoch().count(), buyer.connection});
  return reply;
}

// NULL if there is no such row.
Sqlite::Value SqliteShop::owner_of(const std::string& key, std::int64_t connection) {
  const Sqlite::Rows rows = sql_.run(
      "SELECT owner, 0 FROM new_locks WHERE key = ?1 AND connection = ?2 "
      "UNION ALL SELECT owner, 1 FROM locks WHERE key = ?1 ORDER BY 2",
      {key, connection});
  return rows.empty() ? Sqlite::Value() : rows[0][0];
}

std::optional<Reply> SqliteShop::insert_lock(const shop::InsertLock& insert, std::int64_t connection) {
  const std::string key(insert.key);
  const Insertion insertion = lock_table_.lock_to_insert(owner_id(connection), {shop::Table::locks, key},
                                                         owner_of(key, connection) != Sqlite::Value());
  if (insertion == Insertion::waits) return std::nullopt;
  if (insertion == Insertion::duplicate) return Reply::integer(0);
  sql_.run("REPLACE INTO new_locks VALUES (?1, ?2, ?3)", {key, std::string(insert.owner), connection});
  return Reply::integer(1);
}

std::optional<Reply> SqliteShop::delete_lock(const shop::DeleteLock& erase, std::int64_t connection) {
  const std::string key(erase.key);
  const Sqlite::Value owner = owner_of(key, connection);
  const bool present = owner != Sqlite::Value();
  const bool matches = present && (!erase.owner || owner == Sqlite::Value(std::string(*erase.owner)));
  if (!lock_table_.lock_to_change(owner_id(connection), {shop::Table::locks, key}, present, matches,
                                  isolation()))
    return std::nullopt;
  if (matches) sql_.run("REPLACE INTO new_locks VALUES (?1, NULL, ?2)", {key, connection});
  return Reply::integer(matches ? 1 : 0);
}

Reply SqliteShop::release_name(const std::string& name, std::int64_t connection) {
  if (!names_.extract({connection, name})) return Reply::integer(0);
  if (!names_.contains({connection, name}))
    lock_table_.unlock(owner_id(connection), {shop::Table::names, name});
  return Reply::integer(1);
}

void SqliteShop::commit(std::int64_t connection) {
  sql_.run("BEGIN");
  for (const char* sql :
       {"REPLACE INTO products SELECT id, stock, fence, version FROM new_products WHERE connection = ?1",
        "INSERT INTO orders SELECT NULL, product, user, client, at_ms FROM new_orders WHERE connection = ?1",
        "DELETE FROM locks WHERE key IN (SELECT key FROM new_locks WHERE connection = ?1)",
        "INSERT INTO locks SELECT key, owner FROM new_locks WHERE connection = ?1 AND owner IS NOT NULL"})
    sql_.run(sql, {connection});
  drop_writes(connection);
  sql_.run("COMMIT");
  lock_table_.commit(owner_id(connection));
}

void SqliteShop::roll_back(std::int64_t connection) {
  drop_writes(connection);
  lock_table_.roll_back(owner_id(connection), isolation());
}

void SqliteShop::drop_writes(std::int64_t connection) {
  for (const char* sql :
       {"DELETE FROM new_products WHERE connection = ?1", "DELETE FROM new_orders WHERE connection = ?1",
        "DELETE FROM new_locks WHERE connection = ?1", "DELETE FROM snapshots WHERE connection = ?1"})
    sql_.run(sql, {connection});
}

// ---- What is committed ----

std::vector<event::ShopChanged> SqliteShop::products() {
  std::vector<event::ShopChanged> all;
  for (const auto& row : sql_.run("SELECT stock, (SELECT count(*) FROM orders WHERE product = products.id), "
                                  "id FROM products ORDER BY id")) {
    all.push_back({static_cast<int>(integer_in(row[0])), static_cast<int>(integer_in(row[1])),
                   static_cast<int>(integer_in(row[2]))});
  }
  return all;
}

std::int64_t SqliteShop::stock_of(std::int64_t product) {
  return integer_in(sql_.run("SELECT stock FROM products WHERE id = ?1", {product})[0][0]);
}

std::map<std::string, std::string> SqliteShop::locks() {
  std::map<std::string, std::string> all;
  for (const auto& row : sql_.run("SELECT key, owner FROM locks"))
    all[std::get<std::string>(row[0])] = std::get<std::string>(row[1]);
  return all;
}

}  // namespace locklab::real
