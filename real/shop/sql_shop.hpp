// The shop on SQLite (docs/real-servers.md). It shares no code with the model's.
//
// SQLite lets one transaction write at a time, and the shop's lock only their rows. So what a transaction has
// written waits in temporary tables, whose keys are the row locks, and its commit moves all of it at once.
#pragma once
#include <optional>
#include <set>

#include <functional>
#include "model/servers/shop/calls.hpp"
#include "model/trace/event.hpp"
#include "real/shop/sqlite.hpp"

namespace locklab::real {

struct Buyer {
  std::int64_t connection = 0;  // it has one transaction at a time
  std::string client;
  std::int64_t user = 0;
  std::int64_t product = 1;
};

class SqlShop {
 public:
  SqlShop();

  void reset(int products, std::int64_t stock);

  // There is no reply if another transaction has a row that it needs.
  std::optional<Reply> run(const shop::Statement& statement, const Buyer& buyer, Instant at);
  void roll_back(std::int64_t connection);
  [[nodiscard]] bool is_in_transaction(std::int64_t connection) const {
    return in_transaction_.contains(connection);
  }

  // What is committed.
  std::vector<event::ShopChanged> products();
  std::map<std::string, std::string> locks();
  [[nodiscard]] std::string file() const { return sql_.file(); }

 private:
  // A statement on the buyer's product. `left` gives the stock that it leaves, if it sells.
  struct ProductUse {
    bool locks_row = true;
    std::optional<std::int64_t> fence;
    std::function<std::optional<std::int64_t>(std::int64_t stock)> left;
    Reply sold;
  };

  std::optional<Reply> use_product(const ProductUse& use, const Buyer& buyer, Instant at);
  std::optional<Reply> use_lock_table(bool inserts, std::string_view key,
                                      std::optional<std::string_view> named, std::int64_t connection);
  Reply place_order(const Buyer& buyer, Instant at, Reply reply);
  void commit(std::int64_t connection);

  Sqlite sql_;
  std::set<std::int64_t> in_transaction_;
};

}  // namespace locklab::real
