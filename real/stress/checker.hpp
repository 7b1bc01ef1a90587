// The shop of a sale, and the judge of its properties.
//
// SQLite gives every reply. The model's shop follows the same calls, only to say which sale overwrote
// another.
#pragma once
#include <functional>
#include <list>
#include <map>

#include "model/servers/shop/shop.hpp"
#include "real/shop/sql_shop.hpp"
#include "real/stress/message.hpp"
#include "sim/studies/stress_result.hpp"

namespace locklab::real::stress {

class SaleChecker {
 public:
  using Answer = std::function<void(const Message::Head& caller, const Reply& reply)>;

  // A call that waits for a row is answered later.
  SaleChecker(const Scenario& scenario, Answer answer);

  // These take the messages of the same names.
  void shop(const Message& message, Micros now);
  void entered(const Message& message);
  void left(const Message& message);
  void ended(const Message& message, Micros now);

  void client_died(int client, Micros now);

  [[nodiscard]] const std::vector<Micros>& order_times() const { return order_times_; }
  // Fills in the products, the shop's file and the judgements.
  void close(StressResult& result);

 private:
  struct Holder {
    int client = 0;
    std::int64_t request = 0;
    bool shared = false;
    std::string key;
  };

  bool try_call(const Message& message, Micros now);
  void retry_calls(Micros now);
  bool roll_back(int connection);

  const Scenario& scenario_;
  Answer answer_;
  SqlShop sql_;
  Shop modelled_;
  std::list<Message> blocked_;
  std::vector<Holder> holders_;
  std::vector<Micros> order_times_;
  std::map<int, std::int64_t> orders_by_user_;
  std::map<Property, std::int64_t> violations_;
};

}  // namespace locklab::real::stress
