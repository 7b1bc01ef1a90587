#include "real/shop/database.hpp"

#include "real/shop/mariadb_shop.hpp"
#include "real/shop/sqlite_shop.hpp"

namespace locklab::real {

void Database::reset(int products, std::int64_t stock) {
  clear(products, stock);
  isolation_ = Isolation::read_committed;
  unique_orders_ = false;
  in_transaction_.clear();
  unanswered_.clear();
  lost_.clear();
  answers_.clear();
}

void Database::send(const Request& request) {
  const std::int64_t connection = request.buyer.connection;
  if (std::optional<Reply> refused = refusal(request)) return answer(connection, std::move(*refused));
  const shop::Statement statement = request.statement();
  if (shop::is_any<shop::Begin>(statement)) in_transaction_.insert(connection);
  if (shop::is_any<shop::Commit, shop::Rollback>(statement)) in_transaction_.erase(connection);
  unique_orders_ = unique_orders_ || shop::is_any<shop::IndexOrders>(statement);
  unanswered_.insert(connection);
  start(request);
}

// What the client's library says without asking the server.
std::optional<Reply> Database::refusal(const Request& request) {
  const std::int64_t connection = request.buyer.connection;
  const shop::Statement statement = request.statement();
  if (lost_.contains(connection)) {
    const bool inside = lost_.at(connection);
    if (!inside || shop::is_boundary(statement)) lost_.erase(connection);
    if (!shop::is_any<shop::Rollback>(statement) && !(inside && shop::is_any<shop::Begin>(statement)))
      return Reply::failure(std::string(shop::kDisconnected));
  }
  if (shop::is_any<shop::Begin>(statement) && is_in_transaction(connection))
    return Reply::error("a transaction is open already");
  if (shop::is_any<shop::IndexOrders>(statement) &&
      (request.buyer.client != "setup" || !in_transaction_.empty() || !is_unused()))
    return Reply::error(std::string(shop::kIndexTooLate));
  return std::nullopt;
}

std::vector<Database::Answer> Database::collect() {
  settle();
  return std::exchange(answers_, {});
}

void Database::answer(std::int64_t connection, Reply reply) {
  if (reply == Reply::failure(std::string(shop::kDeadlock))) in_transaction_.erase(connection);
  unanswered_.erase(connection);
  answers_.push_back({connection, std::move(reply)});
}

void Database::close(std::int64_t connection) {
  disconnect(connection);
  in_transaction_.erase(connection);
  unanswered_.erase(connection);
}

void Database::lose(std::int64_t connection, bool noticed) {
  const bool inside = is_in_transaction(connection);
  const bool was_waiting = unanswered_.contains(connection);
  close(connection);
  if (inside || (noticed && !was_waiting)) lost_[connection] = inside;
  if (was_waiting) answer(connection, Reply::failure(std::string(shop::kDisconnected)));
}

bool Database::is_spoilt(std::int64_t connection) const {
  return lost_.contains(connection) && lost_.at(connection);
}

std::unique_ptr<Database> open_database(DatabaseKind kind, Millis timeout) {
  if (kind == DatabaseKind::mariadb) return std::make_unique<MariaDbShop>(timeout);
  return std::make_unique<SqliteShop>();
}

}  // namespace locklab::real
