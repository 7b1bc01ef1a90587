#include "real/shop/mariadb_shop.hpp"

#include <fmt/format.h>

#include <thread>

#include "model/support/overloaded.hpp"

namespace locklab::real {
namespace {

// A sale raises the version. The trigger adds its order within the same statement, so that both or neither
// are done.
constexpr std::array kMariaDbSchema{
    "CREATE DATABASE shop",
    "USE shop",
    "CREATE TABLE products (id INT PRIMARY KEY, stock BIGINT NOT NULL, fence BIGINT, version BIGINT NOT "
    "NULL)",
    "CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY, product INT, user BIGINT, client TEXT, KEY "
    "(user))",
    "CREATE TABLE locks (name VARBINARY(3000) PRIMARY KEY, owner LONGBLOB NOT NULL)",
    "CREATE TABLE ballast (id BIGINT)",
    "CREATE TRIGGER sale AFTER UPDATE ON products FOR EACH ROW IF NEW.version <> OLD.version THEN "
    "INSERT INTO orders VALUES (NULL, NEW.id, @user, @client); END IF"};

constexpr unsigned kDuplicateEntry = 1062;
constexpr unsigned kLockDeadlock = 1213;
constexpr unsigned kQueryInterrupted = 1317;

std::string literal(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return "x'" + hex + "'";
}

// The server's names are short, and are text.
std::string lock_name(std::string_view name) { return "SHA1(" + literal(name) + ")"; }

std::string fenced_update(std::string_view changes, std::int64_t product, std::int64_t fence) {
  return fmt::format(
      "UPDATE products SET {0}, fence = {2} WHERE id = {1} AND (@seen := IFNULL(fence, {2})) <= {2}", changes,
      product, fence);
}

std::string read_sql(const shop::ReadStock& read, std::int64_t product) {
  if (read.fence) return fenced_update("stock = (@stock := stock)", product, *read.fence);
  return fmt::format("SELECT stock FROM products WHERE id = {}{}", product,
                     read.for_update ? " FOR UPDATE" : "");
}

std::string sell_sql(const shop::Sell& sell, std::int64_t product) {
  const std::string changes = fmt::format("stock = {}, version = version + 1", sell.left);
  if (sell.fence) return fenced_update(changes, product, *sell.fence);
  return fmt::format("UPDATE products SET {} WHERE id = {}{}", changes, product,
                     sell.version ? fmt::format(" AND version = {}", *sell.version) : "");
}

// The server's clock is not the run's, so a GET_LOCK that may wait does so until stop_waiting().
std::string sql_of(const shop::Statement& statement, std::int64_t product) {
  using Sql = std::string;
  return std::visit(
      Overloaded{
          [](shop::Begin) -> Sql { return "START TRANSACTION"; },
          [](shop::Commit) -> Sql { return "COMMIT"; },
          [](shop::Rollback) -> Sql { return "ROLLBACK"; },
          [](shop::IndexOrders) -> Sql {
            return "CREATE UNIQUE INDEX IF NOT EXISTS one_order_a_user ON orders (user)";
          },
          [](shop::CountOrders) -> Sql { return "SELECT count(*) FROM orders WHERE user = @user"; },
          [&](shop::AddOrder) {
            return fmt::format("INSERT INTO orders VALUES (NULL, {}, @user, @client)", product);
          },
          [&](shop::ReadVersion) {
            return fmt::format("SELECT version FROM products WHERE id = {}", product);
          },
          [&](const shop::ReadStock& it) { return read_sql(it, product); },
          [&](const shop::Sell& it) { return sell_sql(it, product); },
          [&](const shop::Decrement& it) {
            return fmt::format("UPDATE products SET stock = stock - 1, version = version + 1 WHERE id = {}{}",
                               product, it.if_positive ? " AND stock > 0" : "");
          },
          [](const shop::InsertLock& it) {
            return fmt::format("INSERT INTO locks VALUES ({}, {})", literal(it.key), literal(it.owner));
          },
          [](const shop::DeleteLock& it) {
            return fmt::format("DELETE FROM locks WHERE name = {}{}", literal(it.key),
                               it.owner ? " AND owner = " + literal(*it.owner) : "");
          },
          [](const shop::GetLock& it) {
            return fmt::format("SELECT GET_LOCK({}, {})", lock_name(it.name),
                               it.limit && it.limit->fixed == Millis{0} ? 0 : 1'000'000);
          },
          [](const shop::ReleaseLock& it) {
            return fmt::format("SELECT RELEASE_LOCK({})", lock_name(it.name));
          },
      },
      statement);
}

std::optional<std::int64_t> fence_in(const shop::Statement& statement) {
  if (const auto* read = std::get_if<shop::ReadStock>(&statement)) return read->fence;
  const auto* sell = std::get_if<shop::Sell>(&statement);
  return sell != nullptr ? sell->fence : std::nullopt;
}

}  // namespace

MariaDbShop::MariaDbShop(Millis timeout) : server_(timeout), own_(server_) {
  for (const char* sql : kMariaDbSchema) own_.run(sql);
  const std::string version = own_.run("SELECT VERSION()").at(0).at(0);
  name_ = "MariaDB " + version.substr(0, version.find('-'));
}

// Rows that were only deleted would stay in the indexes for a while, and be locked.
void MariaDbShop::clear(int products, std::int64_t stock) {
  while (!sessions_.empty()) disconnect(sessions_.begin()->first);
  old_reader_.reset();
  if (has_unique_orders()) own_.run("DROP INDEX IF EXISTS one_order_a_user ON orders");
  if (std::exchange(has_lock_rows_, false)) own_.run("TRUNCATE locks");
  own_.run(has_unique_orders() ? "TRUNCATE orders" : "DELETE FROM orders");
  own_.run("DELETE FROM products");
  for (int id = 1; id <= products; ++id)
    own_.run(fmt::format("INSERT INTO products VALUES ({}, {}, NULL, 0)", id, stock));
  if (std::exchange(weight_, 0) > 0) own_.run("DELETE FROM ballast");
}

bool MariaDbShop::is_unused() { return number_from("SELECT count(*) FROM orders") == 0; }

void MariaDbShop::put_off_purge() {
  old_reader_.emplace(server_).run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
}

// ---- Statements ----

void MariaDbShop::start(const Request& request) {
  const Buyer& buyer = request.buyer;
  if (!sessions_.contains(buyer.connection))
    sessions_.emplace(buyer.connection, Session{MariaDbConnection(server_, "shop")});
  Session& session = sessions_.at(buyer.connection);
  if (std::exchange(session.level, isolation()) != isolation()) {
    session.link.run(isolation() == Isolation::repeatable_read
                         ? "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                         : "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
  }
  const std::string variables = fmt::format("SET @user = {}, @client = '{}'", buyer.user, buyer.client);
  if (std::exchange(session.buyer, variables) != variables) session.link.run(variables);
  has_lock_rows_ = has_lock_rows_ || shop::is_any<shop::InsertLock>(request.statement());
  session.link.send(sql_of(request.statement(), buyer.product));
  running_.push_back(request);
  // Most answers come sooner than the server could be asked whether it waits.
  static_cast<void>(session.link.has_outcome(Millis{1}));
}

void MariaDbShop::take_outcomes() {
  running_.remove_if([this](const Request& request) {
    if (!link_of(request).has_outcome()) return false;
    answer(request.buyer.connection, reply_to(request, link_of(request).receive()));
    return true;
  });
}

Reply MariaDbShop::reply_to(const Request& request, const MariaDbConnection::Outcome& outcome) {
  const shop::Statement statement = request.statement();
  const bool of_name = shop::is_any<shop::GetLock>(statement);
  if (outcome.error == kLockDeadlock)
    return Reply::failure(std::string(of_name ? shop::kNamesDeadlock : shop::kDeadlock));
  if (outcome.error == kDuplicateEntry)
    return shop::is_any<shop::InsertLock>(statement) ? Reply::integer(0)
                                                     : Reply::failure(std::string(shop::kDuplicateOrder));
  if (outcome.error == kQueryInterrupted && of_name) return Reply::integer(0);
  if (outcome.error != 0) server_.fail(outcome.message);
  if (!outcome.rows.empty()) return Reply::integer(number_in(outcome.rows[0][0]));

  const auto variable = [&](const char* sql) { return number_in(link_of(request).run(sql).at(0).at(0)); };
  if (const auto fence = fence_in(statement); fence && outcome.matched == 0)
    return shop::stale_fence(*fence, variable("SELECT @seen"));
  if (shop::is_any<shop::ReadStock>(statement)) return Reply::integer(variable("SELECT @stock"));
  const auto* sell = std::get_if<shop::Sell>(&statement);
  const bool counts = shop::is_any<shop::Decrement, shop::InsertLock, shop::DeleteLock>(statement) ||
                      (sell != nullptr && sell->version);
  return counts ? Reply::integer(outcome.matched) : Reply::status("OK");
}

// ---- Waiting ----

void MariaDbShop::settle() {
  await("settle", [this] {
    take_outcomes();
    return all_wait_for_locks();
  });
}

// InnoDB shows a wait until the lock is granted, and counts it once it has found no deadlock.
bool MariaDbShop::all_wait_for_locks() {
  const std::size_t for_rows = running_.size() - waiting_for_names();
  if (for_rows == 0) return true;
  return shown_waiting_for_rows() == for_rows &&
         std::cmp_equal(
             number_in(own_.run("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'").at(0).at(1)),
             for_rows) &&
         shown_waiting_for_rows() == for_rows;
}

// Such a wait is shown until the waiter wakes, but the name has its new owner at once.
std::size_t MariaDbShop::waiting_for_names() {
  std::map<std::string, std::vector<std::int64_t>> askers;
  for (const Request& request : running_) {
    const shop::Statement statement = request.statement();
    if (const auto* get = std::get_if<shop::GetLock>(&statement))
      askers[lock_name(get->name)].push_back(link_of(request).id());
  }
  if (askers.empty()) return 0;
  std::map<std::int64_t, std::string> states = connection_states();
  std::size_t waits = 0;
  for (const auto& [name, ids] : askers) {
    const std::int64_t owner = number_from("SELECT IS_USED_LOCK(" + name + ")");
    waits += std::ranges::count_if(
        ids, [&](std::int64_t id) { return states[id] == "User lock" && owner != 0 && owner != id; });
  }
  return waits;
}

std::map<std::int64_t, std::string> MariaDbShop::connection_states() {
  constexpr std::size_t kState = 6;
  std::map<std::int64_t, std::string> states;
  for (const auto& row : own_.run("SHOW PROCESSLIST")) states[number_in(row[0])] = row.at(kState);
  return states;
}

// The tables of information_schema would say so too, but only ten times a second.
std::size_t MariaDbShop::shown_waiting_for_rows() {
  constexpr std::string_view kWait = "\nLOCK WAIT ";
  const std::string status = own_.run("SHOW ENGINE INNODB STATUS").at(0).at(2);
  std::size_t waits = 0;
  for (auto at = status.find(kWait, status.find("\nTRANSACTIONS\n")); at != std::string::npos;
       at = status.find(kWait, at + 1))
    ++waits;
  return waits;
}

void MariaDbShop::stop_waiting(std::int64_t connection) {
  MariaDbConnection& link = sessions_.at(connection).link;
  own_.run(fmt::format("KILL QUERY {}", link.id()));
  await("end a wait", [&] { return link.has_outcome(Millis{1}); });
}

// A server that waits for a lock does not read its socket.
void MariaDbShop::disconnect(std::int64_t connection) {
  if (!sessions_.contains(connection)) return;
  const std::int64_t id = sessions_.at(connection).link.id();
  if (running_.remove_if([&](const Request& it) { return it.buyer.connection == connection; }) > 0)
    own_.run(fmt::format("KILL CONNECTION {}", id));
  sessions_.erase(connection);
  await("close a connection", [&] { return !connection_states().contains(id); });
}

// InnoDB weighs a transaction by its locks and the rows that it has written.
void MariaDbShop::add_weight(std::int64_t connection) {
  constexpr int kRows = 32;
  if (!is_in_transaction(connection)) return;
  weight_ += kRows;
  sessions_.at(connection).link.run(fmt::format("INSERT INTO ballast SELECT seq FROM seq_1_to_{}", weight_));
}

void MariaDbShop::await(std::string_view goal, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + server_.timeout();
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) server_.fail(fmt::format("it did not {}", goal));
    std::this_thread::sleep_for(std::chrono::microseconds{100});
  }
}

// ---- What is committed ----

std::int64_t MariaDbShop::number_from(std::string_view sql) { return number_in(own_.run(sql).at(0).at(0)); }

std::vector<event::ShopChanged> MariaDbShop::products() {
  std::vector<event::ShopChanged> all;
  for (const auto& row : own_.run("SELECT stock, (SELECT count(*) FROM orders WHERE product = products.id), "
                                  "id FROM products ORDER BY id"))
    all.push_back({static_cast<int>(number_in(row[0])), static_cast<int>(number_in(row[1])),
                   static_cast<int>(number_in(row[2]))});
  return all;
}

std::int64_t MariaDbShop::stock_of(std::int64_t product) {
  return number_from(fmt::format("SELECT stock FROM products WHERE id = {}", product));
}

std::map<std::string, std::string> MariaDbShop::locks() {
  std::map<std::string, std::string> all;
  for (const auto& row : own_.run("SELECT name, owner FROM locks")) all[row[0]] = row[1];
  return all;
}

}  // namespace locklab::real
