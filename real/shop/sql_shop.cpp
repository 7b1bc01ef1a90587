#include "real/shop/sql_shop.hpp"

#include <fmt/core.h>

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

std::int64_t number_in(const Sqlite::Value& value) { return std::get<std::int64_t>(value); }

}  // namespace

SqlShop::SqlShop() : sql_(kSchema) {}

void SqlShop::reset(int products, std::int64_t stock) {
  for (const std::int64_t connection : std::set(in_transaction_)) roll_back(connection);
  for (const char* sql : {"DELETE FROM products", "DELETE FROM orders", "DELETE FROM locks"}) sql_.run(sql);
  for (int id = 1; id <= products; ++id)
    sql_.run("INSERT INTO products (id, stock) VALUES (?1, ?2)", {id, stock});
}

std::optional<Reply> SqlShop::run(const Words& words, const Buyer& buyer, Instant at) {
  const std::string& call = words.front();
  std::optional<Reply> reply = Reply::status("OK");
  if (call == "begin") {
    if (!in_transaction_.insert(buyer.connection).second)
      reply = Reply::error("a transaction is open already");
  } else if (call == "commit") {
    in_transaction_.erase(buyer.connection);
  } else if (call == "rollback") {
    roll_back(buyer.connection);
  } else if (call == "add_order") {
    place_order(buyer, at, {});
  } else if (call == "orders") {
    reply =
        Reply::integer(number_in(sql_.run("SELECT (SELECT count(*) FROM orders WHERE user = ?1) + count(*) "
                                          "FROM new_orders WHERE connection = ?2",
                                          {buyer.user, buyer.connection})[0][0]));
  } else {
    reply = call.ends_with("_lock") ? use_lock_table(words, buyer.connection) : use_product(words, buyer, at);
  }
  if (!in_transaction_.contains(buyer.connection)) commit(buyer.connection);
  return reply;
}

std::optional<Reply> SqlShop::use_product(const Words& words, const Buyer& buyer, Instant at) {
  const std::string& call = words.front();
  const std::size_t fence_at = call == "sell" ? 2 : 1;
  const std::vector<Sqlite::Value> row = sql_.run(
      "SELECT stock, fence, 0 FROM new_products WHERE id = ?1 AND connection = ?2 "
      "UNION ALL SELECT stock, fence, 1 FROM products WHERE id = ?1 ORDER BY 3",
      {buyer.product, buyer.connection})[0];
  const std::int64_t stock = number_in(row[0]);
  if (call == "stock" && words.size() == 1) return Reply::integer(stock);
  if (!sql_.run("SELECT 1 FROM new_products WHERE id = ?1 AND connection != ?2",
                {buyer.product, buyer.connection})
           .empty())
    return std::nullopt;

  const Sqlite::Value fence = words.size() > fence_at ? Sqlite::Value(std::stoll(words[fence_at])) : row[1];
  if (fence < row[1])
    return Reply::failure(
        fmt::format("fence {} is stale: the shop has seen {}", number_in(fence), number_in(row[1])));
  if (call == "decrement_if_positive" && stock <= 0) return Reply::integer(0);
  auto left = static_cast<std::int64_t>(static_cast<std::uint64_t>(stock) - (call == "stock" ? 0 : 1));
  if (call == "sell") left = std::stoll(words[1]);
  sql_.run("REPLACE INTO new_products VALUES (?1, ?2, ?3, ?4)",
           {buyer.product, left, fence, buyer.connection});
  if (call == "stock") return Reply::integer(stock);
  return place_order(buyer, at, call == "sell" ? Reply::status("OK") : Reply::integer(1));
}

Reply SqlShop::place_order(const Buyer& buyer, Instant at, Reply reply) {
  sql_.run("INSERT INTO new_orders VALUES (?1, ?2, ?3, ?4, ?5)",
           {buyer.product, buyer.user, buyer.client, at.time_since_epoch().count(), buyer.connection});
  return reply;
}

std::optional<Reply> SqlShop::use_lock_table(const Words& words, std::int64_t connection) {
  const std::string& key = words[1];
  if (!sql_.run("SELECT 1 FROM new_locks WHERE key = ?1 AND connection != ?2", {key, connection}).empty())
    return std::nullopt;
  const Sqlite::Rows rows = sql_.run(
      "SELECT owner, 0 FROM new_locks WHERE key = ?1 UNION ALL SELECT owner, 1 FROM locks WHERE key = ?1 "
      "ORDER BY 2",
      {key});
  const Sqlite::Value owner = rows.empty() ? Sqlite::Value() : rows[0][0];
  const Sqlite::Value named = words.size() > 2 ? words[2] : owner;
  const bool inserts = words[0] == "insert_lock";
  if (inserts != (owner == Sqlite::Value()) || (!inserts && owner != named)) return Reply::integer(0);
  sql_.run("REPLACE INTO new_locks VALUES (?1, ?2, ?3)",
           {key, inserts ? named : Sqlite::Value(), connection});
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
    all.push_back({static_cast<int>(number_in(row[0])), static_cast<int>(number_in(row[1])),
                   static_cast<int>(number_in(row[2]))});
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
