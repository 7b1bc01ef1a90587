// The shop on a real database, as its clients' library shows it (docs/real-servers.md).
//
// Statements are sent on numbered connections, each of which opens at its first. One that waits for a lock
// is answered by a later collect(). Members throw an InputError if the database fails.
#pragma once
#include <map>
#include <memory>
#include <set>

#include "model/properties/observations.hpp"
#include "model/servers/shop/calls.hpp"
#include "model/trace/event.hpp"

namespace locklab::real {

enum class DatabaseKind : std::uint8_t { sqlite, mariadb };

struct Buyer {
  std::int64_t connection = 0;
  std::string client;
  std::int64_t user = 0;
  std::int64_t product = 1;
};

class Database {
 public:
  struct Request {
    Words words;
    Buyer buyer;
    Instant at{};

    [[nodiscard]] shop::Statement statement() const { return shop::statement_of(words); }
  };
  struct Answer {
    std::int64_t connection = 0;
    Reply reply;
  };

  virtual ~Database() = default;

  void reset(int products, std::int64_t stock);
  void set_isolation(Isolation level) { isolation_ = level; }

  void send(const Request& request);
  // The new answers, once every other statement is waiting for a lock.
  std::vector<Answer> collect();
  // The limit of its GET_LOCK is reached.
  virtual void stop_waiting(std::int64_t connection) = 0;

  void close(std::int64_t connection);
  // The connection ends against the client's will. Its next call fails if `noticed`, and so does the rest of
  // a transaction.
  void lose(std::int64_t connection, bool noticed);
  // Later calls fail as if the connection had been lost inside a transaction.
  void spoil(std::int64_t connection) { lost_[connection] = true; }
  [[nodiscard]] bool is_in_transaction(std::int64_t connection) const {
    return in_transaction_.contains(connection);
  }
  [[nodiscard]] bool is_spoilt(std::int64_t connection) const;

  // From now on, deadlocks are to end as make_victim() says.
  virtual void follow_schedule() {}
  // In the deadlock that there is, or that the next statement brings about.
  virtual void make_victim(std::int64_t /*connection*/) {}
  // Makes its transaction heavier than any other, so that it survives a deadlock with them.
  virtual void add_weight(std::int64_t /*connection*/) {}

  // What is committed.
  virtual std::vector<event::ShopChanged> products() = 0;
  virtual std::int64_t stock_of(std::int64_t product) = 0;
  virtual std::map<std::string, std::string> locks() = 0;
  // As a SQLite file, if it is one.
  [[nodiscard]] virtual std::string file() const { return {}; }
  [[nodiscard]] virtual std::string name() const = 0;

 protected:
  [[nodiscard]] Isolation isolation() const { return isolation_; }
  [[nodiscard]] bool has_unique_orders() const { return unique_orders_; }
  void answer(std::int64_t connection, Reply reply);

 private:
  virtual void clear(int products, std::int64_t stock) = 0;
  // is_in_transaction() says already how things stand after it.
  virtual void start(const Request& request) = 0;
  virtual void settle() = 0;
  virtual void disconnect(std::int64_t connection) = 0;
  [[nodiscard]] virtual bool is_unused() = 0;

  std::optional<Reply> refusal(const Request& request);

  Isolation isolation_ = Isolation::read_committed;
  bool unique_orders_ = false;
  std::set<std::int64_t> in_transaction_;
  std::set<std::int64_t> unanswered_;
  std::map<std::int64_t, bool> lost_;  // whether inside a transaction
  std::vector<Answer> answers_;
};

// A server that is silent for `timeout` has hung.
std::unique_ptr<Database> open_database(DatabaseKind kind, Millis timeout);

}  // namespace locklab::real
