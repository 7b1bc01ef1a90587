// The shop on SQLite (docs/real-servers.md).
//
// SQLite lets one transaction write at a time, and has no locks on rows or names. So what a transaction has
// written, and its snapshot, wait in temporary tables, and the locks are the model's LockTable.
#pragma once
#include <functional>
#include <list>

#include "model/servers/shop/lock_table.hpp"
#include "real/shop/database.hpp"
#include "real/shop/sqlite.hpp"

namespace locklab::real {

class SqliteShop final : public Database {
 public:
  SqliteShop();

  void stop_waiting(std::int64_t connection) override;
  void follow_schedule() override { follows_schedule_ = true; }
  void make_victim(std::int64_t connection) override { victims_.push_back(connection); }

  std::vector<event::ShopChanged> products() override;
  std::int64_t stock_of(std::int64_t product) override;
  std::map<std::string, std::string> locks() override;
  [[nodiscard]] std::string file() const override { return sql_.file(); }
  [[nodiscard]] std::string name() const override { return "SQLite"; }

 private:
  // An UPDATE of the buyer's product. `left` gives the stock that it leaves, if it sells.
  struct Update {
    std::optional<std::int64_t> fence;
    std::optional<std::int64_t> version;
    bool if_positive = false;
    std::function<std::int64_t(std::int64_t stock)> left;
    Reply sold = Reply::integer(1);
  };
  enum class Progress : std::uint8_t { waits, deadlocked, moved };

  void clear(int products, std::int64_t stock) override;
  void start(const Request& request) override;
  void settle() override;
  void disconnect(std::int64_t connection) override;
  [[nodiscard]] bool is_unused() override;

  Progress advance(const Request& request);
  void finish(std::int64_t connection, Reply reply);
  // There is no reply if it must wait.
  std::optional<Reply> run(const Request& request);
  void take_snapshot(const Buyer& buyer);
  std::vector<Sqlite::Value> product_row(const Buyer& buyer, bool newest);
  std::int64_t orders_of(const Buyer& buyer, bool newest);
  std::optional<Reply> update_product(const Update& update, const Request& request);
  std::optional<Reply> place_order(const Request& request, Reply reply);
  Sqlite::Value owner_of(const std::string& key, std::int64_t connection);
  std::optional<Reply> insert_lock(const shop::InsertLock& insert, std::int64_t connection);
  std::optional<Reply> delete_lock(const shop::DeleteLock& erase, std::int64_t connection);
  Reply release_name(const std::string& name, std::int64_t connection);
  void commit(std::int64_t connection);
  void roll_back(std::int64_t connection);
  void drop_writes(std::int64_t connection);

  Sqlite sql_;
  shop::LockTable lock_table_;
  std::multiset<std::pair<std::int64_t, std::string>> names_;  // with their connections
  std::list<Request> waiting_;                                 // the earliest first
  std::vector<std::int64_t> victims_;
  bool follows_schedule_ = false;
  bool stirred_ = false;  // somebody who waits may be able to go on
};

}  // namespace locklab::real
