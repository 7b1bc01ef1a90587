#include "real/shop/sql_shop.hpp"

#include <fmt/core.h>
#include "model/support/overloaded.hpp"

namespace locklab::real {
namespace {

constexpr const char* kSchema = R"(
  CREATE TABLE products (id INTEGER PRIMARY KEY, stock INTEGER NOT NULL, fence INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, product INTEGER, user INTEGER, client TEXT, at_ms INTEGER);
  CREATE INDEX orders_by_user ON orders (user);
  CREATE TABLE locks (key TEXT PRIMARY KEY, owner TEXT NOT NULL);
  PRAGMA temp_store = MEMORY;
  CREATE TEMP TABLE new_products (id INTEGER PRIMARY KEY, stock INTEGER, fence INTEGER, connection INTEGER);
  CREATE TEMP TABLE new_orders (product INTEGER, user INTEGER, client TEXT, at_ms INTEGER, connection INTEGER);
  CREATE TEMP TABLE new_locks (key TEXT PRIMARY KEY, owner TEXT, connection INTEGER);
)";

std::int64_t integer_in(const Sqlite::Value& value) { return std::get<std::int64_t>(value); }

}  // namespace

SqlShop::SqlShop() : sql_(kSchema) {}

void SqlShop::reset(int products, std::int64_t stock) {
  for (const std::int64_t connection : std::set(in_transaction_)) roll_back(connection);
  for (const char* sql : {"DELETE FROM products", "DELETE FROM orders", "DELETE FROM locks"}) sql_.run(sql);
  for (int id = 1; id <= products; ++id)
    sql_.run("INSERT INTO products (id, stock) VALUES (?1, ?2)", {id, stock});
}

std::optional<Reply> SqlShop::run(const shop::Statement& statement, const Buyer& buyer, Instant at) {
  using Answer = std::optional<Reply>;
  const std::int64_t connection = buyer.connection;
  const Reply ok = Reply::status("OK");
  Answer reply = std::visit(
      Overloaded{
          [&](shop::Begin) -> Answer {
            return in_transaction_.insert(connection).second ? ok
                                                             : Reply::error("a transaction is open already");
          },
          [&](shop::Commit) -> Answer {
            in_transaction_.erase(connection);
            return ok;
          },
          [&](shop::Rollback) -> Answer {
            roll_back(connection);
            return ok;
          },
          [&](shop::AddOrder) -> Answer { return place_order(buyer, at, ok); },
          [&](shop::CountOrders) -> Answer {
            return Reply::integer(
                integer_in(sql_.run("SELECT (SELECT count(*) FROM orders WHERE user = ?1) + count(*) "
                                    "FROM new_orders WHERE connection = ?2",
                                    {buyer.user, connection})[0][0]));
          },
          [&](const shop::ReadStock& it) { return use_product({it.fence.has_value(), it.fence}, buyer, at); },
          [&](const shop::Sell& it) {
            return use_product({true, it.fence, [&](std::int64_t) { return it.left; }, ok}, buyer, at);
          },
          [&](const shop::Decrement& it) {
            const auto left = [&](std::int64_t stock) -> std::optional<std::int64_t> {
              if (it.if_positive && stock <= 0) return std::nullopt;
              return static_cast<std::int64_t>(static_cast<std::uint64_t>(stock) - 1);
            };
            return use_product({.left = left, .sold = Reply::integer(1)}, buyer, at);
          },
          [&](const shop::InsertLock& it) { return use_lock_table(true, it.key, it.owner, connection); },
          [&](const shop::DeleteLock& it) { return use_lock_table(false, it.key, it.owner, connection); },
      },
      statement);
  if (!is_in_transaction(connection)) commit(connection);
  return reply;
}

std::optional<Reply> SqlShop::use_product(const ProductUse& use, const Buyer& buyer, Instant at) {
  const std::vector<Sqlite::Value> row = sql_.run(
      "SELECT stock, fence, 0 FROM new_products WHERE id = ?1 AND connection = ?2 "
      "UNION ALL SELECT stock, fence, 1 FROM products WHERE id = ?1 ORDER BY 3",
      {buyer.product, buyer.connection})[0];
  const std::int64_t stock = integer_in(row[0]);
  if (!use.locks_row) return Reply::integer(stock);
  if (!sql_.run("SELECT 1 FROM new_products WHERE id = ?1 AND connection != ?2",
                {buyer.product, buyer.connection})
           .empty())
    return std::nullopt;

  const Sqlite::Value fence = use.fence ? Sqlite::Value(*use.fence) : row[1];
  if (fence < row[1])
    return Reply::failure(
        fmt::format("fence {} is stale: the shop has seen {}", integer_in(fence), integer_in(row[1])));
  const std::optional<std::int64_t> left = use.left ? use.left(stock) : stock;
  if (!left) return Reply::integer(0);
  sql_.run("REPLACE INTO new_products VALUES (?1, ?2, ?3, ?4)",
           {buyer.product, *left, fence, buyer.connection});
  return use.left ? place_order(buyer, at, use.sold) : Reply::integer(stock);
}

Reply SqlShop::place_order(const Buyer& buyer, Instant at, Reply reply) {
  sql_.run("INSERT INTO new_orders VALUES (?1, ?2, ?3, ?4, ?5)",
           {buyer.product, buyer.user, buyer.client, at.time_since_epoch().count(), buyer.connection});
  return reply;
}

std::optional<Reply> SqlShop::use_lock_table(bool inserts, std::string_view key,
                                             std::optional<std::string_view> named, std::int64_t connection) {
  const std::string name(key);
  if (!sql_.run("SELECT 1 FROM new_locks WHERE key = ?1 AND connection != ?2", {name, connection}).empty())
    return std::nullopt;
  const Sqlite::Rows rows = sql_.run(
      "SELECT owner, 0 FROM new_locks WHERE key = ?1 UNION ALL SELECT owner, 1 FROM locks WHERE key = ?1 "
      "ORDER BY 2",
      {name});
  const Sqlite::Value owner = rows.empty() ? Sqlite::Value() : rows[0][0];
  const Sqlite::Value wanted = named ? Sqlite::Value(std::string(*named)) : owner;
  if (inserts != (owner == Sqlite::Value()) || (!inserts && owner != wanted)) return Reply::integer(0);
  sql_.run("REPLACE INTO new_locks VALUES (?1, ?2, ?3)",
           {name, inserts ? wanted : Sqlite::Value(), connection});
  return Reply::integer(1);
}

void SqlShop::commit(std::int64_t connection) {
  sql_.run("BEGIN");
  for (const char* sql :
       {"REPLACE INTO products SELECT id, stock, fence FROM new_products WHERE connection = ?1",
        "INSERT INTO orders SELECT NULL, product, user, client, at_ms FROM new_orders WHERE connection = ?1",
        "DELETE FROM locks WHERE key IN (SELECT key FROM new_locks WHERE connection = ?1)",
        "INSERT INTO locks SELECT key, owner FROM new_locks WHERE connection = ?1 AND owner IS NOT NULL"})
    sql_.run(sql, {connection});
  roll_back(connection);
  sql_.run("COMMIT");
}

void SqlShop::roll_back(std::int64_t connection) {
  in_transaction_.erase(connection);
  for (const char* sql :
       {"DELETE FROM new_products WHERE connection = ?1", "DELETE FROM new_orders WHERE connection = ?1",
        "DELETE FROM new_locks WHERE connection = ?1"})
    sql_.run(sql, {connection});
}

std::vector<event::ShopChanged> SqlShop::products() {
  std::vector<event::ShopChanged> all;
  for (const auto& row : sql_.run("SELECT stock, (SELECT count(*) FROM orders WHERE product = products.id), "
                                  "id FROM products ORDER BY id")) {
    all.push_back({static_cast<int>(integer_in(row[0])), static_cast<int>(integer_in(row[1])),
                   static_cast<int>(integer_in(row[2]))});
  }
  return all;
}

std::map<std::string, std::string> SqlShop::locks() {
  std::map<std::string, std::string> all;
  for (const auto& row : sql_.run("SELECT key, owner FROM locks"))
    all[std::get<std::string>(row[0])] = std::get<std::string>(row[1]);
  return all;
}

}  // namespace locklab::real
