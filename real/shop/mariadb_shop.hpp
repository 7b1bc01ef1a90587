// The shop on a MariaDB of its own (docs/real-servers.md). Each call is one statement of SQL, and all locks,
// snapshots and deadlocks are the server's.
#pragma once
#include <list>

#include "real/shop/database.hpp"
#include "real/shop/mariadb.hpp"

namespace locklab::real {

class MariaDbShop final : public Database {
 public:
  explicit MariaDbShop(Millis timeout);

  void stop_waiting(std::int64_t connection) override;
  void add_weight(std::int64_t connection) override;

  std::vector<event::ShopChanged> products() override;
  std::int64_t stock_of(std::int64_t product) override;
  std::map<std::string, std::string> locks() override;
  [[nodiscard]] std::string name() const override { return name_; }

  // Until the next reset(), deleted rows stay in their index, as they do while any old snapshot is open.
  // Otherwise they go at a moment of the server's choosing.
  void put_off_purge();

 private:
  struct Session {
    MariaDbConnection link;
    std::optional<Isolation> level;
    std::string buyer;  // what its variables were last set to
  };

  void clear(int products, std::int64_t stock) override;
  void start(const Request& request) override;
  void settle() override;
  void disconnect(std::int64_t connection) override;
  [[nodiscard]] bool is_unused() override;

  MariaDbConnection& link_of(const Request& request) { return sessions_.at(request.buyer.connection).link; }
  void take_outcomes();
  Reply reply_to(const Request& request, const MariaDbConnection::Outcome& outcome);
  bool all_wait_for_locks();
  std::size_t waiting_for_names();
  std::map<std::int64_t, std::string> connection_states();
  std::size_t shown_waiting_for_rows();
  std::int64_t number_from(std::string_view sql);
  void await(std::string_view goal, const std::function<bool()>& done);

  MariaDbServer server_;
  MariaDbConnection own_;  // for looking at the server
  std::string name_;
  std::map<std::int64_t, Session> sessions_;
  std::optional<MariaDbConnection> old_reader_;
  std::list<Request> running_;  // the earliest first
  int weight_ = 0;
  bool has_lock_rows_ = false;
};

}  // namespace locklab::real
